// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.pipeline.cli.InProcess;
import io.github.flinkdb2.pipeline.testing.Db2Rows;
import io.github.flinkdb2.pipeline.testing.Running;
import io.github.flinkdb2.testkit.Call;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** db2-sync's commands with the staged protocol. */
class MySqlStagedITCase extends MirrorTestBase {
    private static final String TABLE =
            "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9)); INSERT INTO t VALUES (1, 'a')";

    @Test
    void theProtocolChangesAfterADrainAndNotBefore() throws IOException {
        sql(TABLE);
        pastSnapshot(stateDir(), pipeline("", "")).stop();
        assertThat(InProcess.job(stateDir(), pipeline("", Db2Rows.STAGED)).endsWith(1))
                .contains("sink.commit-protocol was xa", "--drain");

        pastSnapshot(stateDir(), "--drain", pipeline("", "")).stop();
        sql("INSERT INTO t VALUES (2, 'b')");
        try (Running job = pastSnapshot(stateDir(), "--drain", pipeline("", Db2Rows.STAGED))) {
            job.untilRows(db2, "SELECT * FROM APP.T", "1|a", "2|b");
            job.stop();
        }
        assertThat(db2Tables("DB2INST1")).noneMatch(name -> name.contains("STAGED"));
    }

    @Test
    void checkTriesTheStagingTableAndTheSetsAndLeavesNeither() throws IOException {
        sql(TABLE);
        Path file = pipeline("", Db2Rows.STAGED + "  sink.table-organization: column\n");

        assertThat(InProcess.db2Sync("check", file).endsWith(0))
                .contains(
                        "Db2 staging: wrote to DB2INST1.FLINK_DB2_STAGED_test",
                        "ORGANIZE BY COLUMN")
                .doesNotContain("Db2 XA");
        assertThat(db2Tables("DB2INST1")).noneMatch(name -> name.contains("STAGED"));

        db2.faults().before(Call.DDL).matching("DECLARE").fail(-286);
        assertThat(InProcess.db2Sync("check", file).endsWith(3))
                .contains("user temporary table space");
    }

    @ParameterizedTest
    @CsvSource({"--commit, 2", "--rollback, 1"})
    void stagedRowsAreListedAndEndedAndKeepARepairOff(String end, int rows) throws IOException {
        sql(TABLE);
        Path file = pipeline("", Db2Rows.STAGED);
        try (Running job = pastSnapshot(NO_RESTARTS, file)) {
            job.untilRows(db2, "SELECT * FROM APP.T", "1|a");
            db2.faults().before(Call.WRITE).matching("MERGE INTO \"APP\"").fail(-289);
            sql("INSERT INTO t VALUES (2, 'b')");
            job.endsWith(1);
        }

        assertThat(InProcess.db2Sync("repair", file).endsWith(1)).contains("has left staged rows");
        List<String> listed = InProcess.db2Sync("transactions", file).endsWith(0).lines().toList();
        assertThat(listed.get(0)).contains("STAGED ROWS");
        for (String entry : listed.subList(1, listed.size() - 1)) {
            InProcess.db2Sync("transactions", file, end, entry.split(" ")[0]).endsWith(0);
        }

        assertThat(InProcess.db2Sync("transactions", file).endsWith(0))
                .contains("no rows are staged");
        assertThat(rows("SELECT * FROM APP.T")).hasSize(rows);
        InProcess.db2Sync("repair", file).endsWith(0);
        assertVerified(file);
        assertThat(db2Tables("DB2INST1")).noneMatch(name -> name.contains("STAGED"));
    }
}
