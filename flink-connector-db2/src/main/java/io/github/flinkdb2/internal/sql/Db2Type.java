// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import io.github.flinkdb2.change.ColumnType;
import java.sql.Types;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The type of a Db2 column. */
@Internal
public final class Db2Type {
    private static final Set<Kind> NUMBERS =
            EnumSet.of(
                    Kind.SMALLINT,
                    Kind.INTEGER,
                    Kind.BIGINT,
                    Kind.DECIMAL,
                    Kind.DECFLOAT,
                    Kind.REAL,
                    Kind.DOUBLE);
    private static final Pattern SPELLING =
            Pattern.compile(
                    "[A-Za-z][A-Za-z0-9_ ]*+(\\([A-Za-z0-9 ]++(,[0-9 ]++)?\\)[A-Za-z ]*+)?");

    /** Db2's built-in types, named as in its catalog. */
    public enum Kind {
        BOOLEAN(Types.BOOLEAN),
        SMALLINT(Types.SMALLINT),
        INTEGER(Types.INTEGER),
        BIGINT(Types.BIGINT),
        DECIMAL(Types.DECIMAL),
        /** It is sent as text. */
        DECFLOAT(Types.VARCHAR),
        REAL(Types.REAL),
        DOUBLE(Types.DOUBLE),
        CHARACTER(Types.CHAR),
        VARCHAR(Types.VARCHAR),
        LONG_VARCHAR(Types.LONGVARCHAR),
        CLOB(Types.CLOB),
        GRAPHIC(Types.CHAR),
        VARGRAPHIC(Types.VARCHAR),
        LONG_VARGRAPHIC(Types.LONGVARCHAR),
        DBCLOB(Types.CLOB),
        BINARY(Types.BINARY),
        VARBINARY(Types.VARBINARY),
        BLOB(Types.BLOB),
        DATE(Types.DATE),
        TIME(Types.TIME),
        TIMESTAMP(Types.TIMESTAMP),
        XML(Types.SQLXML),
        /** A distinct, row or spatial type. The sink cannot write it. */
        OTHER(Types.OTHER);

        private final int jdbcType;

        Kind(int jdbcType) {
            this.jdbcType = jdbcType;
        }
    }

    /** What the length of a string type counts. */
    public enum Units {
        NONE,
        /** Bytes that are not text, also in a character type FOR BIT DATA. */
        BYTES,
        /** Bytes of UTF-8. */
        OCTETS,
        /** Bytes of another code page, of which a character takes at least one. */
        CODE_PAGE_OCTETS,
        CODEUNITS16,
        CODEUNITS32;

        /** The most bytes that one unit takes. */
        public int maxBytes() {
            return this == CODEUNITS32 ? 4 : this == CODEUNITS16 ? 2 : 1;
        }
    }

    private final Kind kind;
    private final int length;
    private final int scale;
    private final Units units;
    private final int codePage;

    /** {@code length} is a DECIMAL's or DECFLOAT's precision, and {@code scale} a TIMESTAMP's. */
    public Db2Type(Kind kind, int length, int scale, Units units) {
        this(kind, length, scale, units, 0);
    }

    private Db2Type(Kind kind, int length, int scale, Units units, int codePage) {
        this.codePage = codePage;
        this.kind = kind;
        this.length = length;
        this.scale = scale;
        this.units = units;
    }

    public static Db2Type of(Kind kind) {
        return new Db2Type(kind, 0, 0, Units.NONE);
    }

    public static Db2Type of(Kind kind, int precision, int scale) {
        return new Db2Type(kind, precision, scale, Units.NONE);
    }

    /** Whether a user's text has the form of a type, and so is safe to put into DDL. */
    public static boolean isSpelling(String text) {
        return SPELLING.matcher(text).matches();
    }

    public Db2Type with(Kind newKind, int newLength) {
        return new Db2Type(newKind, newLength, scale, units, codePage);
    }

    public Db2Type inCodePage(int number) {
        return new Db2Type(kind, length, scale, units, number);
    }

    /** The code page of text that is not Unicode, or else 0. */
    public int codePage() {
        return codePage;
    }

