// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import io.github.flinkdb2.pipeline.testing.MySqlServer;
import io.github.flinkdb2.testkit.EmbeddedDb2;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.flink.runtime.util.EnvironmentInformation;

/**
 * The stopped jobs whose state is checked in. {@link StoredStateWriter} writes a folder for each,
 * and {@link StoredStateITCase} resumes from it.
 */
enum StoredState {
    MID_COPY(false, "exactly-once"),
    MID_COPY_WITH_GTIDS(true, "exactly-once"),
    BINLOG(false, "at-least-once"),
    BINLOG_WITH_GTIDS(true, "exactly-once");

    /** The folder that {@code --state-dir} named. */
    static final String STATE_DIR = "state";

    /** What Db2 held after the stop, with one statement on each line. */
    static final String DB2_SCRIPT = "db2.sql";

    /** Where MySQL's binlog ended at the stop. */
    static final String BINLOG_POSITION = "binlog-position.json";

    final boolean usesGtids;
    private final String guarantee;

    StoredState(boolean usesGtids, String guarantee) {
        this.usesGtids = usesGtids;
        this.guarantee = guarantee;
    }

    /** Each Flink line has its own fixtures, since it comes with its own Flink CDC. */
    Path folderIn(Path fixtures) {
        return fixtures.resolve("flink-" + EnvironmentInformation.getVersion().charAt(0))
                .resolve(name().toLowerCase(Locale.ROOT).replace('_', '-'));
    }

    /** Copies a folder with all that it holds, and returns the copy. */
    static Path copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        }
        return to;
    }

    String pipeline(MySqlServer mysql, EmbeddedDb2 db2) {
        return mysql.source("app.\\.*")
                + """
                  scan.incremental.snapshot.chunk.size: 5
                sink:
                  type: db2
                  url: %s
                  sink.delivery-guarantee: %s
                  sink.transactional-id-prefix: stored
                """
                        .formatted(db2.url(), guarantee);
    }
}
