// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.pipeline.testing.Checkpoints;
import io.github.flinkdb2.pipeline.testing.ChildProcess;
import io.github.flinkdb2.pipeline.testing.DatabaseServer;
import io.github.flinkdb2.pipeline.testing.Db2Rows;
import io.github.flinkdb2.pipeline.testing.MySqlProxy;
import io.github.flinkdb2.pipeline.testing.QuietPoint;
import io.github.flinkdb2.pipeline.testing.TableComparer;
import io.github.flinkdb2.pipeline.testing.chaos.Dice;
import io.github.flinkdb2.pipeline.testing.chaos.RandomChanges;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random DDL and writes under {@code evolve}, while the job is killed, rescaled and cut off. A seed
 * fixes the statements and the disturbances, but not how far the job is at each.
 *
 * <p>{@code -Dmysql.chaos.seeds=3,4} chooses the seeds, and {@code -Dmysql.chaos.ddl=2000} the
 * number of DDL statements. The statements and the job's output go to {@code target/mysql-chaos}.
 *
 * <p>A long run can crash MySQL itself. In 8.0.33, InnoDB crashes in a write of the test with the
 * seeds 5 and 7. The server's log then stays in its temporary folder.
 */
class MySqlChaosITCase extends MySqlTestBase {
    private static final int DDL_COUNT = Integer.getInteger("mysql.chaos.ddl", 40);
    private static final int DDL_PER_ROUND = Math.max(14, DDL_COUNT / 50);

    private enum Disturbance {
        KILL,
        CUT,
        RESCALE
    }

    @AutoClose private DatabaseServer server;
    @AutoClose private MySqlProxy proxy;
    @AutoClose private RandomChanges changes;
    @AutoClose private ChildProcess job;
    private Dice dice;
    private QuietPoint quiet;
    private Path file;
    private Path logs;
    private int parallelism = 2;
    private int starts;

    static LongStream seeds() {
        return Stream.of(System.getProperty("mysql.chaos.seeds", "1,2").split(","))
                .mapToLong(Long::parseLong);
    }

    /** Each wait has its own limit. */
    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void db2EqualsMySqlAtEveryQuietPoint(long seed) throws Exception {
        prepare(seed);
        try {
            changes.prepareXa();
            start();
            job.untilOutputHas("snapshot:");
            // The first round falls into the first copy.
            Supplier<Disturbance> disturbances = dice.deck(List.of(Disturbance.values()));
            while (changes.ddlCount() < DDL_COUNT) {
                round(disturbances.get());
            }
            job.stop();
            assertThat(new TableComparer(mysql, server.url()).differences("app")).isEmpty();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(report(seed), e);
        } finally {
            keepOutput();
        }
        System.out.printf(
                "Seed %s: %s DDL statements, %s starts, %s%n",
                seed, changes.ddlCount(), starts, changes.counts());
    }

    private void prepare(long seed) throws IOException, SQLException {
        logs = Path.of("target", "mysql-chaos", "seed-" + seed).toAbsolutePath();
        FileUtils.deleteDirectory(logs.toFile());
        Files.createDirectories(logs);
        mysql.useGtids(seed % 4 >= 2);
        dice = new Dice(-seed);
        server = new DatabaseServer(folder);
        proxy = new MySqlProxy(mysql);
        String sink =
                Db2Rows.sink(server.url())
                        + (seed % 4 == 3 ? Db2Rows.STAGED : "")
                        + (seed % 2 == 1 ? "  sink.rows-per-statement: 2\n" : "");
        file =
                file(
                        proxy.source("app.\\.*")
                                + "  scan.incremental.snapshot.chunk.size: 10\n"
                                + (seed % 2 == 1
                                        ? sink
                                        : "sink:\n  type: db2\n  url: " + server.url() + "\n")
                                + EVOLVE);
        quiet = new QuietPoint(mysql, server.url(), file);
        changes = new RandomChanges(mysql, seed, logs.resolve("statements.sql"));
    }

