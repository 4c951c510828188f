// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.jdbc;

import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.RowKeys;
import io.github.flinkdb2.internal.model.RowValues;
import io.github.flinkdb2.internal.sql.Db2Type;
import io.github.flinkdb2.internal.sql.SqlCondition;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;

/** Checks text and bytes against the length of their column, in the column's own units. */
final class StringFitting {
    private static final int LONG_TEXT = 256;
    private static final int MAX_PLAIN_SCALE = 100;

    private StringFitting() {}

    static String textOf(Object value) {
        if (value instanceof String) {
            return (String) value;
        } else if (value instanceof BigDecimal
                && Math.abs((long) ((BigDecimal) value).scale()) <= MAX_PLAIN_SCALE) {
            return ((BigDecimal) value).toPlainString();
        } else if (value instanceof LocalDateTime) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format((LocalDateTime) value);
        } else if (value instanceof LocalTime) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format((LocalTime) value);
        }
        return value.toString();
    }

    static byte[] checkBytes(byte[] bytes, Db2Type type) {
        if (bytes.length > type.length()) {
            throw tooLong(bytes, bytes.length + " bytes", type);
        }
        return bytes;
    }

    static String checkText(String value, Db2Type type) {
        // Db2 pads a fixed-length column with blanks, so trailing blanks need not fit.
        boolean padded =
                type.kind() == Db2Type.Kind.CHARACTER || type.kind() == Db2Type.Kind.GRAPHIC;
        String text = padded ? value.substring(0, RowKeys.unpaddedLength(value)) : value;
        long utf8Bytes = utf8Length(text);
        if (type.units() == Db2Type.Units.NONE || utf8Bytes <= type.length()) {
            return text;
        } else if (type.units() == Db2Type.Units.OCTETS) {
            throw tooLong(text, utf8Bytes + " bytes", type);
        }
        int length =
                type.units() == Db2Type.Units.CODEUNITS16
                        ? text.length()
                        : text.codePointCount(0, text.length());
        if (length > type.length()) {
            throw tooLong(text, length + " code units", type);
        }
        return text;
    }

    /** The JDK runs these steps on many bytes at once, so they beat a loop over a long text. */
    private static boolean isAscii(String text) {
        byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
        return text.equals(new String(utf8, StandardCharsets.ISO_8859_1));
    }

    /** Also rejects an unpaired surrogate, which the driver would replace with a question mark. */
    static long utf8Length(String text) {
        long bytes = text.length();
        if (bytes >= LONG_TEXT && isAscii(text)) {
            return bytes;
        }
        for (int i = 0; i < text.length(); i++) {
            char unit = text.charAt(i);
            if (unit < 0x80) {
                continue;
            }
            bytes += unit < 0x800 ? 1 : 2;
            if (Character.isSurrogate(unit)) {
                if (Character.isLowSurrogate(unit)
                        || ++i == text.length()
                        || !Character.isLowSurrogate(text.charAt(i))) {
                    throw new BadRowException(
                            RowValues.show(text)
                                    + " holds half of a surrogate pair, which is not Unicode "
                                    + SqlCondition.INVALID_CHARACTER.cite()
                                    + ". Clean the string.");
                }
            }
        }
        return bytes;
    }

    private static BadRowException tooLong(Object value, String size, Db2Type type) {
        return ValueConverter.tooLarge(
                RowValues.show(value) + " takes " + size + ", too many for", type);
    }
}
