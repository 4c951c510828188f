// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.jdbc;

import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.RowValues;
import io.github.flinkdb2.internal.sql.Db2Type;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The characters that a column can hold. In a database that is not Unicode, Db2 replaces any other
 * character without an error.
 */
@Internal
public final class CodePage {
    /** Where Java has no charset of Db2's number. A graphic column has a number of its own. */
    private static final Map<Integer, String> CHARSETS =
            Map.ofEntries(
                    Map.entry(301, "cp943"),
                    Map.entry(878, "KOI8-R"),
                    Map.entry(941, "cp943"),
                    Map.entry(947, "cp950"),
                    Map.entry(952, "EUC-JP"),
                    Map.entry(954, "EUC-JP"),
                    Map.entry(971, "cp970"),
                    Map.entry(1168, "KOI8-U"),
                    Map.entry(1362, "MS949"),
                    Map.entry(1363, "MS949"),
                    Map.entry(1382, "cp1383"),
                    Map.entry(1385, "GBK"),
                    Map.entry(1386, "GBK"),
                    Map.entry(1392, "GB18030"));

    private final int number;

    /** Null for Unicode. */
    private final @Nullable Charset charset;

    public CodePage(Db2Type type) {
        number = type.codePage();
        charset = number == 0 ? null : charsetOf(number);
    }

    /** Of a code page that Java does not know, only ASCII is safe. */
    private static Charset charsetOf(int number) {
        String name = CHARSETS.getOrDefault(number, "cp" + number);
        return Charset.isSupported(name) ? Charset.forName(name) : StandardCharsets.US_ASCII;
    }

    String check(String text) {
        if (holds(text)) {
            return text;
        }
        int lacked =
                text.codePoints()
                        .filter(each -> !holds(Character.toString(each)))
                        .findFirst()
                        .orElse(0);
        throw new BadRowException(
                String.format(
                        "%s holds U+%04X, which is not known to be in the column's code page %s."
                                + " Clean the string, or use a Unicode database.",
                        RowValues.show(text), lacked, number));
    }

    /** Writes the characters that the column cannot hold as JSON escapes. */
    public String escape(String text) {
        if (holds(text)) {
            return text;
        }
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            String unit = text.substring(i, i + 1);
            escaped.append(holds(unit) ? unit : String.format("\\u%04x", (int) text.charAt(i)));
        }
        return escaped.toString();
    }

    /** Reads the text back, since a charset may encode a character as a similar one. */
    private boolean holds(String text) {
        return charset == null || new String(text.getBytes(charset), charset).equals(text);
    }
}
