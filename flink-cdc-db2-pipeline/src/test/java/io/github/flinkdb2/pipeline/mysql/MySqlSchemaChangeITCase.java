// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.pipeline.testing.Running;
import io.github.flinkdb2.testkit.Call;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What each kind of DDL in MySQL leads to. */
class MySqlSchemaChangeITCase extends MySqlTestBase {
    private static final String TABLE =
            "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(3)); INSERT INTO t VALUES (1, 'a');";

    @Test
    void followsWhatAddsOrWidens() throws IOException {
        sql(TABLE + "CREATE TABLE stays_empty (id INT PRIMARY KEY, n INT NOT NULL)");
        Path file = pipeline("", "pipeline:\n  parallelism: 2\n");

        try (Running job = pastSnapshot(file)) {
            sql(
                    """
                    ALTER TABLE t ADD five INT NOT NULL DEFAULT 5 FIRST, ADD zero INT NOT NULL, ADD quote VARCHAR(9) DEFAULT 'it''s',
                      ADD never DATE NOT NULL DEFAULT '0000-00-00', ADD epoch DATETIME DEFAULT '1970-01-01 00:00:00',
                      ADD noon TIMESTAMP NULL DEFAULT '2024-01-01 12:00:00', ADD flags BIT(4) DEFAULT b'101', ADD kind ENUM('x', 'y') NOT NULL;
                    ALTER TABLE t MODIFY v VARCHAR(30), MODIFY zero BIGINT NULL;
                    INSERT INTO t (id, v, zero) VALUES (2, 'longer than before', 1 << 40), (3, 'c', NULL);
                    CREATE TABLE created_empty (id INT PRIMARY KEY, at DATETIME(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3));
                    CREATE TABLE selected (PRIMARY KEY (id)) AS SELECT id, v FROM t;
                    CREATE TABLE copy LIKE t; INSERT INTO copy SELECT * FROM t;
                    """);
            job.untilRows(db2, "SELECT ID FROM APP.COPY", "1", "2", "3");
            stopOnceVerified(job, file);
        }

        assertThat(rows("SELECT * FROM APP.T WHERE ID = 1"))
                .containsExactly("1|a|5|0|it's|0001-01-01|1970-01-01T00:00|2024-01-01T04:00|5|x");
        assertThat(rows("SELECT NULLS FROM SYSCAT.COLUMNS WHERE TABNAME = 'STAYS_EMPTY'"))
                .containsExactly("N", "N");
        assertThat(
                        rows("SELECT DEFAULT FROM SYSCAT.COLUMNS WHERE TABNAME = 'CREATED_EMPTY'"
                                        + " AND COLNAME = 'AT'")
                                .get(0))
                .contains("TIMESTAMP");
    }

