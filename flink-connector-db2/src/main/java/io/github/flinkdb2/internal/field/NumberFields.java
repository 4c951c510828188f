// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.field;

import io.github.flinkdb2.change.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;
import org.apache.flink.annotation.Internal;

/** Booleans, integers, decimals and bit strings, in every form that Debezium gives them. */
@Internal
public final class NumberFields {
    public static final ColumnType UNSIGNED_BIGINT = ColumnType.decimal(20, 0);

    public static final FieldType BOOLEAN =
            new FieldType(ColumnType.BOOLEAN, NumberFields::toBoolean);
    public static final FieldType SMALLINT =
            new FieldType(
                    ColumnType.SMALLINT, v -> (short) toLong(v, Short.MIN_VALUE, Short.MAX_VALUE));
    public static final FieldType INTEGER =
            new FieldType(ColumnType.INTEGER, NumberFields::toInteger);
    public static final FieldType BIGINT =
            new FieldType(ColumnType.BIGINT, v -> v instanceof Long ? v : (Object) toLong(v));
    public static final FieldType REAL = new FieldType(ColumnType.REAL, NumberFields::toFloat);
    public static final FieldType DOUBLE = new FieldType(ColumnType.DOUBLE, NumberFields::toDouble);

    private static final Map<String, Double> NOT_FINITE =
            Map.ofEntries(
                    Map.entry("NaN", Double.NaN),
                    Map.entry("NAN", Double.NaN),
                    Map.entry("Infinity", Double.POSITIVE_INFINITY),
                    Map.entry("POSITIVE_INFINITY", Double.POSITIVE_INFINITY),
                    Map.entry("-Infinity", Double.NEGATIVE_INFINITY),
                    Map.entry("NEGATIVE_INFINITY", Double.NEGATIVE_INFINITY));

    private NumberFields() {}

    /** A decimal that arrives as a number or as a string of digits. */
    public static FieldType plainDecimal(ColumnType type) {
        return new FieldType(type, NumberFields::toPlainDecimal);
    }

    /** A decimal that arrives as its unscaled value, in base64 or as bytes. */
    public static FieldType encodedDecimal(ColumnType type, int scale) {
        return new FieldType(type, value -> toEncodedDecimal(value, scale));
    }

    /** MySQL's binlog stores the upper half of an unsigned range as negative numbers. */
    public static FieldType unsigned(int bits) {
        BigDecimal range = new BigDecimal(BigInteger.ONE.shiftLeft(bits));
        BigDecimal lowest = new BigDecimal(BigInteger.ONE.shiftLeft(bits - 1).negate());
        FieldType holder = holderOf(bits);
        return holder.precededBy(
                value -> {
                    BigDecimal number =
                            value instanceof Number ? toBigDecimal(value) : unscaled(value, 0);
                    if (number.compareTo(lowest) < 0 || number.compareTo(range) >= 0) {
                        throw BadValueException.isNot(
                                value, "an unsigned integer of " + bits + " bits");
                    }
                    return number.signum() < 0 ? number.add(range) : number;
                });
    }

    /**
     * BIT(n) arrives with its lowest byte first. Up to 64 bits it is decoded, else kept as bytes.
     */
    public static FieldType bits(int length) {
        if (length > Long.SIZE) {
            return StringFields.bytes(ColumnType.BLOB, BinaryEncoding.BYTES);
        }
        FieldType holder = length == 1 ? BOOLEAN : holderOf(length);
        return holder.precededBy(
                v -> v instanceof Number || v instanceof Boolean ? v : fromBits(v));
    }

    private static FieldType holderOf(int unsignedBits) {
        if (unsignedBits < Short.SIZE) {
            return SMALLINT;
        }
        if (unsignedBits < Integer.SIZE) {
            return INTEGER;
        }
        return unsignedBits < Long.SIZE ? BIGINT : plainDecimal(UNSIGNED_BIGINT);
    }

    public static Number fromBits(Object value) {
        byte[] bytes = StringFields.toBytes(value, BinaryEncoding.BYTES);
        if (bytes.length > Long.BYTES) {
            throw BadValueException.isNot(value, "a string of at most 64 bits");
        }
        long bits = 0;
        for (int i = 0; i < bytes.length; i++) {
            bits |= (bytes[i] & 0xFFL) << (Byte.SIZE * i);
        }
        return bits >= 0 ? Long.valueOf(bits) : new BigInteger(Long.toUnsignedString(bits));
    }

    /** Turns the name of NaN or an infinity, which would pass for base64, into its Double. */
    public static Object decodeNotFinite(Object value) {
        Double special = value instanceof String ? NOT_FINITE.get(value) : null;
        return special == null ? value : special;
    }

    private static Object toBoolean(Object value) {
        if (value instanceof Boolean) {
            return value;
        }
        if (isLong(value) && (((Number) value).longValue() & ~1L) == 0) {
            return ((Number) value).longValue() == 1;
        }
        throw BadValueException.isNot(value, "true, false, 0 or 1");
    }

