// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.sql;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.LocalDateTime;

/** Db2's rules for assigning a value to a typed parameter marker, where H2's rules differ. */
final class MarkerAssignment {

    private MarkerAssignment() {}

    static Object assign(Object value, SqlDataType type) throws SQLException {
        if (value instanceof String && type.units != null) {
            return fit((String) value, type);
        }
        if (value instanceof byte[] && type.holdsBytes() && ((byte[]) value).length > type.length) {
            throw SqlCode.VALUE_TOO_LONG.error(type.toString());
        }
        switch (type.kind) {
            case DECIMAL:
                return value instanceof BigDecimal ? fit((BigDecimal) value, type) : value;
            case TIMESTAMP:
                return value instanceof LocalDateTime
                        ? cutFraction((LocalDateTime) value, type.length)
                        : value;
            case REAL:
            case DOUBLE:
                if (value instanceof Number && !Double.isFinite(((Number) value).doubleValue())) {
                    throw SqlCode.OVERFLOW.error(type.toString());
                }
                return value;
            default:
                return value;
        }
    }

    /** Db2 truncates excess trailing blanks, and refuses any other text that is too long. */
    private static String fit(String text, SqlDataType type) throws SQLException {
        if (3L * text.length() <= type.length) {
            return text;
        }
        long excess = lengthOf(text, type) - type.length;
        if (excess <= 0) {
            return text;
        }
        if (excess > text.length() || !text.endsWith(" ".repeat((int) excess))) {
            throw SqlCode.VALUE_TOO_LONG.error(type.toString());
        }
        return text.substring(0, text.length() - (int) excess);
    }

    private static int lengthOf(String text, SqlDataType type) {
        if (type.units == SqlDataType.Units.OCTETS) {
            return text.getBytes(StandardCharsets.UTF_8).length;
        }
        return type.units == SqlDataType.Units.CODEUNITS32
                ? text.codePointCount(0, text.length())
                : text.length();
    }

    private static BigDecimal fit(BigDecimal number, SqlDataType type) throws SQLException {
        if (number.signum() != 0
                && (long) number.precision() - number.scale() > type.length - type.scale) {
            throw SqlCode.OVERFLOW.error(type.toString());
        }
        return number.setScale(type.scale, RoundingMode.DOWN);
    }

    private static LocalDateTime cutFraction(LocalDateTime time, long digits) {
        int step = (int) Math.pow(10, Math.max(0, 9 - digits));
        return time.withNano(time.getNano() / step * step);
    }
}
