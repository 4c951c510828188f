// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.sql;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.testkit.internal.sql.SqlTypeKind.Family;
import java.sql.SQLException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A data type as it was declared in Db2's SQL. */
@Internal
public final class SqlDataType {

    /** What a string's length counts. */
    public enum Units {
        OCTETS,
        CODEUNITS16,
        CODEUNITS32
    }

    private static final int H2_MAX_FRACTION = 9;
    private static final int XML_DESCRIPTOR_BYTES = 96;
    private static final int MAX_INLINE_BYTES = 32_673;
    private static final NavigableMap<Long, Integer> LOB_DESCRIPTOR_BYTES =
            new TreeMap<>(
                    Map.ofEntries(
                            Map.entry(1_024L, 68),
                            Map.entry(8_192L, 92),
                            Map.entry(65_536L, 116),
                            Map.entry(524_000L, 140),
                            Map.entry(4_190_000L, 164),
                            Map.entry(134_000_000L, 196),
                            Map.entry(536_000_000L, 220),
                            Map.entry(1_070_000_000L, 252),
                            Map.entry(1_470_000_000L, 276),
                            Map.entry(Long.MAX_VALUE, 312)));

    public final SqlTypeKind kind;

    /** A string's length in its units, a number's precision, or a timestamp's fraction digits. */
    public final long length;

    public final int scale;
    public final @Nullable Units units;
    public final boolean bitData;

    /** The bytes that a LOB may take in its row, or 0 if the declaration does not say. */
    private final long inlineLength;

    private SqlDataType(
            SqlTypeKind kind,
            long length,
            int scale,
            @Nullable Units units,
            boolean bitData,
            long inlineLength) {
        this.inlineLength = inlineLength;
        this.kind = kind;
        this.length = length;
        this.scale = scale;
        this.units = units;
        this.bitData = bitData;
    }

    /** A type with default units. Its length is not checked. */
    public static SqlDataType of(SqlTypeKind kind, long length, int scale) {
        return new SqlDataType(kind, length, scale, defaultUnits(kind), false, 0);
    }

    public static SqlDataType read(SqlTokens sql) throws SQLException {
        SqlTypeKind kind = SqlTypeKind.read(sql);
        long length = kind.defaultLength;
        int scale = 0;
        Units units = defaultUnits(kind);
        if (kind.maxLength > 0 && sql.startsWith("(")) {
            SqlTokens size = sql.group();
            length = kind.isLob() ? readLobLength(size, kind) : size.number();
            scale = kind == SqlTypeKind.DECIMAL && size.accept(",") ? (int) size.number() : 0;
            for (Units candidate : Units.values()) {
                units = units != null && size.accept(candidate.name()) ? candidate : units;
            }
            size.expectEnd();
        }
        boolean bitData = kind.family == Family.TEXT && sql.accept("FOR", "BIT", "DATA");
        long inline = kind.isLob() && sql.accept("INLINE", "LENGTH") ? sql.number() : 0;
        return checked(new SqlDataType(kind, length, scale, units, bitData, inline));
    }

    private static SqlDataType checked(SqlDataType type) throws SQLException {
        long inline = type.inlineLength;
        if (inline != 0 && (inline < type.descriptorBytes() || inline > MAX_INLINE_BYTES)) {
            throw SqlCode.BAD_LENGTH.error(type.toString());
        }
        if (type.kind.maxLength > 0 && !type.hasValidLength()) {
            throw SqlCode.BAD_LENGTH.error(type.toString());
        }
        return type;
    }

    private static @Nullable Units defaultUnits(SqlTypeKind kind) {
        return kind.family == Family.TEXT
                ? Units.OCTETS
                : kind.family == Family.GRAPHIC ? Units.CODEUNITS16 : null;
    }

    private static long readLobLength(SqlTokens size, SqlTypeKind kind) throws SQLException {
        long number = size.number();
        int shift = size.accept("K") ? 10 : size.accept("M") ? 20 : size.accept("G") ? 30 : 0;
        long length = number << shift;
        // 2G means the maximum length, which is one less than 2G.
        return length != number && length == kind.maxLength + 1L ? kind.maxLength : length;
    }

