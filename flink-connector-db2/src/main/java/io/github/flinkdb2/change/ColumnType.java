// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.change;

import static org.apache.flink.util.Preconditions.checkArgument;

import java.io.Serializable;
import java.util.Objects;
import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.jspecify.annotations.Nullable;

/**
 * The type of a source column. It decides the Db2 type of a column that the sink creates. A value
 * is always written according to the column that Db2 really has.
 */
@PublicEvolving
public final class ColumnType implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The size of a type that has none, or whose size the source does not tell. */
    public static final int UNKNOWN_SIZE = -1;

    /** The families of types. */
    public enum Kind {
        /**
         * The type is not known yet, because all values were null. The sink creates no column for
         * it.
         */
        NULL,
        BOOLEAN,
        SMALLINT,
        INTEGER,
        BIGINT,
        DECIMAL,
        REAL,
        DOUBLE,
        STRING,
        TEXT,
        BYTES,
        BLOB,
        DATE,
        TIME,
        TIMESTAMP,
        INSTANT
    }

    public static final ColumnType NULL = unsized(Kind.NULL);
    public static final ColumnType BOOLEAN = unsized(Kind.BOOLEAN);
    public static final ColumnType SMALLINT = unsized(Kind.SMALLINT);
    public static final ColumnType INTEGER = unsized(Kind.INTEGER);
    public static final ColumnType BIGINT = unsized(Kind.BIGINT);

    /** A decimal of unknown precision. */
    public static final ColumnType DECIMAL = unsized(Kind.DECIMAL);

    public static final ColumnType REAL = unsized(Kind.REAL);
    public static final ColumnType DOUBLE = unsized(Kind.DOUBLE);

    /** A string of unknown length. */
    public static final ColumnType STRING = unsized(Kind.STRING);

    /** Text that may be large, such as JSON. */
    public static final ColumnType TEXT = unsized(Kind.TEXT);

    /** Bytes of unknown length. */
    public static final ColumnType BYTES = unsized(Kind.BYTES);

    /** Bytes that may be large. */
    public static final ColumnType BLOB = unsized(Kind.BLOB);

    public static final ColumnType DATE = unsized(Kind.DATE);
    public static final ColumnType TIME = unsized(Kind.TIME);

    private final Kind kind;
    private final int size;
    private final int scale;

    private ColumnType(Kind kind, int size, int scale) {
        this.kind = kind;
        this.size = size;
        this.scale = scale;
    }

    private static ColumnType unsized(Kind kind) {
        return new ColumnType(kind, UNKNOWN_SIZE, 0);
    }

    public static ColumnType decimal(int precision, int scale) {
        checkArgument(precision > 0, "A decimal's precision must be positive, not %s.", precision);
        return new ColumnType(Kind.DECIMAL, precision, scale);
    }

    /** A string of at most the given number of characters. */
    public static ColumnType string(int characters) {
        checkArgument(characters >= 0, "A length must not be negative, as %s is.", characters);
        return new ColumnType(Kind.STRING, characters, 0);
    }

    public static ColumnType bytes(int length) {
        checkArgument(length >= 0, "A length must not be negative, as %s is.", length);
        return new ColumnType(Kind.BYTES, length, 0);
    }

    /** A date and time with no zone. */
    public static ColumnType timestamp(int fractionDigits) {
        return temporal(Kind.TIMESTAMP, fractionDigits);
    }

    /** A point in time, stored as a timestamp in {@code sink.time-zone}. */
    public static ColumnType instant(int fractionDigits) {
        return temporal(Kind.INSTANT, fractionDigits);
    }

    private static ColumnType temporal(Kind kind, int digits) {
        checkArgument(
                digits >= 0 && digits <= 12,
                "A timestamp has 0 to 12 fraction digits, not %s.",
                digits);
        return new ColumnType(kind, UNKNOWN_SIZE, digits);
    }

    /** Rebuilds a type from what its getters gave. */
    @Internal
    public static ColumnType of(Kind kind, int size, int scale) {
        return new ColumnType(kind, size, scale);
    }

    public Kind getKind() {
        return kind;
    }

    /**
     * The precision of a decimal or the length of a string or bytes, else {@link #UNKNOWN_SIZE}.
     */
    public int getSize() {
        return size;
    }

    /** The fraction digits of a decimal, timestamp or instant. */
    public int getScale() {
        return scale;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof ColumnType)) {
            return false;
        }
        ColumnType that = (ColumnType) other;
        return kind == that.kind && size == that.size && scale == that.scale;
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind.name(), size, scale);
    }

    @Override
    public String toString() {
        if (kind == Kind.TIMESTAMP || kind == Kind.INSTANT) {
            return kind + "(" + scale + ")";
        }
        if (size == UNKNOWN_SIZE) {
            return kind.name();
        }
        return kind + "(" + size + (kind == Kind.DECIMAL ? "," + scale : "") + ")";
    }
}
