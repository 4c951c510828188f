// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import io.debezium.relational.Table;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType.Kind;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.field.BadValueException;
import io.github.flinkdb2.internal.field.BinaryEncoding;
import io.github.flinkdb2.internal.field.ConnectTypes;
import io.github.flinkdb2.internal.field.FieldType;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Converts the values of one MySQL column to the sink's. The column type and the last conversion
 * step come from the Debezium JSON decoder, so both sources create the same Db2 tables.
 */
final class MySqlColumn {
    private static final Logger LOG = LoggerFactory.getLogger(MySqlColumn.class);
    private static final long MICROS_PER_DAY = TimeUnit.DAYS.toMicros(1);
    private static final Instant YEAR_ONE =
            LocalDate.of(1, 1, 1).atStartOfDay().toInstant(ZoneOffset.UTC);
    private static final int DB2_DECIMAL_DIGITS = 31;
    private static final int DB2_DECFLOAT_DIGITS = 34;
    private static final Set<Kind> NUMBERS =
            Set.of(
                    Kind.BOOLEAN,
                    Kind.SMALLINT,
                    Kind.INTEGER,
                    Kind.BIGINT,
                    Kind.DECIMAL,
                    Kind.REAL,
                    Kind.DOUBLE);

    /** Debezium reports a default of CURRENT_TIMESTAMP as this value. */
    private static final String NOW = "1970-01-01 00:00:00";

    private final io.debezium.relational.Column source;
    private final String fullName;
    private final MySqlType type;
    private final List<String> options;
    private final Function<byte[], String> text;
    private final FieldType field;
    private boolean warnedOfZeroDate;

    MySqlColumn(Table table, io.debezium.relational.Column source) {
        this.source = source;
        this.fullName = table.id() + "." + source.name();
        this.type = MySqlType.of(source.typeName(), source.length(), source.scale().isPresent());
        List<String> quoted = Objects.requireNonNullElse(source.enumValues(), List.of());
        this.options = quoted.stream().map(MySqlLiterals::option).collect(Collectors.toList());
        boolean isText = type == MySqlType.CHAR || type == MySqlType.TEXT;
        String charset =
                source.charsetName() != null ? source.charsetName() : table.defaultCharsetName();
        this.text = TextDecoder.of(isText ? charset : null);
        this.field = fieldType();
    }

    private FieldType fieldType() {
        int size = Math.max(source.length(), 1);
        int digits = Math.max(source.length(), 0);
        switch (type) {
            case TINYINT:
            case SMALLINT:
                return connect("int16", null, 0);
            case MEDIUMINT:
            case INT:
                return connect("int32", null, 0);
            case BIGINT:
                return connect("int64", null, 0);
            case DECIMAL:
                return connect("bytes", "org.apache.kafka.connect.data.Decimal", size);
            case FLOAT:
                return connect("float32", null, 0);
            case DOUBLE:
                return connect("float64", null, 0);
            case BIT:
                return connect("bytes", "io.debezium.data.Bits", size);
            case YEAR:
                return connect("int32", "io.debezium.time.Year", 0);
            case DATE:
                return connect("int32", "io.debezium.time.Date", 0);
            case TIME:
                return connect("int64", "io.debezium.time.MicroTime", digits);
            case DATETIME:
                return connect("int64", "io.debezium.time.MicroTimestamp", digits);
            case TIMESTAMP:
                return connect("string", "io.debezium.time.ZonedTimestamp", digits);
            case ENUM:
                return connect("string", "io.debezium.data.Enum", 0);
            case SET:
                return connect("string", "io.debezium.data.EnumSet", 0);
            case POINT:
            case GEOMETRY:
                return connect("struct", null, 0);
            default:
                return connect(type.isBytes() ? "bytes" : "string", null, size);
        }
    }

    private FieldType connect(String connectType, @Nullable String logicalName, int length) {
        boolean unsigned = source.typeName().matches("(?i).* (UNSIGNED|ZEROFILL).*");
        String allowed =
                options.stream()
                        .map(option -> option.replace(",", "\\,"))
                        .collect(Collectors.joining(","));
        Map<String, String> parameters = new HashMap<>();
        parameters.put(ConnectTypes.SOURCE_TYPE, type + (unsigned ? " UNSIGNED" : ""));
        parameters.put(ConnectTypes.SOURCE_LENGTH, Integer.toString(length));
        parameters.put("length", Integer.toString(length));
        parameters.put("scale", source.scale().orElse(0).toString());
        parameters.put("allowed", allowed);
        return ConnectTypes.of(connectType, logicalName, parameters, BinaryEncoding.BYTES);
    }

