// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import static io.github.flinkdb2.pipeline.cli.InProcess.db2Sync;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.flinkdb2.pipeline.testing.Running;
import io.github.flinkdb2.testkit.Call;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The {@code status} command, and the metrics that say the same. */
class MySqlStatusITCase extends MirrorTestBase {
    private static final String REPORTER =
            "-Dmetrics.reporter.values.factory.class=" + MetricValues.class.getName();

    @Test
    void showsEachTablesStateFromBeforeTheStartUntilAfterTheStop() throws IOException {
        sql(
                """
                CREATE TABLE fine (id INT PRIMARY KEY); CREATE TABLE dropped LIKE fine; CREATE TABLE moved LIKE fine;
                INSERT INTO fine VALUES (1); CREATE TABLE keyless (n INT);
                """);
        Path file = pipeline("", "");
        assertThat(db2Sync("status", file).endsWith(3)).contains("No job has synced");

        try (Running job = pastSnapshot(NO_RESTARTS, REPORTER, file)) {
            sql(
                    "INSERT INTO keyless VALUES (1), (2), (3); DROP TABLE dropped; RENAME TABLE"
                            + " moved TO arrived");
            untilState(job, file, "app.dropped", "dropped");
            untilState(job, file, "app.arrived", "in step");
            untilState(job, file, "app.fine", "in step");
            assertKeylessTableNeedsAttention(file);
            assertThat(MetricValues.now())
                    .containsEntry("numDroppedTables", "1")
                    .containsEntry("numRenamedTables", "1")
                    .containsEntry("numKeylessChangesSkipped", "3")
                    .containsEntry("numTablesCopying", "0")
                    .containsEntry("numTablesSuspended", "1")
                    .containsEntry("numTablesNeedingAttention", "1")
                    .containsEntry("sourceTable.app_fine.state", "in step")
                    .containsEntry("sourceTable.app_keyless.state", "suspended")
                    .containsEntry("sourceTable.app_keyless.needsAttention", "1");

            sql("ALTER TABLE keyless ADD PRIMARY KEY (n)");
            job.untilRows(db2, "SELECT * FROM APP.KEYLESS", "1", "2", "3");
            db2.execute("DELETE FROM APP.FINE");
            db2Sync("repair", file, "--table", "app.fine").endsWith(0);
            untilState(job, file, "app.fine", "in step");
            assertThat(db2Sync("status", file).endsWith(0))
                    .containsPattern(
                            "app.fine +in step +\\d+ s +\\S+Z, 1 written, 0 deleted +db2-sync"
                                    + " repair");
            assertThat(statusOf(file, "app.fine").at("/lastRepair/rowsWritten").asInt()).isOne();
            assertThat(MetricValues.now())
                    .containsEntry("numTablesSuspended", "0")
                    .containsEntry("numTablesNeedingAttention", "0")
                    .containsEntry("numRowsWrittenByRepairs", "1");
            job.stop();
        }

        assertThat(db2Sync("status", file).endsWith(0)).contains("The job is stopped.");
    }

    @Test
    void aJobThatDb2HoldsBackIsRunningAndItsLagGrows() throws IOException {
        sql("CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(8000))");
        Path file = pipeline("", "");
        CompletableFuture<Void> goOn = new CompletableFuture<>();
        try (Running job = pastSnapshot(NO_RESTARTS, "-Dparallelism.default=2", file)) {
            db2.faults().before(Call.WRITE).matching("INTO \"APP\".\"T\"").times(2).run(goOn::join);
            try {
                sql(
                        "INSERT INTO t WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1"
                            + " FROM n WHERE i < 70) SELECT a.i * 100 + b.i, REPEAT('x', 8000) FROM"
                            + " n a, n b");

                job.until(
                        () -> {
                            JsonNode status = json(db2Sync("status", file, "--json").endsWith(0));
                            assertThat(status.path("running").asBoolean()).isTrue();
                            assertThat(entryOf(status, "app.t").path("lagMillis").asLong())
                                    .isGreaterThan(6000);
                        });
            } finally {
                goOn.complete(null);
            }
        }
    }

