// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.exactlyonce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every way in which a job ends commits what it must, and nothing hangs. */
class EndOfJobITCase extends ExactlyOnceTestBase {

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aStopWithASavepointUnderLoadIsResumed(int parallelism) {
        job.parallelism(parallelism).start();
        sendThroughCheckpoints(2);

        CompletableFuture<String> savepoint =
                CompletableFuture.supplyAsync(() -> job.stopWithSavepoint(false));
        sendUntil(savepoint::isDone);

        assertNothingIsLeft();
        job.restore(savepoint.join());
        finishAndCheck();
        assertUndisturbed();
    }

    @Test
    void aPlainStopLeavesGatedRowsInTheSavepoint() {
        job.parallelism(2).manualCheckpoints().start();
        send(200);
        job.awaitRead().savepoint();
        send(200);

        String savepoint = job.awaitRead().stopWithSavepoint(false);

        assertNothingIsLeft();
        assertThat(count("APP.EVENTS")).isEqualTo(400);
        job.restore(savepoint).finish();
        check();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aStopWithDrainCommitsEverything(int parallelism) {
        job.parallelism(parallelism).manualCheckpoints().start();
        send(200);
        job.checkpoint();
        send(200);

        job.awaitRead().stopWithSavepoint(true);

        check();
        assertUndisturbed();
    }

    /** Flink aborts the checkpoint under way when it is told to stop. */
    @Test
    void aDrainDuringACheckpointFailsWithoutWaitingAndCanBeRepeated() {
        job.manualCheckpoints()
                .allowRestarts(2)
                .set(Db2SinkOptions.LOCK_TIMEOUT, Duration.ofMinutes(4))
                .start();
        send(200);
        job.holdCheckpoints().startCheckpoint();
        job.awaitThat(() -> db.inDoubt().size() == 1);
        send(200);
        job.awaitRead();

        CompletableFuture<String> stop =
                CompletableFuture.supplyAsync(() -> job.stopWithSavepoint(true));

        job.awaitThat(() -> stop.isCompletedExceptionally() && job.restarts() > 0)
                .releaseCheckpoints();
        job.awaitRunning().awaitRead().stopWithSavepoint(true);
        check();
    }

    @Test
    void theEndOfInputWaitsForTheCheckpointUnderWay() {
        job.manualCheckpoints().start();
        send(200);
        job.holdCheckpoints().startCheckpoint();
        job.awaitThat(() -> db.inDoubt().size() == 1);
        send(200);

        job.endInput().awaitRead().releaseCheckpoints().awaitSuccess();

        check();
        assertUndisturbed();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void theEndOfInputRightAfterASavepointFailsOverAndEndsRight(int parallelism) {
        job.parallelism(parallelism)
                .manualCheckpoints()
                .allowRestarts(1)
                .set(Db2SinkOptions.LOCK_TIMEOUT, Duration.ofSeconds(1))
                .start();
        send(200);
        job.awaitRead().savepoint();
        send(200);

        job.finish();

        assertThat(job.restarts()).isOne();
        check();
    }

    @Test
    void aDrainRightAfterASavepointFailsInTimeAndLosesNothing() {
        job.manualCheckpoints()
                .allowRestarts(2)
                .set(Db2SinkOptions.LOCK_TIMEOUT, Duration.ofSeconds(1))
                .start();
        send(200);
        job.awaitRead().savepoint();
        send(200);

        assertThatThrownBy(() -> job.awaitRead().stopWithSavepoint(true))
                .isInstanceOf(CompletionException.class);

        job.awaitThat(() -> job.restarts() > 0).awaitRunning().awaitRead().stopWithSavepoint(true);
        check();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void batchModeUsesOneBranchForEachWriter(int parallelism) {
        Fault prepares = db.embedded().faults().after(Call.PREPARE).times(100).run(() -> {});
        send(3000);

        job.parallelism(parallelism)
                .flink(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH)
                .withoutCheckpoints()
                .set(Db2SinkOptions.FLUSH_MAX_ROWS, 100)
                .run();

        assertThat(prepares.fired()).isEqualTo(parallelism);
        check();
    }

    @Test
    void batchModeRollsBackTheBranchOfAFailedWriter() {
        Fault fault = db.embedded().faults().after(Call.PREPARE).cut();
        send(1000);

        job.parallelism(3)
                .flink(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH)
                .withoutCheckpoints()
                .allowRestarts(1)
                .run();

        assertThat(fault.fired()).isOne();
        check();
    }

    @Test
    void aBoundedStreamNeedsNoCheckpoints() {
        send(500);

        job.parallelism(2).withoutCheckpoints().run();

        check();
    }

    @Test
    void anUnboundedStreamWithoutCheckpointsIsRefused() {
        assertThatThrownBy(job.withoutCheckpoints()::start)
                .hasStackTraceContaining("Set execution.checkpointing.interval");
    }

    @Test
    void checkpointsThatDoNotAlignAreRefused() {
        job.flink(
                CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE,
                CheckpointingMode.AT_LEAST_ONCE);

        assertThatThrownBy(job::start)
                .hasStackTraceContaining("needs execution.checkpointing.mode EXACTLY_ONCE");
    }

    @Test
    void twoSinksWithOnePrefixAreRefused() {
        try (SinkJob second = newJob()) {
            assertThatThrownBy(job.alongside(env -> second.addTo(env, "second"))::start)
                    .hasStackTraceContaining("Give each its own");
        }
    }
}
