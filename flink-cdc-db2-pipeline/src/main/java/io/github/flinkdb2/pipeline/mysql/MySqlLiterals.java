// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Removes the escapes that Debezium leaves in the string literals of DDL. */
final class MySqlLiterals {
    private static final Pattern ESCAPE = Pattern.compile("''|\\\\(.)", Pattern.DOTALL);
    private static final Map<String, String> CONTROLS =
            Map.of(
                    "0", "\0", "b", "\b", "n", "\n", "r", "\r", "t", "\t", "Z", "\032", "%", "\\%",
                    "_", "\\_");

    static String unescape(String literal) {
        return ESCAPE.matcher(literal).replaceAll(found -> replacement(found.group(1)));
    }

    private static String replacement(@Nullable String code) {
        return code == null ? "'" : Matcher.quoteReplacement(CONTROLS.getOrDefault(code, code));
    }

    /** Unquotes a value of an ENUM or SET, and removes its trailing blanks as MySQL does. */
    static String option(String quoted) {
        return unescape(quoted.substring(1, quoted.length() - 1)).replaceFirst(" +$", "");
    }

    private MySqlLiterals() {}
}