    private boolean hasValidLength() {
        if (kind == SqlTypeKind.DECFLOAT) {
            return length == 16 || length == 34;
        }
        long stored = kind.isString() ? catalogLength() : length;
        return length >= (kind == SqlTypeKind.TIMESTAMP ? 0 : 1)
                && stored <= kind.maxLength
                && scale >= 0
                && scale <= length;
    }

    boolean holdsBytes() {
        return bitData || kind.family == Family.BYTES;
    }

    /** LENGTH in SYSCAT.COLUMNS. */
    public long catalogLength() {
        if (units == Units.CODEUNITS32) {
            return length * (kind.family == Family.GRAPHIC ? 2 : 4);
        }
        if (kind == SqlTypeKind.DECFLOAT) {
            return length == 16 ? 8 : 16;
        }
        return kind == SqlTypeKind.TIMESTAMP ? 7 + (length + 1) / 2 : length;
    }

    /** The most bytes that a value takes, without overhead. */
    public long bytes() {
        if (kind == SqlTypeKind.DECIMAL) {
            return length / 2 + 1;
        }
        return catalogLength() * (kind.family == Family.GRAPHIC ? 2 : 1);
    }

    public long bytesInRow() {
        if (kind.isLob()) {
            return inlineLength > 0 ? inlineLength + 4 : descriptorBytes();
        }
        return bytes() + (kind.isVarying() ? 4 : 0);
    }

    private int descriptorBytes() {
        return kind == SqlTypeKind.XML
                ? XML_DESCRIPTOR_BYTES
                : requireNonNull(LOB_DESCRIPTOR_BYTES.ceilingEntry(bytes())).getValue();
    }

    public String h2Type() {
        String name = bitData ? (kind.isVarying() ? "VARBINARY" : "BINARY") : kind.h2Name;
        switch (kind) {
            case DECIMAL:
                return name + "(" + length + ", " + scale + ")";
            case DECFLOAT:
                return name + "(" + length + ")";
            case TIMESTAMP:
                return name + "(" + Math.min(length, H2_MAX_FRACTION) + ")";
            default:
                // H2 counts UTF-16 units, of which a character takes up to two.
                return kind.isString()
                        ? name + "(" + length * (units == Units.CODEUNITS32 ? 2 : 1) + ")"
                        : name;
        }
    }

    /** The H2 type for a marker. It has no length, since H2's CAST would truncate the value. */
    String h2MarkerType() {
        return holdsBytes()
                ? "VARBINARY"
                : kind.isString() || kind == SqlTypeKind.XML ? "VARCHAR" : h2Type();
    }

    /** Whether H2's own type would forget part of the declaration. */
    public boolean needsDomain() {
        return units != null
                || inlineLength > 0
                || kind == SqlTypeKind.XML
                || (kind == SqlTypeKind.TIMESTAMP && length > H2_MAX_FRACTION);
    }

    /** The H2 constraint that counts a length as Db2 does, if H2's own count differs. */
    public String h2LengthCheck() {
        if (units == Units.CODEUNITS32) {
            return String.format(
                    " CHECK (CHAR_LENGTH(VALUE) <= %1$s OR CHAR_LENGTH(REGEXP_REPLACE(RTRIM(VALUE),"
                            + " '(?s).', 'x')) <= %1$s)",
                    length);
        }
        if (units == Units.OCTETS && !bitData) {
            return String.format(
                    " CHECK (OCTET_LENGTH(VALUE) <= %1$s OR OCTET_LENGTH(RTRIM(VALUE)) <= %1$s)",
                    length);
        }
        return "";
    }

    @Override
    public String toString() {
        String suffix = units == null ? "" : " " + units;
        String size = length + (kind == SqlTypeKind.DECIMAL ? "," + scale : suffix);
        return kind.db2Name()
                + (kind.maxLength > 0 ? "(" + size + ")" : "")
                + (bitData ? " FOR BIT DATA" : "")
                + (inlineLength > 0 ? " INLINE LENGTH " + inlineLength : "");
    }
}
