// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.golden;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Breaks long statements into lines. A break and its indentation stand for exactly one space. */
final class SqlLines {

    private static final int WIDTH = 100;
    private static final String INDENT = "\n    ";

    private static final Pattern CLAUSE =
            Pattern.compile(
                    "(?<!DELETE|DISTINCT|CASE) (?=(FROM|JOIN|WHERE|ORDER BY|USING|AS S|ON|WHEN|THEN"
                            + " (UPDATE|INSERT)|VALUES) )");
    private static final Pattern LIST_ITEM = Pattern.compile("(?<=,) | (?=(AND|OR) )");
    private static final Pattern TABLE_ELEMENT =
            Pattern.compile("(?<=,) (?=\"[^\"]+\" |PRIMARY KEY)");

    private SqlLines() {}

    static String join(String lines) {
        return lines.replaceAll("\n *", " ");
    }

    static String split(String sql) {
        if (sql.length() < WIDTH) {
            return sql;
        } else if (sql.startsWith("CREATE TABLE")) {
            return String.join(INDENT, TABLE_ELEMENT.split(sql));
        }
        return String.join("\n", CLAUSE.splitAsStream(sql).map(SqlLines::fill).toList());
    }

    private static String fill(String clause) {
        List<String> lines = new ArrayList<>();
        for (String item : LIST_ITEM.split(clause)) {
            int last = lines.size() - 1;
            if (last >= 0 && lines.get(last).length() + INDENT.length() + item.length() < WIDTH) {
                lines.set(last, lines.get(last) + " " + item);
            } else {
                lines.add(item);
            }
        }
        return String.join(INDENT, lines);
    }
}
