// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.pipeline.cli.InProcess;
import io.github.flinkdb2.pipeline.testing.Running;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Choosing and renaming MySQL's columns. */
class MySqlProjectionITCase extends MirrorTestBase {

    @Test
    void theJobVerifyAndRepairAllRespectIt() throws IOException {
        sql(
                "CREATE TABLE t (id INT PRIMARY KEY, ssn VARCHAR(9), name VARCHAR(2), n INT);"
                        + " INSERT INTO t VALUES (1, 'private', 'a', 7), (2, 'private', 'b', 8)");
        String transform =
                "transform:\n  - source-table: app.t\n    projection: id AS num, name AS title";
        Path file = pipeline("", EVOLVE + transform);
        try (Running job = pastSnapshot(NO_RESTARTS, stateDir(), file)) {
            sql(
                    "UPDATE t SET id = 3 WHERE id = 2; ALTER TABLE t ADD other INT, MODIFY name"
                        + " VARCHAR(20), DROP ssn; INSERT INTO t (id, name) VALUES (4, 'a longer"
                        + " one')");
            job.untilRows(db2, "SELECT * FROM APP.T", "1|a", "3|b", "4|a longer one");
            stopOnceVerified(job, file);
        }

        db2.execute(
                "UPDATE APP.T SET TITLE = 'wrong' WHERE NUM = 1",
                "INSERT INTO APP.T VALUES (9, 'extra')");
        assertThat(InProcess.db2Sync("verify", file).endsWith(3)).contains("TITLE");
        InProcess.db2Sync("repair", file).endsWith(0);
        assertVerified(file);

        try (Running job =
                InProcess.job(
                        NO_RESTARTS,
                        stateDir(),
                        pipeline("", EVOLVE + transform + ", n AS amount"))) {
            job.untilRows(
                    db2,
                    "SELECT NUM, TITLE, AMOUNT FROM APP.T",
                    "1|a|7",
                    "3|b|8",
                    "4|a longer one|null");
        }
    }

    @Test
    void checkNamesAColumnThatMySqlLacks() throws IOException {
        sql("CREATE TABLE t (id INT PRIMARY KEY, name INT)");
        Path file = pipeline("", "transform:\n  - source-table: app.t\n    projection: id, nmae");

        assertThat(InProcess.db2Sync("check", file).endsWith(3))
                .contains("projection names 'nmae' for app.t");
    }
}
