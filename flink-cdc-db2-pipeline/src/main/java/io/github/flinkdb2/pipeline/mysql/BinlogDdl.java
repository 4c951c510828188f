// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import java.util.Locale;
import java.util.regex.Pattern;

/** Classifies a DDL statement from the binlog, for effects that Debezium's table model omits. */
final class BinlogDdl {
    private static final int SHOWN_LENGTH = 200;
    private static final Pattern QUOTED_OR_COMMENT =
            Pattern.compile(
                    "`[^`]*+`|'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|/\\*.*?\\*/",
                    Pattern.DOTALL);

    private final String text;
    private final String words;

    BinlogDdl(String text) {
        this.text = text;
        this.words =
                QUOTED_OR_COMMENT
                        .matcher(text)
                        .replaceAll(" ? ")
                        .replaceAll("\\s+", " ")
                        .toUpperCase(Locale.ROOT)
                        .replaceFirst("^[ ?]+", "");
    }

    String text() {
        return text;
    }

    boolean createsTable() {
        return words.startsWith("CREATE TABLE");
    }

    boolean truncates() {
        return words.startsWith("TRUNCATE");
    }

    boolean dropsTable() {
        return words.startsWith("DROP TABLE");
    }

    boolean renamesTable() {
        return words.matches("(RENAME |ALTER .*\\bRENAME (?!(COLUMN|INDEX|KEY)\\b)).*");
    }

    boolean movesPartitions() {
        return words.matches("ALTER .*\\b(DROP|TRUNCATE|EXCHANGE) PARTITION\\b.*");
    }

    /** Whether the statement added a column whose value MySQL computed for each existing row. */
    boolean fillsRows() {
        return words.matches(
                "ALTER .*?\\bADD\\b.*(\\b(AS|DEFAULT) ?\\(|\\bAUTO_INCREMENT\\b|\\bDEFAULT"
                        + " (CURRENT_TIMESTAMP|NOW)\\b).*");
    }

    @Override
    public String toString() {
        String line = text.replaceAll("\\s+", " ");
        return line.length() <= SHOWN_LENGTH ? line : line.substring(0, SHOWN_LENGTH) + "...";
    }
}
