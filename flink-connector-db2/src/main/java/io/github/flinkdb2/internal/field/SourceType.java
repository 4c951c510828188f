// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.field;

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
    /** Drivers report lengths around 2 to the power of 30 for columns with no limit. */
    private static final int UNLIMITED = 500_000_000;

    private static final Pattern DECLARATION =
            Pattern.compile(
                    "([A-Z][A-Z0-9_ ]*?) ?(?:\\( ?(\\d{1,9}) ?(?:, ?(-?\\d{1,4}) ?)?\\))?((?:"
                            + " [A-Z]+)*)");
    private static final Map<String, Integer> INTEGER_BITS =
            Map.ofEntries(
                    Map.entry("TINYINT", 8),
                    Map.entry("SMALLINT", 16),
                    Map.entry("MEDIUMINT", 24),
                    Map.entry("INT", 32),
                    Map.entry("INTEGER", 32),
                    Map.entry("BIGINT", 64));
    private static final Set<String> DECIMALS =
            words("DECIMAL DEC FIXED NUMERIC NUMBER DECFLOAT MONEY SMALLMONEY");
    private static final Set<String> STRINGS =
            words(
                    "CHAR CHARACTER NCHAR BPCHAR VARCHAR VARCHAR2 NVARCHAR NVARCHAR2 NATIONAL"
                            + " GRAPHIC VARGRAPHIC STRING");
    private static final Set<String> TEXTS =
            words(
                    "TEXT TINYTEXT MEDIUMTEXT LONGTEXT NTEXT CITEXT CLOB NCLOB DBCLOB LONG JSON"
                            + " JSONB XML XMLTYPE");
    private static final Set<String> BINARIES = words("BINARY VARBINARY RAW BYTES");
    private static final Set<String> BLOBS = words("BLOB TINYBLOB MEDIUMBLOB LONGBLOB BYTEA IMAGE");

    /**
     * MySQL's other LOB types share their names with types of other databases, which have no limit.
     */
    private static final Map<String, Integer> LOB_SIZES =
            Map.of(
                    "TINYTEXT",
                    255,
                    "TINYBLOB",
                    255,
                    "MEDIUMTEXT",
                    16_777_215,
                    "MEDIUMBLOB",
                    16_777_215);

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

    private static Set<String> words(String text) {
        return Set.of(text.split(" "));
    }

    static SourceType propagated(Map<String, String> parameters) {
        return new SourceType(
                parameters.getOrDefault(ConnectTypes.SOURCE_TYPE, "").toUpperCase(Locale.ROOT),
                number(parameters.get(ConnectTypes.SOURCE_LENGTH)),
                number(parameters.get(ConnectTypes.SOURCE_SCALE)));
    }

    /** Reads a type as SQL spells it, such as {@code DECIMAL(10, 2) UNSIGNED}. */
    public static SourceType parse(String declaration) {
        String text = declaration.trim().replaceAll("\\s+", " ").toUpperCase(Locale.ROOT);
        Matcher parts = DECLARATION.matcher(text);
        if (!parts.matches()) {
            return new SourceType("", null, null);
        }
        String name = parts.group(1) + parts.group(4);
        return new SourceType(name, number(parts.group(2)), number(parts.group(3)));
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

    /** Returns the width of an unsigned integer type, or 0 for any other type. */
    public int unsignedBits() {
        return name.contains("UNSIGNED") || name.contains("ZEROFILL")
                ? INTEGER_BITS.getOrDefault(base, 0)
                : 0;
    }

    public boolean isDecimal() {
        return DECIMALS.contains(base);
    }

    ColumnType decimalType() {
        // For an unconstrained number, PostgreSQL reports 0 or 131089 digits, and Oracle no scale.
        if (length == null || length > EventLimits.NUMBER_LENGTH || scale == null) {
            return ColumnType.DECIMAL;
        }
        return base.equals("DECFLOAT") ? ColumnType.DECIMAL : decimal(length, checkScale(scale));
    }

    /**
     * Adjusts a scale that is negative or above the precision. PostgreSQL and Oracle allow such
     * scales, but Db2 does not.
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
        return TEXTS.contains(base) && binaryType() == null ? lob(ColumnType.TEXT) : null;
    }

    /** The column type, if this is a binary type. */
    public @Nullable ColumnType binaryType() {
        if (BINARIES.contains(base)) {
            return sized(ColumnType::bytes, ColumnType.BYTES, ColumnType.BLOB);
        }
        return BLOBS.contains(base) || name.equals("LONG RAW") || name.equals("LONG VARBINARY")
                ? lob(ColumnType.BLOB)
                : null;
    }

    private ColumnType lob(ColumnType unlimited) {
        Integer size = LOB_SIZES.get(base);
        return size == null ? unlimited : ColumnType.of(unlimited.getKind(), size, 0);
    }

    private ColumnType sized(
            IntFunction<ColumnType> withLength, ColumnType unknown, ColumnType large) {
        if (length == null || length == 0) {
            return unknown;
        }
        return length < 0 || length > UNLIMITED ? large : withLength.apply(length);
    }

    /** MySQL reports a timestamp's fraction digits as its length, and others as its scale. */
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