    String name() {
        return source.name();
    }

    String selectExpression() {
        return type.select(MySqlSession.quote(name()));
    }

    /**
     * Returns the sink's column. Its default is the value that MySQL gives to rows that lack one.
     *
     * @param ddl the statement that made the column, or empty. It tells CURRENT_TIMESTAMP from a
     *     default of {@link #NOW}, which Debezium reports alike
     */
    Column describe(boolean inKey, String ddl, ZoneId zoneOfDdl) {
        Column column = Column.of(name(), field.columnType());
        if (inKey) {
            return column.notNull();
        }
        column = source.isOptional() ? column : column.notNull();
        Optional<String> literal = source.defaultValueExpression();
        if (defaultsToNow(ddl)) {
            return column.withDefaultNow();
        }
        try {
            Object value = literal.map(given -> parseDefault(given, zoneOfDdl)).orElse(null);
            if (value != null) {
                return column.withDefault(convert(value));
            }
            return column.withDefault(source.isOptional() ? null : implicitDefault());
        } catch (BadInputException
                | BadValueException
                | DateTimeException
                | IllegalArgumentException
                | IndexOutOfBoundsException e) {
            // Each row carries its value, so only rows older than an ADD COLUMN miss a default.
            LOG.warn("The default '{}' of {} is not copied to Db2.", literal.orElse(""), fullName);
            return column;
        }
    }

    private boolean defaultsToNow(String ddl) {
        boolean isTimestamp = type == MySqlType.DATETIME || type == MySqlType.TIMESTAMP;
        if (!isTimestamp || !source.defaultValueExpression().equals(Optional.of(NOW))) {
            return false;
        }
        Pattern spelledOut = Pattern.compile("\\b" + Pattern.quote(name()) + "\\b[^,]*" + NOW);
        return !spelledOut.matcher(ddl).find();
    }

    private @Nullable Object parseDefault(String literal, ZoneId zone) {
        boolean isNumber = NUMBERS.contains(field.columnType().getKind());
        if (isNumber && literal.matches("(?i)true|false")) {
            return Boolean.parseBoolean(literal) ? 1 : 0;
        }
        if (type == MySqlType.BIT && literal.matches("[01]+")) {
            return type.fromText(new BigInteger(literal, 2).toString(), zone);
        }
        return type.fromText(MySqlLiterals.unescape(isNumber ? literal.trim() : literal), zone);
    }

    /** MySQL's default for a NOT NULL column without one. It also replaces a zero date there. */
    private @Nullable Object implicitDefault() {
        switch (type) {
            case DATE:
                return LocalDate.ofInstant(YEAR_ONE, ZoneOffset.UTC);
            case DATETIME:
                return LocalDateTime.ofInstant(YEAR_ONE, ZoneOffset.UTC);
            case TIMESTAMP:
                return Instant.EPOCH;
            case ENUM:
                return convert(1L);
            case JSON:
                return "null";
            case POINT:
            case GEOMETRY:
                return null;
            case CHAR:
            case TEXT:
            case SET:
                return "";
            default:
                return convert(type.isBytes() ? ByteBuffer.allocate(0) : (Object) 0L);
        }
    }

    /** Returns a warning if Db2 cannot hold this column's values exactly. */
    Optional<String> loss() {
        if (type == MySqlType.TIME && source.length() > 0) {
            return Optional.of(
                    String.format(
                            "%s is TIME(%s), and Db2's TIME drops the fraction of a second. To keep"
                                    + " it, set sink.column-types.%s: VARCHAR(17).",
                            fullName, source.length(), name()));
        }
        if (type == MySqlType.DECIMAL && source.length() > DB2_DECFLOAT_DIGITS) {
            return Optional.of(
                    String.format(
                            "%s has %s digits. Above %s it becomes DECFLOAT, which holds %s that"
                                    + " are significant. To keep all, set sink.column-types.%s:"
                                    + " VARCHAR(67).",
                            fullName,
                            source.length(),
                            DB2_DECIMAL_DIGITS,
                            DB2_DECFLOAT_DIGITS,
                            name()));
        }
        return Optional.empty();
    }

