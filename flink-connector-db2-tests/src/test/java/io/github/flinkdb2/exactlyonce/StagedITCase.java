// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.exactlyonce;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.options.BadRowPolicy;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.EarlyCommit;
import io.github.flinkdb2.options.TableOrganization;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import io.github.flinkdb2.testkit.Faults;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What only the staged protocol promises, and what can go wrong only with it. */
class StagedITCase extends ExactlyOnceTestBase {
    private static final String STAGING = "\"FLINK_DB2_STAGED_job\"";
    private static final TableSchema ITEMS =
            TableSchema.builder(TableId.of("app", "items"))
                    .column("id", ColumnType.INTEGER)
                    .column("v", ColumnType.INTEGER)
                    .primaryKey("id")
                    .build();

    StagedITCase() {
        protocol = Delivery.STAGED;
    }

    /** Returns a savepoint whose rows are all staged and not applied. */
    private String killWithStagedRows() {
        String savepoint = job.manualCheckpoints().start().awaitRead().savepoint();
        job.cancel();
        assertThat(db.waitingCommits()).isNotEmpty();
        return savepoint;
    }

    /** A row takes more than 100 bytes of the log's 262,144, and one of the list's 800 locks. */
    @ParameterizedTest
    @EnumSource
    void aCheckpointOfTenTimesTheLogAndTheLockListIsAppliedOnce(TableOrganization organization) {
        Map.of(
                        "locklist",
                        "50",
                        "maxlocks",
                        "25",
                        "logfilsiz",
                        "16",
                        "logprimary",
                        "2",
                        "logsecond",
                        "2")
                .forEach(db.embedded()::configure);
        TableSchema appends =
                TableSchema.builder(TableId.of("app", "log"))
                        .column("n", ColumnType.INTEGER)
                        .column("text", ColumnType.string(100))
                        .build();
        IntStream.range(0, 27_000)
                .forEach(
                        n ->
                                job.send(
                                        workload.model.apply(
                                                Change.of(
                                                        appends,
                                                        RowKind.INSERT,
                                                        n,
                                                        "x".repeat(100)))));
        send(500);
        Fault crash =
                ProtocolStep.COMMIT_APPLIED.strike(
                        ProtocolStep.COMMIT_APPLIED.around(db.embedded().faults(), false).skip(100),
                        ProtocolStep.Effect.LASTING_ERROR);

        job.set(Db2SinkOptions.TABLE_ORGANIZATION, organization)
                .parallelism(4)
                .manualCheckpoints()
                .allowRestarts(1)
                .start()
                .checkpoint();
        job.awaitThat(() -> db.waitingCommits().isEmpty()).finish();

        assertThat(crash.fired()).isOne();
        assertThat(db.embedded().lockEscalations()).isZero();
        check();
    }

    @Test
    void noTransactionHasMoreRowsThanAFlushMayHaveEvenIfTheyWereStagedWithMore() {
        send(500);
        String savepoint = killWithStagedRows();
        List<Long> counts = new CopyOnWriteArrayList<>(List.of(0L));
        ProtocolStep.COMMIT_APPLIED
                .around(db.embedded().faults(), false)
                .times(1000)
                .run(() -> counts.add(count("APP.EVENTS")));

        job.set(Db2SinkOptions.FLUSH_MAX_ROWS, 30).restore(savepoint).finish();

        assertThat(
                        IntStream.range(1, counts.size())
                                .mapToLong(i -> counts.get(i) - counts.get(i - 1))
                                .max())
                .hasValue(30);
        check();
    }

    @Test
    void aTransactionThatFillsTheLogIsSplit() {
        send(500);
        String savepoint = killWithStagedRows();
        db.embedded().setLogLimit(20);

        job.restore(savepoint).finish();
        check();
    }

    @Test
    void aKillLeavesNothingInDoubtAndNoLock() {
        job.parallelism(3).start();
        sendThroughCheckpoints(2);
        job.holdCheckpoints();
        send(300);
        job.awaitThat(() -> !db.waitingCommits().isEmpty()).cancel();
        SinkJob.eventually().until(() -> db.embedded().openConnections() == 0);

        assertThat(db.inDoubt()).isEmpty();
        db.execute(
                "SET CURRENT LOCK TIMEOUT NOT WAIT",
                "LOCK TABLE APP.ACCOUNTS IN EXCLUSIVE MODE",
                "LOCK TABLE APP.EVENTS IN EXCLUSIVE MODE",
                "LOCK TABLE " + STAGING + " IN EXCLUSIVE MODE");
        job.releaseCheckpoints().restoreLatestCheckpoint().finish();
        check();
    }

