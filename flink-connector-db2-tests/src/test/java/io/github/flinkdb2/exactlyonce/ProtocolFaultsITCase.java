// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.exactlyonce;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.internal.commit.xa.BranchId;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import io.github.flinkdb2.testkit.Faults;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A failure at each step of the protocol, before and after the call takes effect. */
class ProtocolFaultsITCase extends ExactlyOnceTestBase {

    static Stream<Arguments> steps() {
        return Stream.of(
                        Call.START,
                        Call.WRITE,
                        Call.END,
                        Call.PREPARE,
                        Call.COMMIT,
                        Call.ROLLBACK,
                        Call.RECOVER)
                .flatMap(
                        call ->
                                Stream.of(true, false)
                                        .flatMap(
                                                before ->
                                                        Stream.of(true, false)
                                                                .map(
                                                                        cut ->
                                                                                Arguments.of(
                                                                                        call,
                                                                                        before,
                                                                                        cut))));
    }

    @ParameterizedTest(name = "{0}, before: {1}, connection cut: {2}")
    @MethodSource("steps")
    void everyRowArrivesOnce(Call call, boolean before, boolean cut) {
        job.parallelism(2).allowRestarts(100).checkpointEvery(Duration.ofMillis(100)).start();
        sendThroughCheckpoints(1);

        Faults.Builder step =
                before ? db.embedded().faults().before(call) : db.embedded().faults().after(call);
        if (call == Call.WRITE || call == Call.COMMIT) {
            step.matching("EVENTS");
        }
        Fault fault =
                cut
                        ? step.cut()
                        : call == Call.WRITE
                                ? step.fail(-911)
                                : step.failXa(XAException.XAER_RMERR);
        if (call == Call.ROLLBACK || call == Call.RECOVER) {
            crashUntilFired(fault);
        }
        sendUntil(() -> fault.fired() == 1);
        sendThroughCheckpoints(1);

        finishAndCheck();
    }

    @ParameterizedTest
    @CsvSource({"PREPARE, true", "PREPARE, false", "COMMIT, false"})
    void tenThousandAppendsArriveOnceWithTheirLastPartialBatch(Call call, boolean before) {
        TableSchema log =
                TableSchema.builder(TableId.of("app", "log"))
                        .column("id", ColumnType.INTEGER)
                        .build();
        Faults faults = db.embedded().faults();
        Fault fault =
                (before ? faults.before(call) : faults.after(call))
                        .matching("INSERT INTO \"APP\".\"LOG\"")
                        .cut();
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
        assertThat(db.query("SELECT COUNT(*), COUNT(DISTINCT ID) FROM APP.LOG").get(0))
                .extracting(count -> ((Number) count).intValue())
                .containsExactly(10_000, 10_000);
        assertNothingIsLeft();
    }

    /** No later attempt can find such a branch, and it would keep its locks for an hour. */
    @Test
    void aBranchThatWasEndedButNotPreparedIsRolledBackThroughFurtherFailures() {
        Faults faults = db.embedded().faults();
        faults.after(Call.END).cut();
        Fault rollbacks = faults.before(Call.ROLLBACK).matching("MERGE").times(2).cut();
        send(50);

        job.allowRestarts(1).set(Db2SinkOptions.LOCK_TIMEOUT, Duration.ofSeconds(5)).run();

        assertThat(rollbacks.fired()).isEqualTo(2);
        check();
    }

    @Test
    void incrementsSumExactlyAcrossFailuresAroundTheCommit() {
        Counters counters = new Counters(db, job);
        Faults faults = db.embedded().faults();
        List<Fault> planned =
                List.of(
                        faults.after(Call.PREPARE).skip(2).cut(),
                        faults.before(Call.COMMIT).matching("COUNTERS").skip(5).cut(),
                        faults.after(Call.COMMIT).matching("COUNTERS").skip(9).cut());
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

    /** The two sinks share no edge, so each is a failover region of its own. */
    @Test
    void aRegionFailsOverWithoutTouchingTheBranchesOfAnother() {
        Workload other = new Workload("other", 2, true);
        try (SinkJob second =
                newJob().parallelism(2).sink(sink -> sink.setTransactionalIdPrefix("job2"))) {
            job.parallelism(2)
                    .allowRestarts(2)
                    .manualCheckpoints()
                    .alongside(env -> second.manualCheckpoints().addTo(env, "second"))
                    .start();
            send(200);
            second.sendAll(other.next(200));
            job.awaitThat(() -> job.metric("OTHER.EVENTS.numInserts") == 200)
                    .holdCheckpoints()
                    .startCheckpoint();
            job.awaitThat(() -> db.inDoubt().size() == 4);
            Set<BranchId> before = inDoubt();
            assertThat(before).as("all Xids differ").hasSize(4);

            // The appends begin the next branch while the last is prepared.
            Fault begin = db.embedded().faults().before(Call.START).failXa(XAException.XAER_RMERR);
            send(10);
            job.awaitThat(
                    () ->
                            begin.fired() == 1
                                    && job.restarts() == 1
                                    && inDoubt().stream()
                                            .noneMatch(branch -> branch.prefix().equals("job")));

            assertThat(inDoubt()).hasSize(2).isSubsetOf(before);
            assertThat(job.executions().filter(execution -> execution.getAttemptNumber() == 0))
                    .as("the other region's tasks")
                    .hasSize(3);
            job.releaseCheckpoints().checkpoint();
            second.endInput();
            job.finish();
            other.model.assertEquals(db);
            check();
        }
    }
}
