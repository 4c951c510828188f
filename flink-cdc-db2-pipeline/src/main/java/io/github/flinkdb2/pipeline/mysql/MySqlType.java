// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import io.github.flinkdb2.error.BadInputException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;
import java.util.Locale;
import java.util.Set;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The families of MySQL's column types, with every name that DDL may give them. The values of a
 * family reach a {@link MySqlColumn} in one form, whether they come from the binlog or a query.
 */
enum MySqlType {
    TINYINT(Number.class, Schema.Type.INT64, "INT1", "BOOL", "BOOLEAN"),
    SMALLINT(Number.class, Schema.Type.INT64, "INT2"),
    MEDIUMINT(Number.class, Schema.Type.INT64, "INT3", "MIDDLEINT"),
    INT(Number.class, Schema.Type.INT64, "INT4", "INTEGER"),
    BIGINT(Number.class, Schema.Type.INT64, "INT8"),
    DECIMAL(BigDecimal.class, Schema.Type.BYTES, "DEC", "FIXED", "NUMERIC"),
    FLOAT(Number.class, Schema.Type.FLOAT64, "FLOAT4"),
    DOUBLE(Number.class, Schema.Type.FLOAT64, "FLOAT8", "REAL"),
    BIT(BitSet.class, Schema.Type.BYTES),
    YEAR(Year.class, Schema.Type.INT64),
    DATE(LocalDate.class, Schema.Type.INT64),
    TIME(Duration.class, Schema.Type.INT64),
    DATETIME(LocalDateTime.class, Schema.Type.INT64),
    TIMESTAMP(ZonedDateTime.class, Schema.Type.INT64),
    CHAR(byte[].class, Schema.Type.BYTES, "CHARACTER", "NCHAR", "VARCHAR", "NVARCHAR", "NATIONAL"),
    TEXT(byte[].class, Schema.Type.BYTES, "TINYTEXT", "MEDIUMTEXT", "LONGTEXT", "LONG"),
    ENUM(Number.class, Schema.Type.INT64),
    SET(Number.class, Schema.Type.INT64),
    JSON(byte[].class, Schema.Type.STRING),
    BINARY(byte[].class, Schema.Type.BYTES),
    VARBINARY(byte[].class, Schema.Type.BYTES),
    BLOB(byte[].class, Schema.Type.BYTES, "TINYBLOB", "MEDIUMBLOB", "LONGBLOB"),
    POINT(byte[].class, Schema.Type.BYTES),
    GEOMETRY(
            byte[].class,
            Schema.Type.BYTES,
            "LINESTRING",
            "POLYGON",
            "MULTIPOINT",
            "MULTILINESTRING",
            "MULTIPOLYGON",
            "GEOMETRYCOLLECTION",
            "GEOMCOLLECTION");

    private static final int MAX_LONG_DIGITS = 18;
    private static final int MAX_FLOAT_BITS = 24;
    private static final int YEAR_ZERO_IN_BINLOG = 1900;

    private final Class<?> binlogClass;
    private final Schema.Type carrier;
    private final Set<String> otherNames;

    MySqlType(Class<?> binlogClass, Schema.Type carrier, String... otherNames) {
        this.binlogClass = binlogClass;
        this.carrier = carrier;
        this.otherNames = Set.of(otherNames);
    }

    static MySqlType of(String typeName, int length, boolean hasScale) {
        String name = typeName.toUpperCase(Locale.ROOT);
        String base = name.equals("LONG VARBINARY") ? "BLOB" : name.split(" ", 2)[0];
        for (MySqlType type : values()) {
            if (type.name().equals(base) || type.otherNames.contains(base)) {
                return type == FLOAT && !hasScale && length > MAX_FLOAT_BITS ? DOUBLE : type;
            }
        }
        throw new BadInputException(
                "MySQL's type " + typeName + " is not supported. Put its table in tables.exclude.");
    }

    /** The Connect schema under which this family's values pass through Debezium. */
    SchemaBuilder carrier() {
        return (this == DECIMAL ? Decimal.builder(0) : SchemaBuilder.type(carrier)).optional();
    }

