// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.exactlyonce;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** With no fault injected, a writer never waits for itself: no restart, and no lock timeout. */
@BothProtocols
class HotKeysITCase extends ExactlyOnceTestBase {

    enum Setup {
        PLAIN,
        SAVEPOINTS,
        ABORTED_CHECKPOINTS,
        CONCURRENT_CHECKPOINTS,
        UNALIGNED_CHECKPOINTS,
        CHAINING_OFF
    }

    static Stream<Arguments> setups() {
        return Arrays.stream(Setup.values())
                .flatMap(setup -> Stream.of(Arguments.of(setup, 1), Arguments.of(setup, 4)));
    }

    @ParameterizedTest
    @MethodSource("setups")
    void tablesEqualTheModel(Setup setup, int parallelism) {
        run(setup, parallelism, this::sendUntil);

        finishAndCheck();
        assertUndisturbed();
    }

    @ParameterizedTest
    @MethodSource("setups")
    void incrementsSumExactly(Setup setup, int parallelism) {
        Counters counters = new Counters(db, job);

        run(
                setup,
                parallelism,
                condition ->
                        job.awaitThat(
                                () -> {
                                    counters.increment(40);
                                    return condition.call();
                                }));

        settleAndFinish();
        counters.assertExact();
        assertNothingIsLeft();
        assertUndisturbed();
    }

    private void run(Setup setup, int parallelism, Consumer<Callable<Boolean>> sendUntil) {
        job.parallelism(parallelism).flink(PipelineOptions.OBJECT_REUSE, parallelism > 1);
        switch (setup) {
            case CONCURRENT_CHECKPOINTS ->
                    job.flink(CheckpointingOptions.MAX_CONCURRENT_CHECKPOINTS, 3);
            case UNALIGNED_CHECKPOINTS -> job.flink(CheckpointingOptions.ENABLE_UNALIGNED, true);
            case CHAINING_OFF -> job.flink(PipelineOptions.OPERATOR_CHAINING, false);
            default -> {}
        }
        job.start().awaitRunning();
        for (int round = 0; round < 2; round++) {
            if (setup == Setup.SAVEPOINTS || setup == Setup.CHAINING_OFF) {
                CompletableFuture<String> savepoint = CompletableFuture.supplyAsync(job::savepoint);
                sendUntil.accept(savepoint::isDone);
                assertThat(savepoint).as("the savepoint").isCompleted();
            } else if (setup == Setup.ABORTED_CHECKPOINTS) {
                job.declineCheckpoints(2);
            } else if (setup == Setup.CONCURRENT_CHECKPOINTS) {
                job.holdCheckpoints();
                sendUntil.accept(() -> job.checkpointsInProgress() == 3);
                job.releaseCheckpoints();
            }
            long target = job.completedCheckpoints() + 2;
            sendUntil.accept(
                    () ->
                            job.completedCheckpoints() >= target
                                    && job.checkpointsLeftToDecline() == 0);
        }
    }

    @Test
    void noRowIsVisibleBeforeItsCheckpointCompletes() {
        job.parallelism(2).manualCheckpoints().start();
        send(100);
        job.awaitThat(() -> job.metric("APP.EVENTS.numInserts") == 100);
        assertThat(count("APP.EVENTS") + count("APP.ACCOUNTS")).as("written").isZero();

        CompletableFuture<String> checkpoint = job.holdCheckpoints().startCheckpoint();
        job.awaitThat(() -> db.waitingCommits().size() == 2);
        assertThat(count("APP.EVENTS") + count("APP.ACCOUNTS")).as("prepared").isZero();

        job.releaseCheckpoints();
        checkpoint.join();
        job.awaitThat(() -> db.waitingCommits().isEmpty());
        workload.model.assertEquals(db);
    }
}
