// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rows of text, printed in aligned columns. */
final class TextTable {
    private final List<List<String>> rows = new ArrayList<>();

    void add(List<?> cells) {
        rows.add(cells.stream().map(String::valueOf).collect(Collectors.toList()));
    }

    /** Truncates the text to this many characters, and replaces control characters by blanks. */
    static String shorten(String text, int characters) {
        boolean fits = text.codePointCount(0, text.length()) <= characters;
        return (fits ? text : text.substring(0, text.offsetByCodePoints(0, characters - 3)) + "...")
                .replaceAll("\\p{Cc}", " ");
    }

    Stream<String> lines() {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        for (List<String> row : rows) {
            for (int i = 0; i < row.size(); i++) {
                widths[i] = Math.max(widths[i], width(row.get(i)));
            }
        }
        return rows.stream().map(row -> align(row, widths));
    }

    private static String align(List<String> row, int[] widths) {
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < row.size(); i++) {
            line.append(row.get(i)).append(" ".repeat(widths[i] - width(row.get(i)) + 2));
        }
        return line.toString().stripTrailing();
    }

    /** Terminals give two cells to ideographs and emoji. */
    private static int width(String text) {
        return text.codePoints()
                .map(c -> Character.isIdeographic(c) || !Character.isBmpCodePoint(c) ? 2 : 1)
                .sum();
    }
}
