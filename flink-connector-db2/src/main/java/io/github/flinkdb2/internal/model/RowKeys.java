// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Objects;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Compares and hashes keys as Db2 does: without trailing blanks, numbers by value, bytes by
 * content. A hash is the same in every JVM. None is stored, so the function may change between
 * releases.
 */
@Internal
public final class RowKeys {
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
    private static final int LONG_DIGITS = 19;

    private RowKeys() {}

    public static long hash(long seed, @Nullable Object[] values, int[] key) {
        long hash = seed;
        for (int column : key) {
            hash = mix(hash + hashValue(values[column]));
        }
        return hash;
    }

    /** Spreads the bits of a number over the whole word. */
    public static long mix(long value) {
        long mixed = (value ^ (value >>> 32)) * MULTIPLIER;
        mixed = (mixed ^ (mixed >>> 29)) * MULTIPLIER;
        return mixed ^ (mixed >>> 32);
    }

    /** The writer that owns a hash. */
    public static int writerOf(long hash, int writers) {
        return spread(hash) % writers;
    }

    /** The non-negative number whose remainder picks the writer. */
    public static int spread(long hash) {
        return (int) (hash >>> 33);
    }

    /** Whether two rows of one table's types have the same key in Db2. */
    public static boolean equal(@Nullable Object[] left, @Nullable Object[] right, int[] key) {
        for (int column : key) {
            Object one = left[column];
            Object other = right[column];
            if (!Objects.deepEquals(one, other) && !spelledDifferently(one, other)) {
                return false;
            }
        }
        return true;
    }

    /** Like {@link #equal}, but trailing blanks count, since an update would not change them. */
    public static boolean identical(
            @Nullable Object[] left, int[] leftKey, @Nullable Object[] right, int[] rightKey) {
        for (int i = 0; i < leftKey.length; i++) {
            Object one = left[leftKey[i]];
            Object other = right[rightKey[i]];
            if (!Objects.deepEquals(one, other)
                    && !(one instanceof Number && spelledDifferently(one, other))) {
                return false;
            }
        }
        return true;
    }

    private static boolean spelledDifferently(@Nullable Object one, @Nullable Object other) {
        if (one instanceof String && other instanceof String) {
            int length = unpaddedLength((String) one);
            return length == unpaddedLength((String) other)
                    && ((String) one).regionMatches(0, (String) other, 0, length);
        }
        return isFinite(one) && isFinite(other) && decimal(one).compareTo(decimal(other)) == 0;
    }

    private static long hashValue(@Nullable Object value) {
        if (value instanceof Integer || value instanceof Long) {
            return ((Number) value).longValue();
        } else if (value instanceof String) {
            return hashText((String) value);
        } else if (isFinite(value)) {
            BigDecimal number = decimal(value).stripTrailingZeros();
            boolean whole =
                    number.scale() <= 0
                            && (long) number.precision() - number.scale() <= LONG_DIGITS;
            return whole
                    ? number.longValue()
                    : number.unscaledValue().longValue() * 31 + number.scale();
        } else if (value instanceof byte[]) {
            long hash = 0;
            for (byte each : (byte[]) value) {
                hash = (hash + each + 1) * MULTIPLIER;
            }
            return hash;
        } else if (value instanceof LocalDateTime) {
            return hashValue(((LocalDateTime) value).toInstant(ZoneOffset.UTC));
        } else if (value instanceof Instant) {
            return ((Instant) value).getEpochSecond() * 1_000_000_000L
                    + ((Instant) value).getNano();
        }
        return hashText(String.valueOf(value));
    }

    static long hashText(String text) {
        long hash = 0;
        for (int i = 0, length = unpaddedLength(text); i < length; i++) {
            hash = (hash + text.charAt(i) + 1) * MULTIPLIER;
        }
        return mix(hash);
    }

    /** The length of a string without its trailing blanks. */
    public static int unpaddedLength(String text) {
        int length = text.length();
        while (length > 0 && text.charAt(length - 1) == ' ') {
            length--;
        }
        return length;
    }

    private static boolean isFinite(@Nullable Object value) {
        return value instanceof BigDecimal
                || (value instanceof Number && Double.isFinite(((Number) value).doubleValue()));
    }

    private static BigDecimal decimal(@Nullable Object number) {
        return number instanceof BigDecimal
                ? (BigDecimal) number
                : new BigDecimal(String.valueOf(number));
    }
}