    @Test
    void lenientDestroysNothingAndWarnsOfEach() throws IOException {
        sql(
                TABLE
                        + "CREATE TABLE gone LIKE t; INSERT INTO gone VALUES (1, 'a'); CREATE TABLE"
                        + " moved LIKE t; INSERT INTO moved VALUES (1, 'a');");

        try (Running job = pastSnapshot(pipeline("", ""))) {
            sql(
                    """
                    TRUNCATE t; ALTER TABLE t RENAME COLUMN v TO w; INSERT INTO t VALUES (2, 'b');
                    ALTER TABLE t DROP w, ADD twice INT AS (id * 2); INSERT INTO t (id) VALUES (3);
                    DROP TABLE gone; RENAME TABLE moved TO arrived; INSERT INTO arrived VALUES (2, 'b');
                    """);
            job.untilRows(db2, "SELECT * FROM APP.ARRIVED", "2|b");
            assertThat(job.stop())
                    .contains(
                            "truncat",
                            "DROP TABLE `app`.`gone`",
                            "RENAME TABLE moved TO arrived",
                            "values that this gave to existing rows");
        }

        assertThat(rows("SELECT * FROM APP.T ORDER BY ID"))
                .containsExactly("1|a|null|null", "2|null|b|null", "3|null|null|6");
        assertThat(rows("SELECT * FROM APP.GONE UNION ALL SELECT * FROM APP.MOVED"))
                .containsExactly("1|a", "1|a");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aTruncateIsAppliedInOrderOnRequest(int parallelism) throws IOException {
        sql(TABLE);

        try (Running job =
                pastSnapshot(
                        pipeline(
                                "",
                                "  sink.truncates: apply\npipeline:\n  parallelism: "
                                        + parallelism))) {
            sql("INSERT INTO t VALUES (2, 'b'); TRUNCATE TABLE t; INSERT INTO t VALUES (3, 'c')");
            job.untilRows(db2, "SELECT ID FROM APP.T", "3");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ALTER TABLE t ADD n INT", "DROP TABLE t", "TRUNCATE t"})
    void exceptionStopsTheJob(String ddl) throws IOException {
        sql(TABLE);

        try (Running job =
                pastSnapshot(pipeline("", "pipeline:\n  schema.change.behavior: exception\n"))) {
            job.untilRows(db2, "SELECT * FROM APP.T", "1|a");
            sql(ddl);
            assertThat(job.endsWith(1)).doesNotContain("Restarting");
        }

        assertThat(rows("SELECT * FROM APP.T")).containsExactly("1|a");
    }

    @Test
    void ddlThatThisJvmWouldGarbleStopsTheJob() throws IOException {
        Assumptions.assumeFalse(Charset.defaultCharset().equals(StandardCharsets.UTF_8));
        sql(TABLE);

        try (Running job = pastSnapshot(pipeline("", ""))) {
            sql("ALTER TABLE t ADD kind ENUM('新')");
            assertThat(job.endsWith(1)).contains("-Dfile.encoding=UTF-8");
        }
    }

    @Test
    void ignoreLeavesNewColumnsOut() throws IOException {
        sql(TABLE);
        Path file = pipeline("", "pipeline:\n  schema.change.behavior: ignore\n");

        try (Running job = pastSnapshot(file)) {
            sql("ALTER TABLE t ADD n INT AFTER id; INSERT INTO t VALUES (2, 7, 'b')");
            job.untilRows(db2, "SELECT * FROM APP.T", "1|a", "2|b");
        }

        assertVerified(file);
    }

    @Test
    void shardsMergeWithTheirOriginInTheKey() throws IOException {
        sql(
                "CREATE TABLE s_0 (id INT PRIMARY KEY); CREATE TABLE s_1 LIKE s_0; INSERT INTO s_0"
                        + " VALUES (1); INSERT INTO s_1 VALUES (1)");
        Path file =
                pipeline(
                        "",
                        """
                          sink.metadata.source-table-column: ORIGIN
                          sink.metadata.source-table-in-key: true
                        route:
                          - source-table: app.s_[0-9]+
                            sink-table: ODS.S
                        pipeline:
                          parallelism: 3
                        """);

        try (Running job = pastSnapshot(file)) {
            sql(
                    """
                    ALTER TABLE s_0 ADD c INT; INSERT INTO s_0 VALUES (2, 20); INSERT INTO s_1 VALUES (2);
                    ALTER TABLE s_1 ADD c INT; INSERT INTO s_1 VALUES (3, 31); DELETE FROM s_0 WHERE id = 1;
                    """);
            job.untilRows(
                    db2,
                    "SELECT ORIGIN, ID, C FROM ODS.S",
                    "app.s_0|2|20",
                    "app.s_1|1|null",
                    "app.s_1|2|null",
                    "app.s_1|3|31");
        }

        assertVerified(file);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTableThatIsSwappedInFromOutsideIsReadInItsNewShape(boolean gtids) throws IOException {
        mysql.useGtids(gtids);
        sql(
                TABLE
                        + "CREATE DATABASE other; CREATE TABLE other.ghost (n INT, id INT PRIMARY"
                        + " KEY, v VARCHAR(3)); INSERT INTO other.ghost VALUES (NULL, 1, 'a')");
        Path file = pipeline("", "");

        try (Running job = pastSnapshot(file)) {
            sql("RENAME TABLE t TO other.old, other.ghost TO t; INSERT INTO t VALUES (7, 2, 'b')");
            job.untilRows(db2, "SELECT ID, V, N FROM APP.T", "1|a|null", "2|b|7");
        }
    }

    @Test
    void tablesAreAlteredAndDroppedInTheMiddleOfTheirSnapshot() throws IOException {
        sql(
                """
                CREATE TABLE a (id INT PRIMARY KEY, old INT, v INT);
                INSERT INTO a WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60) SELECT i, -1, i FROM n;
                CREATE TABLE z LIKE a; INSERT INTO z SELECT * FROM a;
                """);
        Path file = pipeline("  scan.incremental.snapshot.chunk.size: 2\n", "");

        sql("CREATE TABLE last (id INT PRIMARY KEY)");
        CompletableFuture<Void> altered = new CompletableFuture<>();
        // Db2 gets its first table when the first of more than 60 chunks has been read.
        db2.faults()
                .before(Call.DDL)
                .matching("\"APP\"")
                .run(
                        () -> {
                            sql(
                                    """
                                    UPDATE a SET v = v + 100; ALTER TABLE a DROP old, ADD added INT NOT NULL FIRST;
                                    UPDATE a SET added = id WHERE id % 2 = 0; DELETE FROM a WHERE id % 5 = 0; DROP TABLE z;
                                    """);
                            altered.complete(null);
                        });
        try (Running job = pastSnapshot(file)) {
            job.until(() -> assertThat(altered).isDone());
            sql("INSERT INTO last VALUES (1)");
            job.untilRows(db2, "SELECT ID FROM APP.LAST", "1");
            stopOnceVerified(job, file);
        }

        assertThat(rows("SELECT COUNT(*), MIN(V) FROM APP.A")).containsExactly("48|101");
    }
}
