// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.exactlyonce;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.EarlyCommit;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Under XA, the gate holds back changes to locked rows, however many there are. */
class GateITCase extends ExactlyOnceTestBase {

    @Test
    void aKeyUpdatedRowByRowOutlastsASlowCheckpoint() {
        TableSchema one =
                TableSchema.builder(TableId.of("app", "one"))
                        .column("id", ColumnType.INTEGER)
                        .column("v", ColumnType.INTEGER)
                        .primaryKey("id")
                        .build();
        AtomicInteger value = new AtomicInteger();
        Runnable update =
                () ->
                        job.send(
                                workload.model.apply(
                                        Change.of(
                                                one,
                                                RowKind.UPDATE_AFTER,
                                                1,
                                                value.incrementAndGet())));
        job.set(Db2SinkOptions.FLUSH_MAX_ROWS, 1)
                .set(Db2SinkOptions.LOCK_TIMEOUT, Duration.ofSeconds(3))
                .manualCheckpoints()
                .start();
        update.run();

        CompletableFuture<String> slow = job.holdCheckpoints().startCheckpoint();
        job.awaitThat(
                () -> {
                    update.run();
                    return job.metric("oldestPreparedBranchAgeMs") > 5000;
                });
        assertThat(job.awaitRead().metric("gatedRows"))
                .as("the updates, deduplicated")
                .isEqualTo(1);
        job.releaseCheckpoints();
        slow.join();
        job.checkpoint();

        job.finish();
        check();
        assertUndisturbed();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aFullGateIsBackPressureWhileACheckpointOutlastsTheLockTimeout(int parallelism) {
        startWithSmallGate(parallelism);
        CompletableFuture<String> checkpoint = job.holdCheckpoints().startCheckpoint();
        job.awaitThat(() -> db.inDoubt().size() == parallelism);
        send(300);
        job.awaitThat(() -> job.metric("oldestPreparedBranchAgeMs") > 2500L * parallelism);
        assertThat(job.metric("gatedRows")).isBetween(1L, 10L * parallelism);

        job.releaseCheckpoints();
        checkpoint.join();
        job.finish();
        check();
        assertUndisturbed();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aFullGateSpillsAfterASavepointAndTheSavepointRestores(int parallelism) {
        startWithSmallGate(parallelism);
        String savepoint = job.awaitRead().savepoint();
        sendUntil(() -> job.metric("gatedRows") > 30L * parallelism);
        job.checkpoint();
        job.awaitThat(() -> job.metric("gatedRows") == 0).checkpoint();
        job.awaitThat(() -> db.inDoubt().isEmpty());
        workload.model.assertEquals(db);
        assertUndisturbed();

        job.cancel();
        db.execute("DELETE FROM APP.EVENTS");
        job.restore(savepoint).finish();
        assertThat(count("APP.EVENTS"))
                .as("the rows after the savepoint, written again")
                .isPositive();
        assertUndisturbed();
    }

    @ParameterizedTest
    @CsvSource({"1, 4", "4, 3", "2, 2"})
    void spilledRowsAreRestoredAtAnyParallelism(int before, int after) {
        startWithSmallGate(before);
        job.awaitRead().savepoint();
        sendUntil(() -> job.metric("gatedRows") > 30L * before);
        String withSpilledRows = job.awaitRead().savepoint();
        job.cancel();

        job.parallelism(after).restore(withSpilledRows);
        send(300);
        job.finish();
        check();
        assertUndisturbed();
    }

    /** A second unique index makes every row of the table wait, not only those of locked keys. */
    @Test
    void aSavepointDoesNotFailAJobWhoseWholeTableWaits() {
        db.execute(
                "CREATE TABLE APP.U (ID INT NOT NULL PRIMARY KEY, CODE INT NOT NULL UNIQUE, TEXT"
                        + " VARCHAR(1000))");
        TableSchema table =
                TableSchema.builder(TableId.of("app", "u"))
                        .column("id", ColumnType.INTEGER)
                        .column("code", ColumnType.INTEGER)
                        .column("text", ColumnType.STRING)
                        .primaryKey("id")
                        .build();
        List<Change> rows =
                IntStream.range(0, 3000)
                        .mapToObj(id -> Change.of(table, RowKind.INSERT, id, id, "x".repeat(1000)))
                        .toList();
        job.parallelism(4)
                .set(Db2SinkOptions.GATE_MAX_BYTES, MemorySize.ofMebiBytes(2))
                .manualCheckpoints()
                .send(rows.get(0))
                .start();
        String savepoint = job.awaitRead().savepoint();
        job.sendAll(rows.subList(1, rows.size())).checkpoint();
        job.finish();
        assertUndisturbed();

        db.execute("DELETE FROM APP.U WHERE ID > 0");
        job.restore(savepoint).awaitSuccess();
        assertThat(count("APP.U")).isEqualTo(rows.size());
    }

    @Test
    void aFullGateSpillsAfterAFailedCheckpoint() {
        startWithSmallGate(2);
        CompletableFuture<String> failing =
                job.declineCheckpoints(1).holdCheckpoints().startCheckpoint();
        job.awaitThat(() -> db.inDoubt().size() == 2);
        send(300);
        job.awaitThat(() -> job.metric("gatedRows") > 2)
                .releaseCheckpoints()
                .awaitThat(failing::isCompletedExceptionally);
        job.checkpoint();
        job.finish();
        check();
        assertUndisturbed();
    }

    @ParameterizedTest
    @CsvSource({"ALWAYS, 0", "NEVER, 1"})
    void inputThatEndsRightAfterASavepointCommitsEarlyOrRestarts(EarlyCommit policy, int restarts) {
        job.set(Db2SinkOptions.EARLY_COMMIT, policy).allowRestarts(restarts);
        startWithSmallGate(1);
        job.awaitRead().savepoint();
        send(300);
        job.finish();
        check();
    }

    private void startWithSmallGate(int parallelism) {
        job.parallelism(parallelism)
                .set(Db2SinkOptions.GATE_MAX_BYTES, new MemorySize(1000))
                .set(Db2SinkOptions.LOCK_TIMEOUT, Duration.ofSeconds(2))
                .manualCheckpoints()
                .start();
        send(300);
    }
}