    boolean isBinlogValue(Object value) {
        return binlogClass.isInstance(value);
    }

    /** Returns null for a zero timestamp. The binlog client has already made zero dates null. */
    @Nullable Object fromBinlog(Object value) {
        switch (this) {
            case DECIMAL:
                return value;
            case FLOAT:
            case DOUBLE:
                return ((Number) value).doubleValue();
            case BIT:
                return ByteBuffer.wrap(((BitSet) value).toByteArray());
            case YEAR:
                long year = ((Year) value).getValue();
                return year == YEAR_ZERO_IN_BINLOG ? 0 : year;
            case DATE:
                return ((LocalDate) value).toEpochDay();
            case TIME:
                return micros(((Duration) value).getSeconds(), ((Duration) value).getNano());
            case DATETIME:
                return micros(((LocalDateTime) value).toInstant(ZoneOffset.UTC));
            case TIMESTAMP:
                long micros = micros(((ZonedDateTime) value).toInstant());
                return micros == 0 ? null : micros;
            case JSON:
                return BinlogJson.toText((byte[]) value);
            default:
                // Debezium compares keys with equals, so bytes go in a ByteBuffer and not an array.
                return value instanceof byte[]
                        ? ByteBuffer.wrap((byte[]) value)
                        : (Object) ((Number) value).longValue();
        }
    }

    /** What a query selects to get a column's exact value, as bytes or as text. */
    String select(String quotedName) {
        switch (this) {
            case FLOAT:
            case DOUBLE:
                return quotedName + " + 0e0";
            case BIT:
            case YEAR:
                return quotedName + " + 0";
            case DATE:
            case TIME:
            case DATETIME:
            case TIMESTAMP:
                return "CAST(" + quotedName + " AS CHAR)";
            default:
                return quotedName;
        }
    }

    boolean isBytes() {
        return this == BINARY
                || this == VARBINARY
                || this == BLOB
                || this == POINT
                || this == GEOMETRY;
    }

    /**
     * Parses the text of a value or a default, reading a TIMESTAMP in the given zone. Returns null
     * for a date whose year, month or day is zero.
     */
    @Nullable Object fromText(String text, ZoneId zone) {
        switch (this) {
            case TINYINT:
            case SMALLINT:
            case MEDIUMINT:
            case INT:
            case BIGINT:
            case BIT:
            case YEAR:
                return text.length() <= MAX_LONG_DIGITS
                        ? (Object) Long.valueOf(text)
                        : new BigDecimal(text);
            case DECIMAL:
                return new BigDecimal(text);
            case FLOAT:
            case DOUBLE:
                return Double.valueOf(text);
            case TIME:
                String[] parts = text.split(":", 3);
                return text.startsWith("-")
                        ? -1L
                        : Duration.parse("PT" + parts[0] + "H" + parts[1] + "M" + parts[2] + "S")
                                .dividedBy(ChronoUnit.MICROS.getDuration());
            case DATE:
                return isZeroDate(text) ? null : LocalDate.parse(text).toEpochDay();
            case DATETIME:
            case TIMESTAMP:
                if (isZeroDate(text)) {
                    return null;
                }
                LocalDateTime local =
                        text.contains(" ")
                                ? LocalDateTime.parse(text.replace(' ', 'T'))
                                : LocalDate.parse(text).atStartOfDay();
                return micros(local.atZone(this == TIMESTAMP ? zone : ZoneOffset.UTC).toInstant());
            default:
                return isBytes() ? ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8)) : text;
        }
    }

    private static boolean isZeroDate(String text) {
        return text.startsWith("0000") || text.startsWith("-00", 4) || text.startsWith("-00", 7);
    }

    private static long micros(Instant instant) {
        return micros(instant.getEpochSecond(), instant.getNano());
    }

    /** Rounds, because the binlog client computes the nanoseconds in floating point. */
    private static long micros(long seconds, int nanos) {
        return seconds * 1_000_000 + (nanos + 500) / 1000;
    }
}
