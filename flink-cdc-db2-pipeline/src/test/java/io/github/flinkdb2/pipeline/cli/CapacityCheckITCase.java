// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import static io.github.flinkdb2.pipeline.cli.InProcess.db2Sync;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.pipeline.testing.Db2Rows;
import io.github.flinkdb2.testkit.EmbeddedDb2;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What check says about Db2's lock list and log. */
class CapacityCheckITCase {
    @TempDir Path folder;
    @AutoClose final EmbeddedDb2 db2 = EmbeddedDb2.inMemory();

    @Test
    void aFixedLockListLimitsACheckpointUntilItIsRaised() throws IOException {
        db2.configure("locklist", "4096");
        db2.configure("maxlocks", "10");

        assertThat(check("exactly-once"))
                .startsWith("warning")
                .contains(
                        "a checkpoint may hold 13,104 rows at parallelism 4",
                        "1,310 rows a second with a checkpoint every 10 s",
                        "(locklist 4096, maxlocks 10) allows each writer 3,276 rows",
                        "raise locklist and maxlocks");
        assertThat(check("at-least-once"))
                .startsWith("ok")
                .contains("each flush within 3,276 rows");

        db2.configure("locklist", "200000");

        assertThat(check("exactly-once")).startsWith("ok").contains("may hold 640,000 rows");
    }

    @Test
    void theLogLimitsACheckpointWhereTheListTunesItself() throws IOException {
        assertThat(check("exactly-once")).startsWith("ok").contains("tunes itself", "infinite");

        db2.configure("logsecond", "12");

        assertThat(check("exactly-once"))
                .startsWith("warning")
                .contains(
                        "may hold 21,844 rows",
                        "(logfilsiz 1024, logprimary 13, logsecond 12)",
                        "raise logfilsiz");
    }

    @Test
    void aUserWhoMayNotReadTheSizesGetsAWarningAndPasses() throws IOException {
        db2.setConfigReadable(false);

        assertThat(check("exactly-once"))
                .startsWith("warning")
                .contains("Grant SELECT on SYSIBMADM.DBCFG");
    }

    private String check(String guarantee) throws IOException {
        Files.writeString(folder.resolve("events"), "");
        Path file =
                Files.writeString(
                        folder.resolve("job.yaml"),
                        "source:\n  type: debezium-json\n  path: events\n"
                                + Db2Rows.sink(db2.url()).replace("exactly-once", guarantee)
                                + "pipeline:\n  parallelism: 4\n");
        return db2Sync("check", file)
                .endsWith(0)
                .lines()
                .filter(line -> line.contains("lock list and log"))
                .findFirst()
                .orElseThrow();
    }
}