    private static void assertKeylessTableNeedsAttention(Path file) throws IOException {
        assertThat(db2Sync("status", file).endsWith(3))
                .containsPattern("TABLE +STATE +LAG +LAST REPAIR +REASON")
                .containsPattern("app.fine +in step +\\d+ s +-")
                .containsPattern("app.keyless +suspended .* has no primary key")
                .contains("The job is running. 1 table needs attention.");

        JsonNode status = json(db2Sync("status", file, "--json").endsWith(3));
        assertThat(status.path("running").asBoolean()).isTrue();
        assertThat(entryOf(status, "app.fine").path("target").asText()).isEqualTo("APP.FINE");
        assertThat(entryOf(status, "app.fine").path("lagMillis").isIntegralNumber()).isTrue();
        assertThat(entryOf(status, "app.fine").path("needsAttention").asBoolean(true)).isFalse();
        assertThat(entryOf(status, "app.keyless").path("needsAttention").asBoolean()).isTrue();
        assertThat(entryOf(status, "app.keyless").path("reason").asText())
                .contains("no primary key");
    }

    @Test
    void aDeadLetterStillNeedsAttentionAfterDdl() throws IOException {
        sql(
                """
                CREATE TABLE t (id INT PRIMARY KEY, v TIME NOT NULL); INSERT INTO t VALUES (1, '100:00:00');
                CREATE TABLE rebuilt LIKE t; INSERT INTO rebuilt SELECT * FROM t;
                """);
        Path file = pipeline("", "  sink.bad-rows: dead-letter\n" + EVOLVE);

        try (Running job = pastSnapshot(NO_RESTARTS, file)) {
            sql(
                    """
                    RENAME TABLE t TO renamed; ALTER TABLE rebuilt DROP PRIMARY KEY, ADD PRIMARY KEY (id, v);
                    INSERT INTO renamed VALUES (2, '01:00:00'); INSERT INTO rebuilt VALUES (2, '01:00:00');
                    """);
            job.untilRows(
                    db2,
                    "SELECT ID FROM APP.RENAMED UNION ALL SELECT ID FROM APP.REBUILT",
                    "2",
                    "2");

            job.until(
                    () -> {
                        JsonNode status = json(db2Sync("status", file, "--json").endsWith(3));
                        assertThat(entryOf(status, "app.rebuilt").hasNonNull("lastRepair"))
                                .isTrue();
                        assertThat(status.findValuesAsText("state")).containsOnly("in step");
                        assertThat(status.findValuesAsText("needsAttention"))
                                .containsExactly("true", "true");
                        assertThat(entryOf(status, "app.renamed").path("reason").asText())
                                .contains("dead letter");
                    });
        }
    }

    @Test
    void theStatusTableCanHaveAnotherName() throws IOException {
        sql("CREATE TABLE t (id INT PRIMARY KEY)");
        Path file = pipeline("", "pipeline:\n  status-table: ops.states\n");

        try (Running job = pastSnapshot(NO_RESTARTS, file)) {
            untilState(job, file, "app.t", "in step");
        }

        assertThat(rows("SELECT SOURCE_TABLE FROM OPS.STATES")).contains("app.t");
        assertThat(rows("SELECT TABNAME FROM SYSCAT.TABLES"))
                .contains("STATES")
                .doesNotContain("FLINK_DB2_SYNC_STATUS");
    }

    @Test
    void aJobThatHasFailedNeedsAttention() throws IOException {
        sql("CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9))");
        db2.execute("CREATE TABLE APP.T (ID INT NOT NULL PRIMARY KEY, V VARCHAR(3))");
        Path file = pipeline("", "");

        try (Running job = pastSnapshot(file)) {
            untilState(job, file, "app.t", "in step");
            sql("INSERT INTO t VALUES (1, 'too long')");
            job.endsWith(1);
        }

        assertThat(db2Sync("status", file).endsWith(3)).contains("The job has failed");
    }
}
