// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.exactlyonce;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.TruncatePolicy;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import io.github.flinkdb2.testkit.Faults;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables change while rows wait for their checkpoint. */
@BothProtocols
class SchemaChangeUnderLoadITCase extends ExactlyOnceTestBase {

    enum Crash {
        NONE,
        BEFORE_DDL,
        AFTER_DDL
    }

    static Stream<Arguments> cases() {
        return Stream.of(false, true)
                .flatMap(
                        appends ->
                                Arrays.stream(Crash.values())
                                        .map(crash -> Arguments.of(appends, crash)));
    }

    @ParameterizedTest(name = "appends: {0}, crash: {1}")
    @MethodSource("cases")
    void aColumnIsAddedUnderLoad(boolean appends, Crash crash) {
        workload = appends ? Workload.mixed() : Workload.keyedOnly();
        job.parallelism(4).allowRestarts(6).start();
        sendThroughCheckpoints(2);
        Fault fault = null;
        if (crash != Crash.NONE) {
            Faults faults = db.embedded().faults();
            // The sink retries a lost connection, but not this.
            fault =
                    (crash == Crash.BEFORE_DDL
                                    ? faults.before(Call.DDL)
                                    : faults.after(Call.COMMIT))
                            .matching("ADD COLUMN")
                            .fail(-289);
        }

        send(200);
        workload.addColumn();
        sendThroughCheckpoints(3);

        finishAndCheck();
        if (fault != null) {
            assertThat(fault.fired()).isOne();
            assertThat(job.restarts()).isPositive();
        } else if (!appends || protocol == Delivery.STAGED) {
            assertThat(job.restarts()).isZero();
        }
    }

    @Test
    void aColumnAddedBeforeACheckpointIsWrittenAfterACrash() {
        job.allowRestarts(3).start();
        send(20);
        workload.addColumn();
        sendThroughCheckpoints(2);

        job.crash();
        send(20);

        finishAndCheck();
    }

    @Test
    void aTruncateIsPartOfTheBranch() {
        job.set(Db2SinkOptions.TRUNCATES, TruncatePolicy.APPLY)
                .parallelism(4)
                .manualCheckpoints()
                .allowRestarts(1)
                .start();
        send(100);
        job.checkpoint();
        job.awaitThat(() -> count("APP.EVENTS") == 100);

        send(100);
        job.send(TableId.of("app", "accounts"), TableId.of("app", "events"));
        workload = new Workload("app", 5, true);
        send(30);
        job.awaitThat(() -> job.metric("APP.EVENTS.numInserts") == 230);

        assertThat(count("APP.EVENTS")).isEqualTo(100);
        job.crash().finish();
        check();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void writesResumeAfterChangesThatNeedAReorg(boolean crashBeforeReorg) {
        Column id = Column.of("id", ColumnType.INTEGER);
        Column name = Column.of("name", ColumnType.string(5));
        Column wide = Column.of("n", ColumnType.BIGINT);
        Column narrow = Column.of("n", ColumnType.INTEGER);
        List<Change> changes =
                List.of(
                        insert(
                                List.of(
                                        id,
                                        narrow,
                                        name.notNull(),
                                        Column.of("gone", ColumnType.INTEGER).notNull()),
                                1,
                                1,
                                "a",
                                1),
                        insert(List.of(id, narrow, name.notNull()), 2, 2, "b"),
                        insert(List.of(id, wide, name.notNull()), 3, Long.MAX_VALUE, "c"),
                        insert(List.of(id, wide, name), 4, 4L, null));
        Fault crash =
                crashBeforeReorg
                        ? db.embedded().faults().before(Call.REORG).times(3).fail(-289)
                        : null;
        job.parallelism(2).allowRestarts(3).start();

        for (int i = 0; i < changes.size(); i++) {
            long rows = i + 1;
            job.send(changes.get(i))
                    .awaitThat(
                            () -> job.metric("APP.T.numUpserts") >= rows && count("APP.T") == rows);
        }

        finishAndCheck();
        if (crash != null) {
            assertThat(crash.fired()).isEqualTo(3);
        }
    }

    /** Under lenient, Db2 keeps the old column, so older rows still fit when they are replayed. */
    @Test
    void aRenameAndADropAreReplayedWithoutHarm() {
        Column id = Column.of("id", ColumnType.INTEGER);
        job.manualCheckpoints().allowRestarts(1).start().checkpoint();
        job.send(
                insert(List.of(id, Column.of("old", ColumnType.INTEGER)), 1, 10),
                insert(List.of(id, Column.of("renamed", ColumnType.INTEGER)), 2, 20),
                insert(List.of(id), 3));
        job.awaitThat(() -> job.metric("APP.T.numUpserts") == 3);

        job.crash().finish();

        check();
    }

    @Test
    void anAlterThatAnotherApplicationBlocksFailsInTime() throws Exception {
        workload = Workload.keyedOnly();
        job.set(Db2SinkOptions.SCHEMA_CHANGE_TIMEOUT, Duration.ofSeconds(1)).start();
        sendThroughCheckpoints(1);
        try (Connection other = db.connect();
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            statement.execute("INSERT INTO APP.ACCOUNTS (ID) VALUES (-1)");
            workload.addColumn();
            send(1);

            assertThat(job.awaitFailure())
                    .hasMessageContainingAll("APP.ACCOUNTS", "sink.schema-change.timeout");
            other.rollback();
        }
    }

    private Change insert(List<Column> columns, Object... values) {
        return workload.model.apply(
                Change.of(
                        TableSchema.of(TableId.of("app", "t"), columns, List.of("id")),
                        RowKind.INSERT,
                        values));
    }
}
