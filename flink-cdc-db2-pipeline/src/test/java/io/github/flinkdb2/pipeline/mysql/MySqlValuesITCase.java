// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.pipeline.cli.InProcess;
import io.github.flinkdb2.pipeline.testing.Db2Rows;
import io.github.flinkdb2.pipeline.testing.Running;
import io.github.flinkdb2.pipeline.testing.Shop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Every kind of value, through the snapshot and through the binlog. */
class MySqlValuesITCase extends MySqlTestBase {

    private record Case(
            String column, String type, String literal, String db2Type, String expected) {}

    private static List<Case> cases() throws IOException {
        List<Case> cases = new ArrayList<>();
        for (String line : Files.readAllLines(Path.of("src/test/resources/mysql-values.txt"))) {
            if (!line.startsWith("#")) {
                String[] parts = line.split(" \\| ");
                cases.add(new Case("c" + cases.size(), parts[0], parts[1], parts[2], parts[3]));
            }
        }
        return cases;
    }

    private static String join(List<Case> cases, Function<Case, String> part) {
        return cases.stream().map(part).collect(Collectors.joining(", "));
    }

    @Test
    void theShopScriptsEndInTheExpectedRows() throws IOException {
        mysql.execute(Shop.read("1-before.sql"));
        Path file =
                file(
                        mysql.source("shop.\\.*")
                                + "  server-time-zone: Asia/Shanghai\n"
                                + Db2Rows.sink(db2.url())
                                + "pipeline:\n  parallelism: 4\n");

        try (Running job = pastSnapshot(file)) {
            mysql.execute(Shop.read("2-after.sql"));
            job.until(() -> Shop.assertEndState(db2));
            assertThat(job.stop()).doesNotContain("Warning", "Restarting");
        }

        assertThat(db2.inDoubt()).isEmpty();
        assertVerified(file);
    }

    @Test
    void everyTypeArrivesTheSameFromSnapshotAndBinlog() throws IOException {
        List<Case> cases = cases();
        String create =
                "CREATE TABLE %s (id INT PRIMARY KEY, "
                        + join(cases, each -> each.column + " " + each.type)
                        + ");";
        String insert =
                "INSERT INTO %s (id, "
                        + join(cases, Case::column)
                        + ") VALUES (1, "
                        + join(cases, Case::literal)
                        + ");";
        sql(
                create.formatted("snapshot")
                        + insert.formatted("snapshot")
                        + create.formatted("old_shape"));
        Path file = pipeline("", "");

        // Without chaining, events pass through their serializer.
        try (Running job = pastSnapshot("-Dpipeline.operator-chaining.enabled=false", file)) {
            sql(
                    insert.formatted("old_shape")
                            + create.formatted("new_shape")
                            + insert.formatted("new_shape"));
            job.untilRows(db2, "SELECT ID FROM APP.NEW_SHAPE", "1");
            assertThat(job.stop())
                    .contains(
                            "drops the fraction of a second", "has 65 digits", "holds zero dates");
        }

        for (String table : List.of("SNAPSHOT", "OLD_SHAPE", "NEW_SHAPE")) {
            List<Object> row = db2.query("SELECT * FROM APP." + table).get(0);
            List<String> types =
                    rows(
                            "SELECT TYPENAME FROM SYSCAT.COLUMNS WHERE TABNAME = '"
                                    + table
                                    + "' ORDER BY COLNO");
            assertThat(
                            IntStream.range(0, cases.size())
                                    .mapToObj(
                                            i ->
                                                    cases.get(i).type
                                                            + ": "
                                                            + types.get(i + 1)
                                                            + " "
                                                            + Db2Rows.text(row.get(i + 1))))
                    .as(table)
                    .containsExactlyElementsOf(
                            cases.stream()
                                    .map(
                                            each ->
                                                    each.type
                                                            + ": "
                                                            + each.db2Type
                                                            + " "
                                                            + each.expected)
                                    .toList());
        }
        assertVerified(file);
    }

