// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.exactlyonce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import io.github.flinkdb2.testkit.Faults;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Locks of others, lost connections and missing tables, under both guarantees. */
class ConnectionTroubleITCase extends ExactlyOnceTestBase {
    private static final TableSchema ITEMS =
            TableSchema.builder(TableId.of("app", "items"))
                    .column("id", ColumnType.INTEGER)
                    .column("v", ColumnType.INTEGER)
                    .primaryKey("id")
                    .build();

    private Change change(RowKind kind, int id, int value) {
        return workload.model.apply(Change.of(ITEMS, kind, id, value));
    }

    private void writeTwoRows() {
        job.send(change(RowKind.INSERT, 1, 0), change(RowKind.INSERT, 2, 0))
                .manualCheckpoints()
                .start()
                .checkpoint();
        job.awaitThat(() -> count("APP.ITEMS") == 2);
    }

    @ParameterizedTest
    @EnumSource
    void aLockOfAnotherApplicationEndsInAnErrorThatNamesTheTable(Delivery delivery)
            throws Exception {
        job.delivery(delivery)
                .set(Db2SinkOptions.LOCK_TIMEOUT, Duration.ofSeconds(1))
                .set(Db2SinkOptions.MAX_RETRIES, 1);
        writeTwoRows();
        try (Connection other = db.connect();
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            statement.execute("UPDATE APP.ITEMS SET V = 9 WHERE ID = 1");

            job.send(change(RowKind.UPDATE_AFTER, 1, 1)).endInput();
            assertThat(job.awaitFailure())
                    .isNotInstanceOf(BadInputException.class)
                    .hasMessageContainingAll(
                            "APP.ITEMS", "SQLCODE=-911", "connection.lock-timeout");
            other.rollback();
        }
        assertNothingIsLocked();
    }

    @Test
    void aCancelDoesNotWaitForALock() throws Exception {
        job.set(Db2SinkOptions.LOCK_TIMEOUT, Duration.ofMinutes(4));
        writeTwoRows();
        try (Connection other = db.connect();
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            statement.execute("UPDATE APP.ITEMS SET V = 9 WHERE ID = 1");
            Fault writing =
                    db.embedded().faults().before(Call.WRITE).matching("MERGE").run(() -> {});

            job.send(change(RowKind.UPDATE_AFTER, 1, 1))
                    .awaitThat(() -> writing.fired() == 1)
                    .cancel();

            SinkJob.eventually()
                    .until(
                            () ->
                                    db.embedded().openConnections() == 1
                                            && db.embedded().unfinishedBranches() == 0);
            other.rollback();
        }
    }

    @ParameterizedTest
    @EnumSource
    void connectionsThatTheServerClosedWhileIdleAreReplaced(Delivery delivery) {
        job.delivery(delivery);
        writeTwoRows();

        db.embedded().cutConnections();
        job.send(change(RowKind.UPDATE_AFTER, 1, 1), change(RowKind.DELETE, 2, 0));
        send(5);

        job.finish();
        check();
    }

    @Test
    void aConnectionLostInTheMiddleOfABranchFailsOverAndReplays() {
        job.manualCheckpoints().allowRestarts(1).start();
        send(50);
        job.awaitThat(() -> job.metric("APP.EVENTS.numInserts") == 50);

        db.embedded().cutConnections();
        send(50);

        job.finish();
        assertThat(job.restarts()).isOne();
        check();
    }

    @ParameterizedTest
    @MethodSource("momentsOfAFlush")
    void aFlushThatLosesItsConnectionIsRepeatedFromTheBuffer(
            Delivery delivery, Call call, boolean before) {
        cutOneFlush(delivery, call, before, RowKind.UPDATE_AFTER, "MERGE");
    }

    @ParameterizedTest
    @MethodSource("momentsOfAFlush")
    void soIsOneThatInsertsNewRows(Delivery delivery, Call call, boolean before) {
        // With this option, new rows are inserted however few a flush has.
        job.set(Db2SinkOptions.ROWS_PER_STATEMENT, 1);
        cutOneFlush(delivery, call, before, RowKind.INSERT, "INSERT INTO \"APP\".\"ITEMS\"");
    }

    private static Stream<Arguments> momentsOfAFlush() {
        return Stream.of(
                arguments(Delivery.AT_LEAST_ONCE, Call.WRITE, true),
                arguments(Delivery.AT_LEAST_ONCE, Call.WRITE, false),
                arguments(Delivery.AT_LEAST_ONCE, Call.COMMIT, true),
                arguments(Delivery.AT_LEAST_ONCE, Call.COMMIT, false),
                arguments(Delivery.STAGED, Call.WRITE, true),
                arguments(Delivery.STAGED, Call.WRITE, false),
                arguments(Delivery.STAGED, Call.COMMIT, true),
                arguments(Delivery.STAGED, Call.COMMIT, false),
                arguments(Delivery.XA, Call.WRITE, true),
                arguments(Delivery.XA, Call.WRITE, false),
                arguments(Delivery.XA, Call.COMMIT, true));
    }

    private void cutOneFlush(
            Delivery delivery, Call call, boolean before, RowKind kind, String sql) {
        Faults faults = db.embedded().faults();
        Fault cut = (before ? faults.before(call) : faults.after(call)).matching(sql).cut();

        job.delivery(delivery)
                .sendAll(IntStream.range(0, 100).mapToObj(id -> change(kind, id, id)).toList())
                .run();

        assertThat(cut.fired()).isOne();
        check();
    }

    @Test
    void atLeastOnceRetriesTransientErrorsAsOftenAsItIsTold() {
        Fault deadlocks =
                db.embedded().faults().before(Call.WRITE).matching("MERGE").times(100).fail(-911);

        Db2SinkException failure =
                job.delivery(Delivery.AT_LEAST_ONCE)
                        .set(Db2SinkOptions.MAX_RETRIES, 2)
                        .runToFailure(change(RowKind.INSERT, 1, 1));

        assertThat(deadlocks.fired()).isEqualTo(3);
        assertThat(failure).hasMessageContaining("Writing to APP.ITEMS failed");
    }

    @ParameterizedTest
    @EnumSource
    void connectionsStayBoundedOverThirtyRestarts(Delivery delivery) {
        Counters counters = new Counters(db, job);
        AtomicInteger peak = new AtomicInteger();
        db.embedded()
                .faults()
                .after(Call.CONNECT)
                .times(10_000)
                .run(() -> peak.accumulateAndGet(db.embedded().openConnections(), Math::max));
        db.execute("DROP TABLE APP.COUNTERS");
        counters.increment(100);

        job.delivery(delivery)
                .parallelism(2)
                .allowRestarts(1000)
                .start()
                .awaitThat(() -> job.restarts() >= 30)
                .cancel();

        assertThat(peak.get()).isBetween(1, 2 * 4 + 1);
        assertNothingIsLocked();
    }
}
