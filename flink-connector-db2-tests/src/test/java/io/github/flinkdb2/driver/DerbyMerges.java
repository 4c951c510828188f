// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.support.JccDatabase;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Derby has no MERGE. So the MERGE's values go into a table of their own, whose triggers update or
 * insert the row. The driver still prepares, binds and batches the sink's own statement.
 */
final class DerbyMerges {

    private static final Pattern MERGE =
            Pattern.compile(
                    "MERGE INTO (?<table>\\S+) AS T USING \\(VALUES \\((?<casts>.*?)\\)\\) AS S"
                        + " \\((?<columns>.*?)\\) ON (?<on>.*?)(?: WHEN MATCHED THEN UPDATE SET"
                        + " (?<set>.*?))? WHEN NOT MATCHED THEN INSERT (?<into>\\(.*?\\)) VALUES"
                        + " \\((?<values>.*)\\)");

    private final JccDatabase derby;
    private final Map<String, String> sourceTables = new HashMap<>();

    DerbyMerges(JccDatabase derby) {
        this.derby = derby;
    }

    String translate(String sql) {
        Matcher merge = MERGE.matcher(sql);
        return merge.matches()
                ? "INSERT INTO " + sourceTable(merge) + " VALUES (" + merge.group("casts") + ")"
                : sql;
    }

    synchronized void dropAll() {
        sourceTables.values().forEach(table -> derby.execute("DROP TABLE " + table));
    }

    private synchronized String sourceTable(Matcher merge) {
        String name = "DB2CAT.MERGE_" + sourceTables.size();
        return sourceTables.computeIfAbsent(merge.group(), sql -> create(name, merge));
    }

    private String create(String name, Matcher merge) {
        String[] columns = merge.group("columns").split(", ");
        String[] casts = merge.group("casts").split(", ");
        derby.execute(
                IntStream.range(0, columns.length)
                        .mapToObj(
                                i ->
                                        columns[i]
                                                + casts[i].replaceFirst(
                                                        "CAST\\(.* AS(.*)\\)", "$1"))
                        .collect(Collectors.joining(", ", "CREATE TABLE " + name + " (", ")")));
        String forEachRow = " AFTER INSERT ON " + name + " REFERENCING NEW AS S FOR EACH ROW ";
        String target = merge.group("table");
        if (merge.group("set") != null) {
            derby.execute(
                    "CREATE TRIGGER "
                            + name
                            + "_UPDATE"
                            + forEachRow
                            + "UPDATE "
                            + target
                            + " T SET "
                            + merge.group("set")
                            + " WHERE "
                            + merge.group("on"));
        }
        derby.execute(
                "CREATE TRIGGER "
                        + name
                        + "_INSERT"
                        + forEachRow
                        + "INSERT INTO "
                        + target
                        + " "
                        + merge.group("into")
                        + " SELECT "
                        + merge.group("values")
                        + " FROM SYSIBM.SYSDUMMY1 WHERE NOT EXISTS (SELECT 1 FROM "
                        + target
                        + " T WHERE "
                        + merge.group("on")
                        + ")");
        // Derby compiles triggers when they first fire, under catalog locks that a branch would
        // keep.
        assertThatThrownBy(
                        () ->
                                derby.execute(
                                        "INSERT INTO "
                                                + name
                                                + " ("
                                                + columns[0]
                                                + ") VALUES (NULL)"))
                .hasMessageContaining("SQLCODE=-407");
        return name;
    }
}