    @Test
    void anAlterNeedsNoEarlyCommitAndNoRestart() {
        job.set(Db2SinkOptions.EARLY_COMMIT, EarlyCommit.NEVER)
                .parallelism(3)
                .manualCheckpoints()
                .start();
        send(200);
        job.awaitRead().savepoint();
        workload.addColumn();
        send(200);
        job.awaitThat(() -> job.metric("APP.EVENTS.numInserts") == 400);

        assertThat(db.query("SELECT ADDED0 FROM APP.EVENTS")).isEmpty();
        job.finish();
        check();
        assertUndisturbed();
    }

    @Test
    void aServerThatRefusesXaIsNoObstacle() {
        Stream.of(Call.START, Call.RECOVER)
                .forEach(
                        call ->
                                db.embedded()
                                        .faults()
                                        .before(call)
                                        .times(1000)
                                        .failXa(XAException.XAER_RMERR));
        send(100);
        job.run();
        check();
    }

    @ParameterizedTest
    @CsvSource({
        "DDL, CREATE TABLE, true",
        "COMMIT, CREATE TABLE, false",
        "DDL, DROP TABLE, true",
        "COMMIT, DROP TABLE, false"
    })
    void aConnectionIsLostWhileTheStagingTableComesOrGoes(Call call, String verb, boolean before) {
        Faults faults = db.embedded().faults();
        Fault cut =
                (before ? faults.before(call) : faults.after(call))
                        .matching(verb + " \"DB2INST1\"." + STAGING)
                        .cut();
        send(100);
        job.parallelism(2).run();
        assertThat(cut.fired()).isOne();
        check();
    }

    @Test
    void aRowThatDb2RefusesWaitsUntilItHasSomewhereToGo() {
        db.execute(
                "CREATE TABLE APP.ITEMS (ID INTEGER NOT NULL PRIMARY KEY, V INTEGER CHECK (V >"
                        + " 0))");
        job.send(
                Change.of(ITEMS, RowKind.INSERT, 1, 1),
                Change.of(ITEMS, RowKind.INSERT, 2, -1),
                Change.of(ITEMS, RowKind.INSERT, 3, 3));
        String checkpoint = job.manualCheckpoints().allowRestarts(5).start().checkpoint();
        assertThat(job.awaitFailure())
                .hasMessageContainingAll("APP.ITEMS", "-545", "sink.bad-rows", "The rows stay in");

        job.set(Db2SinkOptions.BAD_ROWS, BadRowPolicy.DEAD_LETTER).restore(checkpoint).finish();

        assertThat(db.query("SELECT ID FROM APP.ITEMS ORDER BY ID"))
                .containsExactly(List.of(1), List.of(3));
        assertThat(db.query("SELECT EVENT FROM FLINK_DB2_DEAD_LETTERS"))
                .containsExactly(List.of("UPSERT {ID=2, V=-1}"));
        assertNothingIsLeft();
    }

    @Test
    void rowsWaitForAColumnThatWasDroppedUnderThem() {
        job.send(workload.model.apply(Change.of(ITEMS, RowKind.INSERT, 1, 7)));
        String savepoint = killWithStagedRows();
        db.execute("ALTER TABLE APP.ITEMS DROP COLUMN V");
        assertThat(job.restore(savepoint).awaitFailure())
                .hasMessageContaining("The column V of APP.ITEMS was dropped");

        db.execute("ALTER TABLE APP.ITEMS ADD COLUMN V BIGINT");
        job.restore(savepoint).finish();
        check();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELETE FROM " + STAGING,
                "DROP TABLE " + STAGING,
                "DELETE FROM FLINK_DB2_COMMITS"
            })
    void aLossIsReportedAndCanBeAccepted(String byHand) {
        send(50);
        String savepoint = killWithStagedRows();
        db.execute(byHand);
        assertThat(job.allowRestarts(5).restore(savepoint).awaitFailure())
                .hasMessageContainingAll("are lost", "sink.fail-on-lost-branch");

        send(7);
        job.set(Db2SinkOptions.FAIL_ON_LOST_BRANCH, false).restore(savepoint).finish();
        assertThat(count("APP.EVENTS")).isEqualTo(7);
        assertThat(db.stagingTables()).isEmpty();
    }

    @Test
    void aStartWithoutStateDiscardsWhatAnEarlierJobStaged() {
        send(50);
        job.parallelism(4);
        killWithStagedRows();
        job.parallelism(3).run();
        check();
    }

    @Test
    void aStagingTableThatTheUserMadeIsUsedAndKept() {
        db.execute(
                "CREATE TABLE "
                        + STAGING
                        + " (ATTEMPT CHAR(36) NOT NULL, LAST_ROW BIGINT NOT NULL, ROW_COUNT"
                        + " INTEGER, SUBTASK INTEGER, AFTER_CHECKPOINT BIGINT, FORMAT INTEGER,"
                        + " FLUSH BLOB(1G), PRIMARY KEY (ATTEMPT, LAST_ROW))");
        send(50);
        job.run();
        workload.model.assertEquals(db);
        assertThat(count(STAGING)).isZero();
    }
}