    @Nullable Object read(ResultSet row, int index) throws SQLException {
        if (type.isBytes()) {
            byte[] bytes = row.getBytes(index);
            return bytes == null ? null : convert(ByteBuffer.wrap(bytes));
        }
        String value = row.getString(index);
        if (value == null) {
            return null;
        }
        try {
            return toChangeValue(type.fromText(value, ZoneOffset.UTC));
        } catch (DateTimeException e) {
            throw new BadInputException(
                    String.format(
                            "%s holds %s, which is not in the calendar. Correct it in MySQL.",
                            fullName, value),
                    e);
        }
    }

    /** Converts a value from the form that its {@link MySqlType} gives it. */
    @Nullable Object toChangeValue(@Nullable Object value) {
        if (value != null) {
            return convert(value);
        }
        if (source.isOptional()) {
            return null;
        }
        if (type != MySqlType.DATE && type != MySqlType.DATETIME && type != MySqlType.TIMESTAMP) {
            throw new BadInputException(
                    String.format(
                            "The binlog's value for %s does not fit its type %s. An ALTER was"
                                    + " missed: start again without the checkpoint.",
                            fullName, source.typeName()));
        }
        if (!warnedOfZeroDate) {
            warnedOfZeroDate = true;
            LOG.warn(
                    "{} is NOT NULL and holds zero dates, which Db2 has no value for. They become"
                            + " {}.",
                    fullName,
                    implicitDefault());
        }
        return implicitDefault();
    }

    private Object convert(Object value) {
        switch (type) {
            case CHAR:
            case TEXT:
                return value instanceof String ? value : text.apply(((ByteBuffer) value).array());
            case ENUM:
                return value instanceof String ? value : enumText((Long) value);
            case SET:
                return value instanceof String ? value : setText((Long) value);
            case BINARY:
                // The binlog leaves out the zero bytes that pad the value.
                return Arrays.copyOf(((ByteBuffer) value).array(), Math.max(source.length(), 1));
            case TIME:
                return toTime((Long) value);
            case POINT:
            case GEOMETRY:
                return field.convert(geometry(((ByteBuffer) value).array()));
            default:
                return field.convert(value);
        }
    }

    private String enumText(long number) {
        return number == 0 ? "" : options.get((int) number - 1);
    }

    private String setText(long bits) {
        return BitSet.valueOf(new long[] {bits}).stream()
                .mapToObj(options::get)
                .collect(Collectors.joining(","));
    }

    /** A time of 24 hours or more becomes text, which TIME refuses and VARCHAR accepts. */
    private Object toTime(long micros) {
        if (micros < 0) {
            // The binlog client misreads many negative times, so all of them are refused.
            throw new BadInputException(
                    fullName
                            + " holds a negative TIME, which Db2 has no value for. Correct it in"
                            + " MySQL, leave the column out with debezium.column.exclude.list, or"
                            + " set sink.bad-rows.");
        }
        if (micros < MICROS_PER_DAY) {
            return field.convert(micros);
        }
        LocalTime withinDay = LocalTime.ofNanoOfDay(micros % MICROS_PER_DAY * 1000);
        String withinHour = DateTimeFormatter.ISO_LOCAL_TIME.format(withinDay).substring(2);
        return TimeUnit.MICROSECONDS.toHours(micros) + withinHour;
    }

    /** Builds Debezium's struct from MySQL's format: four bytes of SRID, then the WKB. */
    private Map<String, @Nullable Object> geometry(byte[] stored) {
        ByteBuffer bytes = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN);
        Map<String, @Nullable Object> struct = new LinkedHashMap<>();
        if (type == MySqlType.POINT) {
            struct.put("x", bytes.getDouble(stored.length - 2 * Double.BYTES));
            struct.put("y", bytes.getDouble(stored.length - Double.BYTES));
        }
        byte[] wkb = Arrays.copyOfRange(stored, Integer.BYTES, stored.length);
        struct.put("wkb", Base64.getEncoder().encodeToString(wkb));
        struct.put("srid", bytes.getInt(0) == 0 ? null : bytes.getInt(0));
        return struct;
    }
}
