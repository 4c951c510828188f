// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import static io.github.flinkdb2.pipeline.cli.InProcess.db2Sync;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.pipeline.cli.InProcess;
import io.github.flinkdb2.pipeline.testing.Db2Rows;
import io.github.flinkdb2.pipeline.testing.MySqlProxy;
import io.github.flinkdb2.pipeline.testing.MySqlServer;
import io.github.flinkdb2.pipeline.testing.Running;
import io.github.flinkdb2.testkit.Call;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.transaction.xa.XAException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The {@code check} command, and the checks before each start. */
class MySqlCheckITCase extends MySqlTestBase {

    @BeforeEach
    void createTables() {
        sql("CREATE TABLE a (id INT PRIMARY KEY, name VARCHAR(10)); CREATE TABLE b LIKE a");
    }

    @Test
    void triesAllOfTheDdlAndPreparesTheRealStatements() throws IOException {
        db2.execute("CREATE TABLE APP.A (ID INTEGER NOT NULL PRIMARY KEY, NAME VARCHAR(40))");
        // The trial of the privileges names only ID, so only the MERGE can miss this column.
        db2.faults()
                .before(Call.WRITE)
                .matching("\"APP\".\"A\"")
                .run(() -> db2.execute("ALTER TABLE APP.A RENAME COLUMN NAME TO OTHER"));
        db2.faults().before(Call.DDL).matching("\"APP\".\"FLINK_DB2_CHECK").skip(1).fail(-1667);

        assertThat(
                        db2Sync("check", pipeline("", ""))
                                .endsWith(3)
                                .lines()
                                .filter(line -> line.startsWith("FAILED")))
                .satisfiesExactly(
                        line -> assertThat(line).contains("writing to APP.A", "NAME"),
                        line -> assertThat(line).contains("creating APP.B", "-1667"));

        db2Sync("check", pipeline("", "  sink.deletes: soft\n")).endsWith(0);
        assertThat(db2.statements())
                .anyMatch(sql -> sql.matches("UPDATE .*CHECK.* SET \"IS_DELETED\" = \\? WHERE .*"));

        Path own = pipeline("", "  sink.statement: INSERT INTO APP.OWN VALUES (?, ?)\n");
        assertThat(db2Sync("check", own).endsWith(3))
                .contains("FAILED  Db2 trial of sink.statement");
        db2.execute("CREATE TABLE APP.OWN (ID INTEGER, NAME VARCHAR(40))");
        db2Sync("check", own).endsWith(0);
    }

    @Test
    void showsRoutesAndDdlAndChangesNoTable() throws IOException {
        sql(
                "CREATE TABLE keyless (n INT); CREATE TABLE child (id INT PRIMARY KEY, FOREIGN KEY"
                        + " (id) REFERENCES a (id) ON DELETE CASCADE)");
        String once = "  scan.startup.mode: snapshot\n  tables.exclude: app.a, app.child\n";
        sql("INSERT INTO b VALUES (1, 'x')");
        InProcess.job(pipeline(once, "")).endsWith(0);
        sql("ALTER TABLE b ADD n INT");

        String output =
                db2Sync(
                                "check",
                                pipeline(
                                        "",
                                        "route:\n"
                                                + "  - source-table: app.a\n"
                                                + "    sink-table: ODS.PEOPLE\n"))
                        .endsWith(0);

        assertThat(output)
                .contains(
                        "app.a -> ODS.PEOPLE, key ID",
                        "CREATE TABLE \"ODS\".\"PEOPLE\"",
                        "VARCHAR(40 OCTETS)",
                        "ALTER TABLE \"APP\".\"B\" ADD")
                .contains(
                        "Db2 XA",
                        "4096",
                        "trial of creating ODS.PEOPLE",
                        "trial of writing to APP.B")
                .contains("warning app.keyless has no primary key")
                .doesNotContain("warning app.child");
        assertThat(rows("SELECT TABNAME FROM SYSCAT.TABLES WHERE TABSCHEMA IN ('APP', 'ODS')"))
                .containsExactly("B");
        assertThat(rows("SELECT * FROM APP.B")).containsExactly("1|x");
        assertThat(db2.inDoubt()).isEmpty();
    }

    @Test
    void givesOneLineForASharedWarningAndEndsWithItsFailures() throws IOException {
        for (int i = 10; i < 23; i++) {
            sql(
                    "CREATE TABLE keyless_%1$s (n INT); CREATE TABLE timed_%1$s (id INT PRIMARY KEY, at TIME(3))"
                            .formatted(i));
        }
        db2.faults().before(Call.DDL).matching("\"APP\"").fail(-552);

        List<String> lines = db2Sync("check", pipeline("", "")).endsWith(3).lines().toList();

        assertThat(lines)
                .filteredOn(line -> line.startsWith("warning"))
                .satisfiesExactly(
                        line ->
                                assertThat(line)
                                        .contains(
                                                "app.keyless_10 has no",
                                                "app.keyless_20 and 2 more"),
                        line ->
                                assertThat(line)
                                        .contains(
                                                "app.timed_10.at is TIME(3)",
                                                "app.timed_20.at and 2 more"));
        assertThat(lines.stream().dropWhile(line -> !line.startsWith("FAILED")))
                .satisfiesExactly(
                        line -> assertThat(line).contains("creating APP.A"),
                        line ->
                                assertThat(line)
                                        .isEqualTo("Fix what has FAILED, then check again."));
    }