    private static Object toInteger(Object value) {
        return value instanceof Integer
                ? value
                : (Object) (int) toLong(value, Integer.MIN_VALUE, Integer.MAX_VALUE);
    }

    public static boolean isLong(Object value) {
        return value instanceof Integer
                || value instanceof Long
                || value instanceof Short
                || value instanceof Byte;
    }

    public static long toLong(Object value) {
        if (isLong(value)) {
            return ((Number) value).longValue();
        }
        if (value instanceof Boolean) {
            return (Boolean) value ? 1 : 0;
        }
        try {
            return toBigDecimal(value).longValueExact();
        } catch (ArithmeticException e) {
            throw BadValueException.isNot(value, "an integer of 64 bits");
        }
    }

    static long toLong(Object value, long min, long max) {
        long number = toLong(value);
        if (number < min || number > max) {
            throw BadValueException.isNot(value, "between " + min + " and " + max);
        }
        return number;
    }

    private static Object toDouble(Object value) {
        Number number = toNumber(value);
        double result = number.doubleValue();
        if (Double.isInfinite(result) && !(number instanceof Double || number instanceof Float)) {
            throw BadValueException.isNot(value, "in the range of a DOUBLE");
        }
        return result;
    }

    private static Object toFloat(Object value) {
        Number number = toNumber(value);
        float result = number.floatValue();
        if (Float.isInfinite(result) && Double.isFinite((Double) toDouble(number))) {
            throw BadValueException.isNot(value, "in the range of a REAL");
        }
        return result;
    }

    private static Number toNumber(Object value) {
        return (Number) (value instanceof Number ? value : toPlainDecimal(value));
    }

    /** Returns a BigDecimal, or a Double for NaN and the infinities. */
    static Object toPlainDecimal(Object value) {
        if (NestedJson.isNested(value)) {
            return variableScale(value);
        }
        if (value instanceof String || value instanceof Double || value instanceof Float) {
            Double special = NOT_FINITE.get(value.toString());
            if (special != null) {
                return special;
            }
        }
        return toBigDecimal(value);
    }

    private static Object toEncodedDecimal(Object value, int scale) {
        // Connect's decimal.format=NUMERIC writes numbers under the same schema.
        return value instanceof Number || NestedJson.isNested(value)
                ? toPlainDecimal(value)
                : unscaled(value, scale);
    }

    static BigDecimal variableScale(Object value) {
        Map<?, ?> fields = NestedJson.fieldsOf(value, "a decimal");
        Object scale = fields.get("scale");
        Object digits = fields.get("value");
        if (scale == null || digits == null) {
            throw BadValueException.isNot(value, "a decimal");
        }
        return unscaled(digits, (int) toLong(scale, -EventLimits.EXPONENT, EventLimits.EXPONENT));
    }

    private static BigDecimal unscaled(Object value, int scale) {
        checkLength(value);
        byte[] bytes;
        try {
            bytes = StringFields.toBytes(value, BinaryEncoding.BYTES);
        } catch (BadValueException e) {
            throw BadValueException.malformed(
                    value, "is not a decimal in base64. Set decimal.handling.mode as in Debezium.");
        }
        if (bytes.length == 0) {
            throw BadValueException.isNot(value, "a decimal");
        }
        if (bytes.length > Long.BYTES) {
            return new BigDecimal(new BigInteger(bytes), scale);
        }
        long unscaled = bytes[0];
        for (int i = 1; i < bytes.length; i++) {
            unscaled = unscaled << Byte.SIZE | (bytes[i] & 0xFF);
        }
        return BigDecimal.valueOf(unscaled, scale);
    }

    private static BigDecimal toBigDecimal(Object value) {
        if (isLong(value)) {
            return BigDecimal.valueOf(((Number) value).longValue());
        }
        checkLength(value);
        BigDecimal number;
        try {
            number =
                    value instanceof BigDecimal
                            ? (BigDecimal) value
                            : new BigDecimal(value.toString());
        } catch (NumberFormatException e) {
            throw BadValueException.malformed(
                    value,
                    "is not a number. Check the column's type, and set decimal.handling.mode and"
                            + " bigint.unsigned.handling.mode as in Debezium.");
        }
        if (Math.abs((long) number.scale()) > EventLimits.EXPONENT) {
            throw BadValueException.malformed(
                    value,
                    "has an exponent past the limit of "
                            + EventLimits.EXPONENT
                            + ". Correct it in the source.");
        }
        return number;
    }

    private static void checkLength(Object value) {
        if (value instanceof String && ((String) value).length() > EventLimits.NUMBER_LENGTH) {
            throw BadValueException.malformed(
                    value,
                    "is longer than the limit of "
                            + EventLimits.NUMBER_LENGTH
                            + " characters for a number. Correct it in the source.");
        }
    }
}
