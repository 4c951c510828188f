// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.exactlyonce;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import io.github.flinkdb2.testkit.Faults;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A failure at each step of the protocol, before and after the call takes effect. */
@BothProtocols
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ProtocolFaultsITCase extends ExactlyOnceTestBase {

    Stream<Arguments> steps() {
        List<Arguments> cases = new ArrayList<>();
        for (ProtocolStep step : ProtocolStep.values()) {
            for (ProtocolStep.Effect effect :
                    List.of(ProtocolStep.Effect.CUT, ProtocolStep.Effect.LASTING_ERROR)) {
                if (step.protocol == protocol) {
                    cases.add(Arguments.of(step, true, effect));
                    cases.add(Arguments.of(step, false, effect));
                }
            }
        }
        return cases.stream();
    }

    @ParameterizedTest(name = "{0}, before: {1}, {2}")
    @MethodSource("steps")
    void everyRowArrivesOnce(ProtocolStep step, boolean before, ProtocolStep.Effect effect) {
        job.parallelism(2).allowRestarts(100).checkpointEvery(Duration.ofMillis(100)).start();
        sendThroughCheckpoints(1);
        Fault fault = step.strike(step.around(db.embedded().faults(), before), effect);
        if (step.isPartOfRecovery()) {
            crashUntilFired(fault);
        }
        sendUntil(() -> fault.fired() == 1);
        sendThroughCheckpoints(1);

        finishAndCheck();
    }

    @ParameterizedTest
    @CsvSource({"PREPARE, STAGE, true", "PREPARE, STAGE, false", "COMMIT, COMMIT_APPLIED, false"})
    void tenThousandAppendsArriveOnceWithTheirLastPartialBatch(
            ProtocolStep ofXa, ProtocolStep staged, boolean before) {
        TableSchema log =
                TableSchema.builder(TableId.of("app", "events"))
                        .column("id", ColumnType.INTEGER)
                        .build();
        Fault fault = failOver(protocol == Delivery.XA ? ofXa : staged, before, 0);
        job.parallelism(2)
                .allowRestarts(3)
                .set(Db2SinkOptions.FLUSH_MAX_ROWS, 333)
                .set(Db2SinkOptions.MAX_COMMIT_ATTEMPTS, 1);

        job.sendAll(
                        IntStream.rangeClosed(1, 10_000)
                                .mapToObj(id -> Change.of(log, RowKind.INSERT, id))
                                .toList())
                .run();

        assertThat(fault.fired()).isOne();
        assertThat(job.restarts()).isOne();
        assertThat(db.query("SELECT COUNT(*), COUNT(DISTINCT ID) FROM APP.EVENTS").get(0))
                .extracting(count -> ((Number) count).intValue())
                .containsExactly(10_000, 10_000);
        assertNothingIsLeft();
    }

    /** The staged protocol would get over a lost connection without a restart. */
    private Fault failOver(ProtocolStep step, boolean before, int skip) {
        return step.strike(
                step.around(db.embedded().faults(), before).skip(skip),
                protocol == Delivery.XA
                        ? ProtocolStep.Effect.CUT
                        : ProtocolStep.Effect.LASTING_ERROR);
    }

    @Test
    void incrementsSumExactlyAcrossFailuresAroundTheCommit() {
        Counters counters = new Counters(db, job);
        Faults faults = db.embedded().faults();
        ProtocolStep.Effect effect =
                protocol == Delivery.XA
                        ? ProtocolStep.Effect.CUT
                        : ProtocolStep.Effect.LASTING_ERROR;
        ProtocolStep commit =
                protocol == Delivery.XA ? ProtocolStep.COMMIT : ProtocolStep.COMMIT_APPLIED;
        List<Fault> planned =
                List.of(
                        failOver(
                                protocol == Delivery.XA ? ProtocolStep.PREPARE : ProtocolStep.STAGE,
                                false,
                                2),
                        commit.strike(
                                faults.before(Call.COMMIT).matching("COUNTERS").skip(5), effect),
                        commit.strike(
                                faults.after(Call.COMMIT).matching("COUNTERS").skip(9), effect));
        job.parallelism(3).allowRestarts(5).set(Db2SinkOptions.MAX_COMMIT_ATTEMPTS, 1).start();

        job.awaitThat(
                () -> {
                    counters.increment(40);
                    return planned.stream().allMatch(fault -> fault.fired() == 1);
                });

        settleAndFinish();
        assertThat(job.restarts()).isPositive();
        counters.assertExact();
        assertNothingIsLeft();
    }
}
