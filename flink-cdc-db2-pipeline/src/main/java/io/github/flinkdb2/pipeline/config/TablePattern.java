// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.config;

import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.internal.config.TableMatcher;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.flink.annotation.Internal;

/**
 * A comma-separated list of patterns for source tables, in Flink CDC's notation: a dot separates
 * database and table, and {@code \.} is any character. The rest is a Java regular expression. No
 * name has repeated separators, so {@code .*} and {@code .+} keep their usual meaning.
 */
@Internal
public final class TablePattern implements Serializable {
    private static final long serialVersionUID = 1L;

    private final List<String> regexes;
    private final TableMatcher anyCase;

    private TablePattern(List<String> regexes) {
        this.regexes = List.copyOf(regexes);
        this.anyCase = new TableMatcher(regex(), Pattern.CASE_INSENSITIVE);
    }

    public static TablePattern parse(String list) {
        List<String> regexes = new ArrayList<>();
        // A comma inside braces belongs to a repetition such as {1,3}.
        for (String item : list.split(",(?!\\d*})")) {
            if (!item.isBlank()) {
                regexes.add(toRegex(item.trim()));
            }
        }
        checkArgument(
                !regexes.isEmpty(), "Name at least one table, as in shop.orders or shop.\\.*");
        return new TablePattern(regexes);
    }

    private static String toRegex(String pattern) {
        StringBuilder regex = new StringBuilder();
        boolean separated = false;
        for (int i = 0; i < pattern.length(); i++) {
            char current = pattern.charAt(i);
            char next = i + 1 < pattern.length() ? pattern.charAt(i + 1) : ' ';
            if (current == '\\') {
                regex.append(next == '.' ? "" : "\\").append(next);
                i++;
            } else if (current != '.') {
                regex.append(current);
            } else if (next != '*' && next != '+') {
                regex.append("\\.");
                separated = true;
            } else {
                boolean wholeDatabase = !separated && i > 0 && i + 2 == pattern.length();
                regex.append(wholeDatabase ? "\\.." : ".");
            }
        }
        try {
            return Pattern.compile(regex.toString()).pattern();
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(
                    "'" + pattern + "' is not a pattern: " + e.getDescription() + ".", e);
        }
    }

    /** A Java regular expression for each item of the list, to match {@code database.table}. */
    public List<String> regexes() {
        return regexes;
    }

    /** One regular expression for the whole list. */
    public String regex() {
        return String.join("|", regexes);
    }

    /** Matches case-sensitively, for routes and keys, as Flink CDC's routes do. */
    public boolean matches(TableId table) {
        return regexes.stream().anyMatch(regex -> new TableMatcher(regex).matches(table));
    }

    /** Matches in any letter case, for selecting tables, as Flink CDC does. */
    public boolean matchesInAnyCase(String table) {
        return anyCase.matches(TableId.of(table));
    }
}