    @Test
    void largeValuesOddKeysAndADatabasesOwnCharsetSurviveUpdates() throws IOException {
        sql(
                """
                ALTER DATABASE app CHARACTER SET latin1;
                CREATE TABLE `a``b c` (id BIGINT UNSIGNED PRIMARY KEY, n INT, j JSON, b LONGBLOB);
                INSERT INTO `a``b c` VALUES (18446744073709551615, 1, JSON_OBJECT('k', JSON_ARRAY(REPEAT('x', 100000))), REPEAT('b', 2000000));
                CREATE TABLE binary_key (id BINARY(16) PRIMARY KEY, n INT);
                CREATE TABLE text_key (id VARCHAR(9) PRIMARY KEY, n INT);
                CREATE TABLE time_key (id DATETIME PRIMARY KEY, n INT);
                INSERT INTO binary_key VALUES (x'01', 1), (x'7f', 1), (x'80', 1), (x'ff', 1), (x'ff01', 1);
                INSERT INTO text_key VALUES ('a', 1), ('B', 1), ('c', 1), ('D', 1), ('é', 1);
                INSERT INTO time_key SELECT '2024-03-10 01:30:00' + INTERVAL 20 * ROW_NUMBER() OVER () MINUTE, 1 FROM text_key;
                """);
        Path file = pipeline("  scan.incremental.snapshot.chunk.size: 2\n", "");

        try (Running job = pastSnapshot(file)) {
            sql(
                    """
                    UPDATE `a``b c` SET n = 2; UPDATE binary_key SET n = 2 LIMIT 2; UPDATE text_key SET id = UPPER(id);
                    CREATE TABLE later (id INT PRIMARY KEY, t VARCHAR(9));
                    INSERT INTO later VALUES (1, CONCAT('Zürich', _latin1 x'81'));
                    """);
            job.untilRows(db2, "SELECT T FROM APP.LATER", "Zürich\u0081");
            stopOnceVerified(job, file);
        }

        assertThat(rows("SELECT ID, N, J FROM APP.\"A`B C\""))
                .containsExactly(
                        "18446744073709551615|2|{\"k\": [\"" + "x".repeat(100_000) + "\"]}");
        assertThat(rows("SELECT ID FROM APP.TEXT_KEY"))
                .containsExactlyInAnyOrder("A", "B", "C", "D", "É");
    }

    @Test
    void theEndOfTheDayIsCopiedAndToldFromItsStart() throws IOException {
        sql(
                "CREATE TABLE t (id INT PRIMARY KEY, ends TIME); INSERT INTO t VALUES (1,"
                        + " '24:00:00'), (2, '00:00:00')");
        String once = "  scan.startup.mode: snapshot\n";

        assertThat(InProcess.job(pipeline(once, "")).endsWith(0)).contains("24:00:00");
        assertThat(rows("SELECT ENDS FROM APP.T ORDER BY ID")).containsExactly("24:00:00", "00:00");
        InProcess.db2Sync("verify", pipeline(once, "")).endsWith(0);

        db2.execute("UPDATE APP.T SET ENDS = '00:00:00'");
        assertThat(InProcess.db2Sync("verify", pipeline(once, "")).endsWith(3))
                .contains("ID=1 in ENDS");
    }

    @Test
    void whatDb2CannotHoldIsABadRowUnlessItsColumnIsMadeText() throws IOException {
        String wide = "9".repeat(35) + "." + "1".repeat(30);
        sql(
                "CREATE TABLE t (id INT PRIMARY KEY, span TIME(1), wide DECIMAL(65,30)); INSERT"
                        + " INTO t VALUES (1, '838:00:01.5', "
                        + wide
                        + ")");
        String once = "  scan.startup.mode: snapshot\n";
        assertThat(InProcess.job(pipeline(once, "")).endsWith(1)).contains("SPAN", "838:00:01.5");
        db2.execute("DROP TABLE APP.T");
        String asText =
                "  sink.column-types.span: VARCHAR(17)\n  sink.column-types.wide: VARCHAR(67)\n";

        assertThat(InProcess.db2Sync("check", pipeline(once, "")).endsWith(0))
                .contains("sink.column-types.span", "sink.column-types.wide");
        assertThat(InProcess.db2Sync("check", pipeline(once, asText)).endsWith(0))
                .doesNotContain("sink.column-types");
        assertThat(InProcess.job(pipeline(once, asText)).endsWith(0))
                .doesNotContain("sink.column-types");
        assertThat(rows("SELECT * FROM APP.T")).containsExactly("1|838:00:01.5|" + wide);

        sql("INSERT INTO t VALUES (2, '-01:00:00', 0)");
        try (Running job = pastSnapshot(pipeline("", asText))) {
            sql("INSERT INTO t VALUES (3, '-00:00:01.5', 0)");
            job.untilRows(db2, "SELECT SPAN FROM APP.T", "838:00:01.5", "-01:00:00", "-00:00:01.5");
        }

        db2.execute("DROP TABLE APP.T");
        sql("DELETE FROM t WHERE id <> 2");
        Path skipping = pipeline("", "  sink.bad-rows: skip\n");
        try (Running job = pastSnapshot(skipping)) {
            assertThat(InProcess.db2Sync("verify", skipping).endsWith(3))
                    .contains("APP.T missing: ID=2");
            sql("UPDATE t SET span = '01:00:00' WHERE id = 2");
            job.untilRows(db2, "SELECT SPAN FROM APP.T WHERE ID = 2", "01:00");
        }
    }
}
