// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.jdbc;

import io.github.flinkdb2.internal.field.NumberFields;
import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.RowValues;
import io.github.flinkdb2.internal.sql.Db2Limits;
import io.github.flinkdb2.internal.sql.Db2Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Converts numbers to Db2's numeric types, and rejects those that do not fit. */
final class NumberFitting {
    /** Longer text is rejected, because parsing a BigDecimal takes more than linear time. */
    private static final int MAX_TEXT_LENGTH = 1000;

    private static final int LONG_DIGITS = 19;

    private NumberFitting() {}

    static Number parse(String text) {
        if (text.length() > MAX_TEXT_LENGTH) {
            throw new NumberFormatException();
        }
        Object special = NumberFields.decodeNotFinite(text);
        return special instanceof Double ? (Double) special : new BigDecimal(text);
    }

    static Number convert(Number value, Db2Type type, @Nullable Runnable onFractionLost) {
        boolean floating = value instanceof Double || value instanceof Float;
        if (floating && !Double.isFinite(value.doubleValue())) {
            if (type.kind() != Db2Type.Kind.DECFLOAT) {
                throw new BadRowException(
                        value
                                + " cannot be stored in "
                                + type
                                + ". Mend the data, or use a DECFLOAT column.");
            }
            return value.doubleValue();
        }
        switch (type.kind()) {
            case SMALLINT:
                return toWhole(value, Short.MAX_VALUE, type);
            case INTEGER:
                return toWhole(value, Integer.MAX_VALUE, type);
            case BIGINT:
                return toWhole(value, Long.MAX_VALUE, type);
            case DECIMAL:
                return toDecimal(decimalOf(value), type, onFractionLost);
            case DECFLOAT:
                return toDecfloat(decimalOf(value), type, onFractionLost);
            case REAL:
                return value instanceof Float
                        ? value
                        : checkLossless(value, value.floatValue(), type);
            default:
                if (value instanceof Double) {
                    return value;
                }
                return checkLossless(value, decimalOf(value).doubleValue(), type);
        }
    }

    private static Number toWhole(Number value, long max, Db2Type type) {
        long whole;
        if (value instanceof Integer || value instanceof Long) {
            whole = value.longValue();
        } else {
            BigDecimal exact = decimalOf(value).stripTrailingZeros();
            if (exact.scale() > 0
                    || wholeDigits(exact) > LONG_DIGITS
                    || exact.toBigInteger().bitLength() >= Long.SIZE) {
                throw doesNotFit(value, type);
            }
            whole = exact.longValue();
        }
        if (whole > max || whole < -max - 1) {
            throw doesNotFit(value, type);
        } else if (type.kind() == Db2Type.Kind.BIGINT) {
            return value instanceof Long ? value : Long.valueOf(whole);
        }
        return value instanceof Integer ? value : Integer.valueOf((int) whole);
    }

    private static BigDecimal toDecimal(
            BigDecimal value, Db2Type type, @Nullable Runnable onFractionLost) {
        if (value.signum() != 0 && wholeDigits(value) > type.length() - type.scale()) {
            throw doesNotFit(value, type);
        } else if (value.scale() == type.scale()) {
            return value;
        }
        // Treat a tiny value as zero, because rescaling 1E-999999999 would take far too long.
        boolean vanishes = value.signum() == 0 || wholeDigits(value) < -type.scale();
        BigDecimal scaled =
                (vanishes ? BigDecimal.ZERO : value).setScale(type.scale(), RoundingMode.DOWN);
        if (scaled.compareTo(value) != 0) {
            ValueConverter.loseFraction(value, type, onFractionLost);
        }
        return scaled;
    }

    private static BigDecimal toDecfloat(
            BigDecimal value, Db2Type type, @Nullable Runnable onFractionLost) {
        int maxExponent = Db2Limits.maxDecfloatExponent(type.length());
        if (value.signum() == 0) {
            return BigDecimal.ZERO;
        } else if (Math.abs(wholeDigits(value)) > maxExponent) {
            throw doesNotFit(value, type);
        } else if (value.precision() <= type.length()) {
            return value;
        }
        BigDecimal truncated = value.round(new MathContext(type.length(), RoundingMode.DOWN));
        if (truncated.toBigInteger().compareTo(value.toBigInteger()) != 0) {
            throw new BadRowException(
                    RowValues.show(value)
                            + " has more digits than "
                            + type
                            + " holds. Store it as text, through sink.column-types.");
        } else if (truncated.compareTo(value) != 0) {
            ValueConverter.loseFraction(value, type, onFractionLost);
        }
        return truncated;
    }

    /** Checks that the stored REAL or DOUBLE equals the value, rounded to the value's digits. */
    private static Number checkLossless(Number value, Number stored, Db2Type type) {
        if (value instanceof Double && value.doubleValue() == stored.doubleValue()) {
            return stored;
        }
        BigDecimal exact = decimalOf(value).stripTrailingZeros();
        boolean zerosCount = !(value instanceof BigDecimal || value instanceof Double);
        long digits = Math.max(exact.precision(), zerosCount ? wholeDigits(exact) : 0);
        MathContext rounding = new MathContext((int) Math.min(digits, 400));
        if (!Double.isFinite(stored.doubleValue())
                || new BigDecimal(stored.doubleValue()).round(rounding).compareTo(exact) != 0) {
            throw doesNotFit(value, type);
        }
        return stored;
    }

    private static BigDecimal decimalOf(Number value) {
        if (value instanceof BigDecimal) {
            return (BigDecimal) value;
        }
        return value instanceof Integer || value instanceof Long
                ? BigDecimal.valueOf(value.longValue())
                : new BigDecimal(value.toString());
    }

    private static long wholeDigits(BigDecimal value) {
        return (long) value.precision() - value.scale();
    }

    private static BadRowException doesNotFit(Number value, Db2Type type) {
        return ValueConverter.tooLarge(RowValues.show(value) + " does not fit", type);
    }
}
