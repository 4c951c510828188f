// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import io.github.flinkdb2.change.Column;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.cdc.common.types.DataType;
import org.apache.flink.cdc.common.types.DataTypeFamily;
import org.apache.flink.cdc.common.types.DataTypeRoot;
import org.jspecify.annotations.Nullable;

/**
 * Reads the text that Flink CDC gives as a column's default, which does not say whose SQL it is.
 * PostgreSQL's source passes an expression. MySQL's passes a literal that has lost its outer quotes
 * and kept its escapes. A text that could be an expression is taken for one.
 */
final class ColumnDefaults {
    private static final Pattern NOW =
            Pattern.compile("(?i)(current_timestamp|localtimestamp)(\\(\\d?\\))?|now\\(\\d?\\)");

    /** MySQL's source reports CURRENT_TIMESTAMP as this, so it may or may not be a constant. */
    private static final String NOW_OR_EPOCH = "1970-01-01 00:00:00";

    private static final Pattern NULL = Pattern.compile("NULL::.+");
    private static final Pattern CAST_LITERAL =
            Pattern.compile("'((?:[^']++|'')*+)'::[\\w .\"(),]+");
    private static final Pattern EXPRESSION =
            Pattern.compile(
                    "(?s)[\\w.\"]*\\(.*\\)(::.+)?|'.*'::.+|ARRAY\\[.*"
                            + "|CURRENT_(DATE|TIME|TIMESTAMP|USER|ROLE|SCHEMA|CATALOG)"
                            + "|LOCALTIME(STAMP)?|SESSION_USER");

    /** A literal keeps its quotes if a character set precedes it. */
    private static final Pattern INTRODUCED = Pattern.compile("(?s)(_\\w+|[nN])(['\"])(.*)\\2");

    private static final Pattern UNICODE = Pattern.compile("(?i)n|_utf8(mb[34])?");

    private ColumnDefaults() {}

    static boolean declaresOne(org.apache.flink.cdc.common.schema.Column source) {
        String text = source.getDefaultValueExpression();
        return text != null && !NULL.matcher(text).matches();
    }

    /** Returns the column with the source's default, or as it is if that cannot be known. */
    static Column addTo(Column column, org.apache.flink.cdc.common.schema.Column source) {
        if (!declaresOne(source)) {
            return column;
        }
        String text = source.getDefaultValueExpression();
        DataType type = source.getType();
        if (type.is(DataTypeFamily.TIMESTAMP) && NOW.matcher(text).matches()) {
            return column.withDefaultNow();
        }
        String constant = isWrittenAsItsValue(type, text) ? constantOf(text) : null;
        return constant == null ? column : column.withDefault(storedAs(type, constant));
    }

    /** The text lacks an instant's time zone, the encoding of bytes, and the JSON of an array. */
    private static boolean isWrittenAsItsValue(DataType type, String text) {
        if (type.is(DataTypeFamily.TIMESTAMP)) {
            return type.is(DataTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE) && !text.equals(NOW_OR_EPOCH);
        }
        return !type.is(DataTypeFamily.BINARY_STRING) && !type.is(DataTypeFamily.CONSTRUCTED);
    }

    private static Object storedAs(DataType type, String constant) {
        if (type.is(DataTypeRoot.CHAR)) {
            return constant.replaceFirst(" +\\z", "");
        }
        boolean truthValue = type.is(DataTypeFamily.NUMERIC) && constant.matches("(?i)true|false");
        return truthValue ? Boolean.valueOf(constant) : constant;
    }

    private static @Nullable String constantOf(String text) {
        Matcher cast = CAST_LITERAL.matcher(text);
        Matcher introduced = INTRODUCED.matcher(text);
        if (cast.matches()) {
            return cast.group(1).replace("''", "'");
        } else if (EXPRESSION.matcher(text).matches()) {
            return null;
        } else if (introduced.matches()) {
            String value = unescape(introduced.group(3), introduced.group(2).charAt(0));
            if (value != null) {
                boolean ascii = value.chars().allMatch(c -> c < 0x80);
                boolean sameText =
                        UNICODE.matcher(introduced.group(1)).matches()
                                || (ascii
                                        && !introduced.group(1).matches("(?i)_(ucs2|utf\\d\\d.*)"));
                return sameText ? value : null;
            }
        }
        String inSingleQuotes = unescape(text, '\'');
        String inDoubleQuotes = unescape(text, '"');
        if (inSingleQuotes == null) {
            return inDoubleQuotes;
        }
        // Nothing tells 'a""b' from "a""b".
        return inDoubleQuotes != null && text.contains("\"\"") ? null : inSingleQuotes;
    }

    /** Undoes MySQL's escapes. Returns null if the text cannot have stood between such quotes. */
    private static @Nullable String unescape(String text, char quote) {
        StringBuilder value = new StringBuilder();
        int at = 0;
        while (at < text.length()) {
            char c = text.charAt(at++);
            if (c != quote && c != '\\') {
                value.append(c);
            } else if (at == text.length() || (c == quote && text.charAt(at) != quote)) {
                return null;
            } else {
                char escaped = text.charAt(at++);
                int control = "0bnrtZ".indexOf(escaped);
                if (escaped == '%' || escaped == '_') {
                    value.append('\\');
                }
                value.append(control < 0 ? escaped : "\0\b\n\r\t\032".charAt(control));
            }
        }
        return value.toString();
    }
}
