// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.exactlyonce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every way in which a job ends commits what it must, and nothing hangs. */
@BothProtocols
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

    @Test
    void theEndOfInputWaitsForTheCheckpointUnderWay() {
        job.manualCheckpoints().start();
        send(200);
        job.holdCheckpoints().startCheckpoint();
        job.awaitThat(() -> db.waitingCommits().size() == 1);
        send(200);

        job.endInput().awaitRead().releaseCheckpoints().awaitSuccess();

        check();
        assertUndisturbed();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void theEndOfInputRightAfterASavepointEndsRightAndRestartsOnlyUnderXa(int parallelism) {
        job.parallelism(parallelism)
                .manualCheckpoints()
                .allowRestarts(1)
                .set(Db2SinkOptions.LOCK_TIMEOUT, Duration.ofSeconds(1))
                .start();
        send(200);
        job.awaitRead().savepoint();
        send(200);

        job.finish();

        assertThat(job.restarts()).isEqualTo(protocol == Delivery.XA ? 1 : 0);
        check();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void batchModeUsesAtMostOneBranchForEachWriter(int parallelism) {
        Fault prepares = db.embedded().faults().after(Call.PREPARE).times(100).run(() -> {});
        send(3000);

        job.parallelism(parallelism)
                .flink(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH)
                .withoutCheckpoints()
                .set(Db2SinkOptions.FLUSH_MAX_ROWS, 100)
                .run();

        assertThat(prepares.fired()).isEqualTo(protocol == Delivery.XA ? parallelism : 0);
        check();
    }

    @Test
    void batchModeDiscardsTheRowsOfAFailedWriter() {
        ProtocolStep step = protocol == Delivery.XA ? ProtocolStep.PREPARE : ProtocolStep.STAGE;
        Fault fault =
                step.strike(
                        step.around(db.embedded().faults(), false),
                        ProtocolStep.Effect.LASTING_ERROR);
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