    /** The repair after DDL can hide a lost write, so each round ends with writes alone. */
    private void round(Disturbance disturbance) throws IOException {
        int end = Math.min(DDL_COUNT, changes.ddlCount() + DDL_PER_ROUND);
        boolean amidDdl = !dice.oneIn(3);
        ddlUpTo(changes.ddlCount() + dice.below(DDL_PER_ROUND));
        if (amidDdl) {
            disturb(disturbance);
        } else {
            untilCheckpoints(1);
        }
        ddlUpTo(end);
        awaitEquality();

        writes(20);
        if (!amidDdl) {
            disturb(disturbance);
        }
        writes(20);
        awaitEquality();
    }

    private void ddlUpTo(int count) {
        while (changes.ddlCount() < count) {
            writes(dice.below(3));
            changes.ddl();
            writes(dice.below(3));
        }
    }

    private void writes(int count) {
        for (int i = 0; i < count; i++) {
            changes.write();
        }
    }

    private void awaitEquality() {
        changes.endPreparedXa();
        quiet.await(job);
        changes.note("equal after " + changes.ddlCount() + " DDL statements");
    }

    private void untilCheckpoints(int count) {
        Checkpoints.untilMore(job, folder.resolve("state"), count);
    }

    /** After one or two checkpoints, repairs are often in the state and not yet done. */
    private void disturb(Disturbance disturbance) throws IOException {
        if (dice.oneIn(3)) {
            changes.prepareXa();
        }
        untilCheckpoints(dice.below(3));
        changes.note(disturbance.toString());
        if (disturbance == Disturbance.CUT) {
            job.until(() -> assertThat(proxy.cutAll()).as("connections cut").isPositive());
            return;
        }
        if (disturbance == Disturbance.RESCALE && dice.oneIn(2)) {
            job.stop();
        } else {
            job.kill();
            server.forgetDeadClient();
            undoUnfinishedCreations();
        }
        if (disturbance == Disturbance.RESCALE) {
            parallelism = 1 + (parallelism + dice.below(2)) % 3;
        }
        keepOutput();
        writes(5);
        start();
        // Otherwise the next statements all run before the job is back.
        if (dice.oneIn(2)) {
            untilCheckpoints(1);
        }
    }

    /**
     * Db2 rolls back a CREATE TABLE whose client dies before the comment and the commit. H2 cannot.
     */
    private void undoUnfinishedCreations() {
        try (Connection connection = DriverManager.getConnection(server.url());
                Statement query = connection.createStatement();
                Statement drop = connection.createStatement();
                ResultSet tables =
                        query.executeQuery(
                                "SELECT TABNAME FROM SYSCAT.TABLES WHERE TABSCHEMA = 'APP' AND"
                                        + " REMARKS IS NULL")) {
            while (tables.next()) {
                changes.note("rolled back the creation of " + tables.getString(1));
                drop.execute("DROP TABLE APP." + tables.getString(1));
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private void start() throws IOException {
        changes.note("start " + ++starts + " with parallelism " + parallelism);
        job =
                ChildProcess.db2Sync(
                        folder,
                        "-Dexecution.checkpointing.interval=300ms",
                        "-Dparallelism.default=" + parallelism,
                        "--state-dir=state",
                        file);
    }

    private void keepOutput() throws IOException {

        if (job != null) {
            Files.writeString(logs.resolve("job-" + starts + ".log"), job.output());
        }
    }

    private String report(long seed) {
        StringJoiner text = new StringJoiner("\n");
        text.add(
                "Seed %s failed after %s DDL statements. See %s"
                        .formatted(seed, changes.ddlCount(), logs));
        try {
            new TableComparer(mysql, server.url())
                    .differences("app")
                    .forEach(
                            (table, how) -> {
                                text.add("app." + table + " " + how);
                                changes.recentStatements(table)
                                        .forEach(sql -> text.add("    " + sql));
                            });
        } catch (SQLException e) {
            text.add("The tables cannot be compared: " + e);
        }
        return text.toString();
    }
}
