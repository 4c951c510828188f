// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.exactlyonce;

import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.TableOrganization;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import io.github.flinkdb2.testkit.Faults;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Mixes all faults, in an order drawn from a seed. For a long run, see docs/testing.md. The seed
 * fixes the faults and the changes, but not how they interleave with the job's threads.
 */
@BothProtocols
class ChaosITCase extends ExactlyOnceTestBase {
    private static final int FAULTS_PER_SEED = Integer.getInteger("chaos.faults", 12);

    private enum Trouble {
        CUT,
        ERROR,
        DELAY,
        CUT_ALL_CONNECTIONS,
        CRASH,
        CRASH_WHILE_PREPARED,
        FAULT_IN_RECOVERY,
        SAVEPOINT,
        ABORTED_CHECKPOINT,
        RESCALE,
        ADD_COLUMN,
        FAULT_IN_DDL
    }

    private Random random;

    static LongStream seeds() {
        return LongStream.range(0, Integer.getInteger("chaos.seeds", 3))
                .map(seed -> seed + Long.getLong("chaos.first-seed", 1));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void tablesEqualTheModelAndNothingIsLeft(long seed) {
        random = new Random(seed * 7919);
        workload = new Workload("app", seed, seed % 3 != 0).withHints();
        // These batches are too small for a writer to leave the plain statements by itself.
        if (seed % 5 != 0) {
            job.set(Db2SinkOptions.ROWS_PER_STATEMENT, seed % 5 == 3 ? 1 : (int) (seed % 5) + 1);
        }
        if (protocol == Delivery.STAGED && seed % 2 == 0) {
            job.set(Db2SinkOptions.TABLE_ORGANIZATION, TableOrganization.COLUMN);
        }
        job.parallelism(1 + random.nextInt(4))
                .allowRestarts(10_000)
                .checkpointEvery(Duration.ofMillis(100))
                .flink(PipelineOptions.OPERATOR_CHAINING, random.nextInt(4) > 0)
                .flink(PipelineOptions.OBJECT_REUSE, random.nextBoolean())
                .flink(CheckpointingOptions.ENABLE_UNALIGNED, random.nextInt(4) == 0)
                .set(Db2SinkOptions.LOCK_TIMEOUT, Duration.ofSeconds(5))
                .set(Db2SinkOptions.SCHEMA_CHANGE_TIMEOUT, Duration.ofSeconds(5))
                .set(Db2SinkOptions.FLUSH_MAX_ROWS, 1 + random.nextInt(100))
                .start();
        sendThroughCheckpoints(1);

        Map<Trouble, Integer> caused = new EnumMap<>(Trouble.class);
        for (int i = 0; i < FAULTS_PER_SEED; i++) {
            Trouble trouble = Trouble.values()[random.nextInt(Trouble.values().length)];
            cause(trouble);
            caused.merge(trouble, 1, Integer::sum);
            if (random.nextBoolean()) {
                sendThroughCheckpoints(1);
            }
        }

        finishAndCheck();
        System.out.println(
                "Chaos under "
                        + protocol
                        + ", seed "
                        + seed
                        + ": "
                        + FAULTS_PER_SEED
                        + " faults "
                        + caused);
    }

    private void cause(Trouble trouble) {
        switch (trouble) {
            case CUT -> awaitFired(strike(anyStep(false), ProtocolStep.Effect.CUT));
            case ERROR ->
                    awaitFired(
                            strike(
                                    anyStep(false),
                                    random.nextBoolean()
                                            ? ProtocolStep.Effect.ERROR
                                            : ProtocolStep.Effect.LASTING_ERROR));
            case DELAY -> awaitFired(around(anyStep(false)).delay(Duration.ofMillis(300)));
            case CUT_ALL_CONNECTIONS -> db.embedded().cutConnections();
            case CRASH -> job.crash();
            case CRASH_WHILE_PREPARED -> crashWhilePrepared();
            case FAULT_IN_RECOVERY ->
                    crashUntilFired(strike(anyStep(true), ProtocolStep.Effect.CUT));
            case SAVEPOINT -> untilItWorks(job::savepoint);
            case ABORTED_CHECKPOINT -> {
                job.declineCheckpoints(1);
                sendUntil(() -> job.checkpointsLeftToDecline() == 0);
            }
            case RESCALE -> {
                send(100);
                job.cancel();
                job.parallelism(1 + random.nextInt(6)).restoreLatestCheckpoint().awaitRunning();
            }
            case ADD_COLUMN -> addColumn();
            case FAULT_IN_DDL -> {
                Faults faults = db.embedded().faults();
                Fault fault =
                        (random.nextBoolean() ? faults.before(Call.DDL) : faults.after(Call.DDL))
                                .matching("ADD COLUMN")
                                .cut();
                addColumn();
                awaitFired(fault);
            }
        }
    }

    private void addColumn() {
        send(50);
        workload.addColumn();
        send(50);
    }

    /** A savepoint fails if an earlier fault restarts the job in the meantime. */
    private void untilItWorks(Supplier<String> savepoint) {
        CompletableFuture<String> attempt;
        do {
            attempt = CompletableFuture.supplyAsync(savepoint);
            sendUntil(attempt::isDone);
        } while (attempt.isCompletedExceptionally());
    }

    private ProtocolStep anyStep(boolean ofRecovery) {
        List<ProtocolStep> steps =
                Arrays.stream(ProtocolStep.values())
                        .filter(
                                step ->
                                        step.protocol == protocol
                                                && step.isPartOfRecovery() == ofRecovery)
                        .toList();
        return steps.get(random.nextInt(steps.size()));
    }

    private Faults.Builder around(ProtocolStep step) {
        return step.around(db.embedded().faults(), random.nextBoolean());
    }

    private Fault strike(ProtocolStep step, ProtocolStep.Effect effect) {
        return step.strike(around(step), effect);
    }

    private void awaitFired(Fault fault) {
        sendUntil(() -> fault.fired() > 0);
    }
}