    @Test
    void givesARemedyForEachProblemOfMySql() throws IOException {
        sql(
                "DROP USER IF EXISTS weak; CREATE USER weak IDENTIFIED BY '"
                        + MySqlServer.PASSWORD
                        + "'; GRANT SELECT ON app.a TO weak; GRANT INSERT ON app.b TO weak");
        Path file =
                file(
                        Files.readString(
                                        pipeline("  server-time-zone: UTC\n  server-id: 1-4\n", ""))
                                .replace("username: sync", "username: weak"));
        sql("SET GLOBAL binlog_row_image = MINIMAL");
        try {
            String[] remedies = {
                "SET PERSIST binlog_row_image = 'FULL'",
                "GRANT REPLICATION CLIENT ON *.* TO 'weak'@'%'",
                "GRANT REPLICATION SLAVE",
                "GRANT SELECT ON `app`.`b`",
                "MySQL is at UTC+08:00",
                "MySQL's own id 1"
            };
            assertThat(db2Sync("check", file).endsWith(3)).contains(remedies);
            assertThat(db2Sync(file).endsWith(1)).contains(remedies);
        } finally {
            sql("SET GLOBAL binlog_row_image = FULL");
        }
    }

    @Test
    void aLostConnectionIsNoMissingPrivilege() throws IOException {
        try (MySqlProxy proxy = new MySqlProxy(mysql)) {
            // A column of SHOW BINARY LOGS.
            MySqlProxy.Stall stall = proxy.stallAt("File_size");
            Path file =
                    file(
                            proxy.source("app.\\.*")
                                    + "  connect.timeout: 2s\n"
                                    + Db2Rows.sink(db2.url()));

            assertThat(db2Sync("check", file).endsWith(3))
                    .contains("Reading MySQL failed")
                    .doesNotContain("GRANT");
            assertThat(stall.happened()).isTrue();
        }
    }

    @Test
    void aChosenTypeThatAlsoLosesTheFractionIsStillWarnedOf() throws IOException {
        sql("CREATE TABLE t (id INT PRIMARY KEY, span TIME(3))");

        assertThat(db2Sync("check", pipeline("", "  sink.column-types.span: TIME\n")).endsWith(0))
                .contains("drops the fraction of a second");
    }

    @Test
    void aTableThatCannotBeRoutedIsReportedWithItsLosses() throws IOException {
        sql("CREATE TABLE t (id INT PRIMARY KEY, span TIME(3)); CREATE TABLE T LIKE t");
        Path file = pipeline("", "");

        assertThat(db2Sync("check", file).endsWith(3))
                .contains("would both be written", "drops the fraction", "Fix what has FAILED");
        assertThat(db2Sync("verify", file).endsWith(3))
                .contains("drops the fraction", "Source and Db2 differ.");
    }

    @Test
    void givesARemedyForEachProblemOfDb2() throws IOException {
        sql(
                "CREATE TABLE wide (id INT PRIMARY KEY"
                        + IntStream.range(0, 20)
                                .mapToObj(i -> ", c" + i + " VARCHAR(255)")
                                .collect(Collectors.joining())
                        + ")");
        db2.setExtendedRows(false);
        db2.faults().before(Call.DDL).matching("\"APP\"").fail(-552);
        db2.faults().before(Call.PREPARE).failXa(XAException.XAER_RMERR);

        List<String> failed =
                db2Sync("check", pipeline("", ""))
                        .endsWith(3)
                        .lines()
                        .filter(line -> line.startsWith("FAILED"))
                        .toList();

        assertThat(failed)
                .satisfiesExactly(
                        line -> assertThat(line).contains("XAER_RMERR"),
                        line -> assertThat(line).contains("creating APP.A", "-552"),
                        line -> assertThat(line).contains("creating APP.WIDE", "page"));
    }

    @Test
    void aWrongLoginOrPatternStopsAtOnce() throws IOException {
        String good = Files.readString(pipeline("", ""));

        assertThat(db2Sync(file(good.replace(MySqlServer.PASSWORD, "hunter2"))).endsWith(1))
                .contains("MySQL refused the login")
                .doesNotContain("hunter2")
                .hasLineCount(1);
        assertThat(db2Sync(file(good.replace("app.", "ap."))).endsWith(1))
                .contains("No table of MySQL matches");
    }

    @Test
    void theVerboseLogHoldsNoPassword() throws IOException {
        try (Running job =
                pastSnapshot("--verbose", pipeline("", "  username: me\n  password: hunter2\n"))) {
            assertThat(job.stop())
                    .contains(" INFO ")
                    .doesNotContain(MySqlServer.PASSWORD, "hunter2");
        }
    }
}
