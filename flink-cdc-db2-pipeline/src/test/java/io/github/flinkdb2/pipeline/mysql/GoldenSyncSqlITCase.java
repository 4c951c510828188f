// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import static io.github.flinkdb2.pipeline.cli.InProcess.db2Sync;

import io.github.flinkdb2.golden.GoldenSql;
import io.github.flinkdb2.pipeline.cli.InProcess;
import io.github.flinkdb2.pipeline.testing.Db2Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Runs each command of db2-sync, and compares its SQL with docs/sql. */
class GoldenSyncSqlITCase extends MySqlTestBase {

    @Test
    void everyCommand() throws IOException {
        sql("CREATE TABLE orders (id INT PRIMARY KEY, name VARCHAR(10))");
        db2Sync("check", pipeline("", "")).endsWith(0);
        db2.execute(
                "CREATE TABLE APP.ORDERS (SERIAL INTEGER GENERATED ALWAYS AS IDENTITY,"
                        + " ID INTEGER NOT NULL PRIMARY KEY, NAME VARCHAR(40), ORIGIN VARCHAR(40),"
                        + " IS_DELETED BOOLEAN)");
        db2Sync("check", pipeline("", "")).endsWith(0);
        db2Sync("transactions", pipeline("", "")).endsWith(0);
        assertVerified(pipeline("", ""));
        assertVerified(pipeline("", "  sink.deletes: soft\n"));
        assertVerified(pipeline("", "  sink.metadata.source-table-column: origin\n"));
        runToTheEnd();

        GoldenSql.assertFileLists(
                "db2-sync.sql",
                db2.statements().stream()
                        .map(
                                sql ->
                                        sql.replaceAll(
                                                "(FLINK_DB2_CHECK_)[0-9a-f]{1,8}\"",
                                                "$1xxxxxxxx\""))
                        .toList());
    }

    private void runToTheEnd() throws IOException {
        db2.execute(
                "CREATE TABLE APP.LINES (ID INTEGER NOT NULL, LINE INTEGER NOT NULL,"
                        + " PRIMARY KEY (ID, LINE))",
                "CREATE TABLE APP.EVENTS (A INT, B TIME, C INT, D INT, E INT, F INT, G INT, H INT,"
                        + " I INT)");
        Path events =
                Files.writeString(
                        folder.resolve("events"),
                        """
                        {"op":"c","source":{"db":"app","table":"lines"},"after":{"id":1,"line":1}}
                        {"op":"c","source":{"db":"app","table":"events"},"after":{"a":1}}
                        """);
        // Under exactly-once, the number of checkpoints would decide whether a marker is pruned.
        InProcess.job(
                        file(
                                "source:\n  type: debezium-json\n  path: "
                                        + events
                                        + "\n"
                                        + Db2Rows.sink(db2.url())
                                                .replace("exactly-once", "at-least-once")))
                .endsWith(0);
    }
}
