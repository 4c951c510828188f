// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.field;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.ColumnType;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A column's type in its source database, as Debezium propagates it or the user declares it. */
@Internal
public final class SourceType {
    static final String TYPE_PARAMETER = "__debezium.source.column.type";
    static final String LENGTH_PARAMETER = "__debezium.source.column.length";
    static final String SCALE_PARAMETER = "__debezium.source.column.scale";

    /** Drivers report lengths around 2 to the power of 30 for columns with no limit. */
    private static final int UNLIMITED = 500_000_000;

    private static final Pattern DECLARATION =
            Pattern.compile(
                    "([A-Z][A-Z0-9_ ]*?) ?(?:\\( ?(\\d{1,9}) ?(?:, ?(-?\\d{1,4}) ?)?\\))?((?:"
                            + " [A-Z]+)*)");
    private static final Map<String, Integer> INTEGER_BITS =
            Map.of(
                    "TINYINT",
                    8,
                    "SMALLINT",
                    16,
                    "MEDIUMINT",
                    24,
                    "INT",
                    32,
                    "INTEGER",
                    32,
                    "BIGINT",
                    64);
    private static final Set<String> DECIMALS =
            Set.of(
                    "DECIMAL",
                    "DEC",
                    "FIXED",
                    "NUMERIC",
                    "NUMBER",
                    "DECFLOAT",
                    "MONEY",
                    "SMALLMONEY");
    private static final Set<String> STRINGS =
            Set.of(
                    "CHAR",
                    "CHARACTER",
                    "NCHAR",
                    "BPCHAR",
                    "VARCHAR",
                    "VARCHAR2",
                    "NVARCHAR",
                    "NVARCHAR2",
                    "NATIONAL",
                    "GRAPHIC",
                    "VARGRAPHIC",
                    "STRING");
    private static final Set<String> TEXTS =
            Set.of(
                    "TEXT",
                    "TINYTEXT",
                    "MEDIUMTEXT",
                    "LONGTEXT",
                    "NTEXT",
                    "CITEXT",
                    "CLOB",
                    "NCLOB",
                    "DBCLOB",
                    "LONG",
                    "JSON",
                    "JSONB",
                    "XML",
                    "XMLTYPE");
    private static final Set<String> BINARIES = Set.of("BINARY", "VARBINARY", "RAW", "BYTES");
    private static final Set<String> BLOBS =
            Set.of("BLOB", "TINYBLOB", "MEDIUMBLOB", "LONGBLOB", "BYTEA", "IMAGE");

    /** In upper case, and empty where it is not known. */
    public final String name;

    /** The first word of the name. */
    public final String base;

    public final @Nullable Integer length;
    public final @Nullable Integer scale;

    private SourceType(String name, @Nullable Integer length, @Nullable Integer scale) {
        this.name = name;
        this.base = name.split("[ (]", 2)[0];
        this.length = length;
        this.scale = scale;
    }

    static SourceType propagated(Map<String, String> parameters) {
        return new SourceType(
                parameters.getOrDefault(TYPE_PARAMETER, "").toUpperCase(Locale.ROOT),
                number(parameters.get(LENGTH_PARAMETER)),
                number(parameters.get(SCALE_PARAMETER)));
    }

    /** Reads a type as SQL spells it, such as {@code DECIMAL(10, 2) UNSIGNED}. */
    public static SourceType parse(String declaration) {
        Matcher parts =
                DECLARATION.matcher(
                        declaration.trim().replaceAll("\\s+", " ").toUpperCase(Locale.ROOT));
        return parts.matches()
                ? new SourceType(
                        parts.group(1) + parts.group(4),
                        number(parts.group(2)),
                        number(parts.group(3)))
                : new SourceType("", null, null);
    }

    static @Nullable Integer number(@Nullable String parameter) {
        try {
            return parameter == null ? null : Integer.valueOf(parameter);
        } catch (NumberFormatException e) {
            throw BadValueException.malformed(
                    parameter,
                    "in the schema is not a length or a scale. Check what wrote the event.");
        }
    }

    static int checkScale(int scale) {
        if (Math.abs((long) scale) > EventLimits.EXPONENT) {
            throw BadValueException.malformed(
                    scale,
                    "in the schema is past the limit of "
                            + EventLimits.EXPONENT
                            + " for a scale. Check what wrote the event.");
        }
        return scale;
    }

    /** The width of an unsigned integer type, else 0. */
    public int unsignedBits() {
        return name.contains("UNSIGNED") || name.contains("ZEROFILL")
                ? INTEGER_BITS.getOrDefault(base, 0)
                : 0;
    }

    public boolean isDecimal() {
        return DECIMALS.contains(base);
    }

    ColumnType decimalType() {
        // PostgreSQL reports a NUMERIC with no precision as 0 or 131089 digits, Oracle with no
        // scale.
        boolean fixed =
                length != null
                        && length <= EventLimits.NUMBER_LENGTH
                        && scale != null
                        && !base.equals("DECFLOAT");
        return fixed ? decimal(length, checkScale(requireNonNull(scale))) : ColumnType.DECIMAL;
    }

    /**
     * PostgreSQL and Oracle allow scales that are negative or above the precision. Db2 does not.
     */
    public static ColumnType decimal(@Nullable Integer precision, int scale) {
        if (precision == null || precision <= 0 || precision > EventLimits.NUMBER_LENGTH) {
            return ColumnType.DECIMAL;
        }
        return scale < 0
                ? ColumnType.decimal(precision - scale, 0)
                : ColumnType.decimal(Math.max(precision, scale), scale);
    }

    /** The column type, if this is a character type. */
    public @Nullable ColumnType stringType() {
        if (STRINGS.contains(base)) {
            return sized(ColumnType::string, ColumnType.STRING, ColumnType.TEXT);
        }
        return TEXTS.contains(base) && binaryType() == null ? ColumnType.TEXT : null;
    }

    /** The column type, if this is a binary type. */
    public @Nullable ColumnType binaryType() {
        if (BINARIES.contains(base)) {
            return sized(ColumnType::bytes, ColumnType.BYTES, ColumnType.BLOB);
        }
        return BLOBS.contains(base) || name.equals("LONG RAW") || name.equals("LONG VARBINARY")
                ? ColumnType.BLOB
                : null;
    }

    private ColumnType sized(
            IntFunction<ColumnType> withLength, ColumnType unknown, ColumnType large) {
        if (length == null || length == 0) {
            return unknown;
        }
        return length < 0 || length > UNLIMITED ? large : withLength.apply(length);
    }

    /**
     * The fraction digits of a timestamp: MySQL gives them as its length, the others as its scale.
     */
    int fractionDigits(int otherwise) {
        if (length == null && scale == null) {
            return name.equals("DATETIME") || name.equals("TIMESTAMP") ? 0 : otherwise;
        }
        int digits = Math.max(asDigits(length), asDigits(scale));
        return digits < 0 ? otherwise : digits;
    }

    private static int asDigits(@Nullable Integer number) {
        return number == null || number > 9 ? -1 : number;
    }
}
