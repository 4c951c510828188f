// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.pipeline.cli.InProcess;
import io.github.flinkdb2.pipeline.testing.MySqlServer;
import io.github.flinkdb2.pipeline.testing.Running;
import io.github.flinkdb2.testkit.Call;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Writes the fixtures of {@link StoredStateITCase} to {@code target/stored-state}. It runs only
 * when it is named:
 *
 * <pre>mvn -pl flink-cdc-db2-pipeline -am test -Dtest=StoredStateWriter</pre>
 *
 * <p>When a release changes the format, run it on that release with and without {@code
 * -Pflink-1.20}, and check the folder in beside {@code src/test/resources/stored-state/v1}.
 */
class StoredStateWriter extends MySqlTestBase {
    private static final int READERS = 2;
    private static final String PARALLELISM = "-Dparallelism.default=" + READERS;
    private static final String LOCK_ORDERS = "LOCK TABLES app.orders WRITE";

    @ParameterizedTest
    @EnumSource
    void write(StoredState stored) throws Exception {
        Path fixture = stored.folderIn(Path.of("target", "stored-state"));
        FileUtils.deleteDirectory(fixture.toFile());
        // Flink names its state after the folder, so that must tell nothing about the machine.
        Path state = Files.createTempDirectory(Path.of("/tmp"), "state-");
        Path file = file(stored.pipeline(mysql, db2));
        StoredStateHistory history = new StoredStateHistory(mysql, stored.usesGtids);
        history.beforeTheStart();

        switch (stored) {
            case MID_COPY, MID_COPY_WITH_GTIDS -> stopInMidCopy(file, state, history);
            case BINLOG, BINLOG_WITH_GTIDS -> stopInTheBinlog(file, state, history);
        }

        assertThat(db2.inDoubt()).isEmpty();
        assertThat(checkpoints(state)).doesNotContain(folder.toString(), MySqlServer.PASSWORD);
        StoredState.copy(state, Files.createDirectories(fixture).resolve(StoredState.STATE_DIR));
        FileUtils.deleteDirectory(state.toFile());
        Files.writeString(fixture.resolve(StoredState.BINLOG_POSITION), history.position());
        Files.writeString(fixture.resolve(StoredState.DB2_SCRIPT), db2Script());
    }

    /** Stops with one table copied, some chunks of the second, and nothing of the others. */
    private void stopInMidCopy(Path file, Path state, StoredStateHistory history) throws Exception {
        try (Connection connection = mysql.connect();
                Statement lock = connection.createStatement()) {
            lock.execute(LOCK_ORDERS);
            try (Running job =
                    InProcess.db2Sync(
                            // The savepoint must be the first to prepare a transaction.
                            "-Dexecution.checkpointing.interval=30min",
                            "-Dexecution.checkpointing.min-pause=30min",
                            PARALLELISM,
                            "--state-dir=" + state,
                            file)) {
                letChunksOfOrdersPass(job, lock);
                history.beforeTheStop();
                letChunksOfOrdersPass(job, lock);
                db2.faults().before(Call.PREPARE).run(() -> letTheLastReadsEnd(job, lock));
                job.stop();
            }
        }
        assertThat(rows("SELECT ID FROM APP.CUSTOMERS")).hasSize(12);
        assertThat(rows("SELECT ID FROM APP.ORDERS")).hasSizeBetween(10, 40);
        assertThat(rows("SELECT TABNAME FROM SYSCAT.TABLES WHERE TABSCHEMA = 'APP'")).hasSize(2);
    }

    /** Taking the lock again first releases it, so those that wait for it get one turn. */
    private static void letChunksOfOrdersPass(Running job, Statement lock) throws SQLException {
        untilAllReadersWait(job, lock);
        lock.execute(LOCK_ORDERS);
        untilAllReadersWait(job, lock);
    }

    /** Lets the checks at the start through, and the queries that split the table into chunks. */
    private static void untilAllReadersWait(Running job, Statement lock) {
        job.until(
                () -> {
                    List<String> waiting =
                            mysql.query(
                                    "SELECT info FROM information_schema.processlist"
                                            + " WHERE state = 'Waiting for table metadata lock'");
                    if (!job.output().contains("snapshot:")
                            || !waiting.stream().allMatch(query -> query.endsWith("LIMIT 0"))) {
                        lock.execute(LOCK_ORDERS);
                    }
                    assertThat(waiting)
                            .hasSize(READERS)
                            .allMatch(query -> query.endsWith("LIMIT 0"));
                });
    }

    /**
     * Runs once the savepoint has the readers' state, in which their chunks are unfinished. A read
     * that still waited at the job's end would be aborted, and Flink would exit the JVM for that.
     */
    private static void letTheLastReadsEnd(Running job, Statement lock) {
        job.until(() -> lock.execute("UNLOCK TABLES"));
        String holders =
                "SELECT lock_type FROM performance_schema.metadata_locks WHERE object_schema ="
                        + " 'app'";
        job.until(() -> assertThat(mysql.query(holders)).isEmpty());
    }

    private static void stopInTheBinlog(Path file, Path state, StoredStateHistory history) {
        try (Running job = pastSnapshot(PARALLELISM, "--state-dir=" + state, file)) {
            history.beforeTheStop();
            job.until(() -> assertVerified(file));
            String lastFile = mysql.query("SHOW MASTER STATUS").get(0);
            job.until(() -> assertThat(checkpoints(state)).contains(lastFile));
            job.stop();
        }
    }

    /** The bytes of all files in the state folder, as text that can be searched. */
    private static String checkpoints(Path state) throws IOException {
        StringBuilder text = new StringBuilder();
        try (Stream<Path> files = Files.walk(state)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                text.append(Files.readString(file, StandardCharsets.ISO_8859_1));
            }
        }
        return text.toString();
    }

    /** The DDL that the job ran, and the rows of all tables, the sink's bookkeeping included. */
    private String db2Script() {
        List<String> script = new ArrayList<>();
        for (String sql : db2.statements()) {
            if (sql.matches("(?s)(CREATE|ALTER|CALL) .*")) {
                script.add(sql.replaceAll("\\s*\\R\\s*", " "));
            }
        }
        for (String table :
                rows(
                        "SELECT TRIM(TABSCHEMA) || '.' || TABNAME FROM SYSCAT.TABLES"
                                + " WHERE TABSCHEMA IN ('APP', 'DB2INST1') ORDER BY 1")) {
            for (List<Object> row : db2.query("SELECT * FROM " + table + " ORDER BY 1")) {
                script.add(
                        row.stream()
                                .map(StoredStateWriter::literal)
                                .collect(
                                        Collectors.joining(
                                                ", ", "INSERT INTO " + table + " VALUES (", ")")));
            }
        }
        return String.join("\n", script) + "\n";
    }

    private static String literal(@Nullable Object value) {
        if (value instanceof LocalDateTime timestamp) {
            return literal(timestamp.toString().replace('T', ' '));
        }
        return value == null || value instanceof Number ? String.valueOf(value) : "'" + value + "'";
    }
}
