// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import static io.github.flinkdb2.pipeline.cli.InProcess.db2Sync;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.pipeline.testing.ChildProcess;
import io.github.flinkdb2.pipeline.testing.Db2Rows;
import io.github.flinkdb2.pipeline.testing.Running;
import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.EmbeddedDb2;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerCheckCommandITCase {
    @AutoClose final EmbeddedDb2 db2 = EmbeddedDb2.inMemory();
    @TempDir Path folder;
    private Path file;

    @BeforeEach
    void writeFile() throws IOException {
        file =
                Files.writeString(
                        folder.resolve("job.yaml"),
                        "source:\n  type: debezium-json\n  path: missing\n"
                                + Db2Rows.sink(db2.url())
                                + "  username: alice\n"
                                + "  password: hunter2\n"
                                + "  table-name: REAL.ORDERS\n");
    }

    @Test
    void aUserWhoMayNotCreateASchemaGivesOne() {
        db2.execute("CREATE SCHEMA MINE", "CREATE TABLE MINE.KEPT (N INTEGER)");
        db2.faults().before(Call.DDL).matching(" SCHEMA ").times(9).fail(-552);

        assertThat(db2Sync("check", file, "--server").endsWith(3))
                .contains("FAILED", "-552", "give --schema");
        assertThat(
                        db2Sync("check", file, "--server", "--schema", "mine", "--time-limit", 170)
                                .endsWith(0))
                .contains("Scratch tables: MINE.FLINK_DB2_CHECK_", "0 failed, 0 unknown, 0 not run")
                .doesNotContain("hunter2", "alice", "ALICE", db2.url(), "Warning");
        assertThat(
                        Db2Rows.of(
                                db2,
                                "SELECT TABNAME FROM SYSCAT.TABLES WHERE TABSCHEMA NOT LIKE"
                                        + " 'SYS%'"))
                .containsExactly("KEPT");
    }

    @Test
    void aSignalStopsTheCheckAndLeavesNothing() throws IOException {
        Path data = folder.resolve("data");
        Files.writeString(
                file, Files.readString(file).replace(db2.url(), "jdbc:db2-embedded:" + data));
        try (Running check =
                ChildProcess.db2Sync(folder, "check", file, "--server", "--time-limit", 170)) {
            check.untilOutputHas("ok      Rows");
            assertThat(check.stopWith(3)).contains("Interrupted after", "Nothing is left in Db2.");
        }
        try (EmbeddedDb2 after = EmbeddedDb2.at(data)) {
            assertThat(after.query("SELECT 1 FROM SYSCAT.TABLES WHERE TABSCHEMA NOT LIKE 'SYS%'"))
                    .isEmpty();
        }
    }

    @Test
    void aRefusedLoginAndBadFlagsAreExplained() {
        db2.faults().before(Call.CONNECT).fail(-4214);

        assertThat(db2Sync("check", file, "--server").endsWith(3))
                .contains("Db2 refused the login", "0 passed")
                .doesNotContain("hunter2");
        assertThat(db2Sync("check", file, "--schema", "S").endsWith(2)).contains("need --server");
        assertThat(db2Sync("check", file, "--server", "--schema", " ").endsWith(2))
                .contains("--schema");
        assertThat(db2Sync("check", file, "--server", "--time-limit", 0).endsWith(2))
                .contains("at least 1");
    }
}