    public Kind kind() {
        return kind;
    }

    public int length() {
        return length;
    }

    public int scale() {
        return scale;
    }

    public Units units() {
        return units;
    }

    public boolean isNumber() {
        return NUMBERS.contains(kind);
    }

    public boolean isBinary() {
        return units == Units.BYTES;
    }

    public boolean isText() {
        return (units != Units.NONE && units != Units.BYTES) || kind == Kind.XML;
    }

    /** Whether the value is kept outside of its row. Such values cannot be compared or indexed. */
    public boolean isLarge() {
        return kind.jdbcType == Types.CLOB
                || kind.jdbcType == Types.LONGVARCHAR
                || kind == Kind.BLOB
                || kind == Kind.XML;
    }

    public boolean isVarying() {
        return kind == Kind.VARCHAR || kind == Kind.VARGRAPHIC || kind == Kind.VARBINARY;
    }

    /** The type that a null is bound as. */
    public int jdbcType() {
        if (isBinary() && kind != Kind.BLOB) {
            return isLarge() ? Types.LONGVARBINARY : Types.VARBINARY;
        }
        return kind.jdbcType;
    }

    /** The most bytes that a value takes in its row or index key, with its length field. */
    public int storedBytes() {
        if (isLarge()) {
            return 316; // The largest LOB descriptor.
        } else if (units != Units.NONE) {
            return length * units.maxBytes() + (isVarying() ? 4 : 0);
        }
        switch (kind) {
            case BOOLEAN:
            case SMALLINT:
                return 2;
            case INTEGER:
            case REAL:
            case DATE:
            case TIME:
                return 4;
            case DECIMAL:
            case DECFLOAT:
                return length / 2 + 1;
            case TIMESTAMP:
                return 7 + (scale + 1) / 2;
            default:
                return 8;
        }
    }

    /** The nearest source type, for inputs that carry no types of their own. */
    public ColumnType toColumnType() {
        if (isText()) {
            // Invert the mapping for new tables, so that this type never widens the column.
            return isLarge() ? ColumnType.TEXT : ColumnType.string(length * units.maxBytes() / 4);
        } else if (isBinary()) {
            return isLarge() ? ColumnType.BLOB : ColumnType.bytes(length);
        }
        switch (kind) {
            case DECIMAL:
                return ColumnType.decimal(length, scale);
            case DECFLOAT:
                return ColumnType.DECIMAL;
            case TIMESTAMP:
                return ColumnType.timestamp(scale);
            case OTHER:
                return ColumnType.STRING;
            default:
                return ColumnType.of(
                        ColumnType.Kind.valueOf(kind.name()), ColumnType.UNKNOWN_SIZE, 0);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Db2Type)) {
            return false;
        }
        Db2Type that = (Db2Type) other;
        return kind == that.kind
                && length == that.length
                && scale == that.scale
                && units == that.units
                && codePage == that.codePage;
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind, length, scale, units);
    }

    /** The type as it is written in DDL and casts. */
    @Override
    public String toString() {
        String name = kind == Kind.CHARACTER ? "CHAR" : kind.name().replace('_', ' ');
        switch (kind) {
            case DECIMAL:
                return name + "(" + length + "," + scale + ")";
            case TIMESTAMP:
                return name + "(" + scale + ")";
            case DECFLOAT:
            case BINARY:
            case VARBINARY:
            case BLOB:
                return name + "(" + length + ")";
            case LONG_VARCHAR:
            case LONG_VARGRAPHIC:
                return name + (isBinary() ? " FOR BIT DATA" : "");
            default:
                return units == Units.NONE ? name : name + sizeOfString();
        }
    }

    private String sizeOfString() {
        switch (units) {
            case BYTES:
                return "(" + length + ") FOR BIT DATA";
            case CODE_PAGE_OCTETS:
                return "(" + length + ")";
            case CODEUNITS16:
                // Only a Unicode database knows these units, and it may default to others.
                return "(" + length + (codePage == 0 ? " " + units : "") + ")";
            default:
                return "(" + length + " " + units + ")";
        }
    }
}
