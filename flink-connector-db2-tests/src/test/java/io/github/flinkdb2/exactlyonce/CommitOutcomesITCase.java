// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.exactlyonce;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import io.github.flinkdb2.testkit.Faults;
import java.util.List;
import java.util.stream.IntStream;
import javax.transaction.xa.XAException;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every answer that Db2 can give to a prepare or a commit. */
class CommitOutcomesITCase extends ExactlyOnceTestBase {

    @BeforeEach
    void sendRows() {
        job.manualCheckpoints();
        send(50);
    }

    private Faults.Builder beforeCommit() {
        return db.embedded().faults().before(Call.COMMIT).matching("MERGE");
    }

    @ParameterizedTest
    @ValueSource(ints = {XAException.XAER_RMFAIL, XAException.XA_RETRY})
    void aCommitThatCouldNotBeMadeIsRepeatedWithoutARestart(int code) {
        Fault fault = beforeCommit().times(2).failXa(code);

        job.run();

        assertThat(fault.fired()).isEqualTo(2);
        check();
    }

    @ParameterizedTest
    @ValueSource(ints = {XAException.XAER_RMERR, XAException.XAER_PROTO, XAException.XAER_INVAL})
    void anErrorFailsTheJobAndTheRestoreCommits(int code) {
        beforeCommit().failXa(code);

        String checkpoint = job.start().checkpoint();

        assertThat(job.awaitFailure())
                .isNotInstanceOf(BadInputException.class)
                .hasMessageContainingAll("Committing the branch job/0/", "XAER_");
        assertThat(db.inDoubt()).hasSize(1);
        job.restore(checkpoint).finish();
        check();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFinishedCommitCanBeReplayed(boolean markers) {
        String checkpoint = job.set(Db2SinkOptions.COMMIT_MARKERS, markers).start().checkpoint();
        job.awaitThat(() -> count("APP.EVENTS") == 50).cancel();

        job.restore(checkpoint).finish();

        check();
    }

    @Test
    void aReplayedCommitIsProvedByALaterMarkerOnceItsOwnIsPruned() {
        String savepoint = job.start().awaitRead().savepoint();
        for (int i = 0; i < 3; i++) {
            send(5);
            job.checkpoint();
        }
        job.awaitThat(() -> count("APP.EVENTS") == 65).finish();
        assertThat(count("FLINK_DB2_COMMITS")).as("only the newest marker").isOne();

        job.restore(savepoint).awaitSuccess();

        assertThat(count("APP.EVENTS"))
                .as("what followed the savepoint is written again")
                .isEqualTo(80);
    }

    @Test
    void aCheckpointedBranchThatWasRolledBackByHandIsReportedAsLost() {
        String checkpoint = loseCheckpointedBranch();

        Db2SinkException failure = job.allowRestarts(5).restore(checkpoint).awaitFailure();

        assertThat(failure)
                .hasMessageContainingAll("Its rows are lost", "sink.fail-on-lost-branch");
        assertThat(job.restarts()).isZero();
    }

    @Test
    void theLossCanBeAccepted() {
        String checkpoint = loseCheckpointedBranch();
        send(7);

        job.set(Db2SinkOptions.FAIL_ON_LOST_BRANCH, false).restore(checkpoint).finish();

        assertThat(count("APP.EVENTS")).isEqualTo(7);
        assertNothingIsLeft();
    }

    private String loseCheckpointedBranch() {
        String savepoint = job.start().awaitRead().savepoint();
        job.cancel();
        byHand(inspector -> inspector.rollBack(inspector.inDoubt().get(0)));
        return savepoint;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBranchOfThisRunThatDb2HasForgottenIsReportedAsLost(boolean markers) {
        job.set(Db2SinkOptions.COMMIT_MARKERS, markers).holdCheckpoints().start().startCheckpoint();
        job.awaitThat(() -> db.inDoubt().size() == 1);

        byHand(inspector -> inspector.rollBack(inspector.inDoubt().get(0)));

        assertThat(job.releaseCheckpoints().awaitFailure())
                .hasMessageContaining("Its rows are lost");
    }

    @ParameterizedTest
    @ValueSource(
            ints = {
                XAException.XA_HEURRB,
                XAException.XA_HEURMIX,
                XAException.XA_HEURHAZ,
                XAException.XA_RBROLLBACK,
                XAException.XA_RBTIMEOUT
            })
    void aHeuristicRollbackStopsTheJob(int code) {
        beforeCommit().failXa(code);

        assertThat(job.allowRestarts(5).runToFailure())
                .hasMessageContainingAll("Db2 answered XA_", "lost");
        assertThat(job.restarts()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {XAException.XA_HEURCOM, XAException.XAER_RMERR, XAException.XAER_NOTA})
    void anErrorAfterTheCommitTookEffectIsASuccess(int code) {
        Fault fault = db.embedded().faults().after(Call.COMMIT).matching("MERGE").failXa(code);

        job.run();

        assertThat(fault.fired()).isOne();
        check();
    }

    @ParameterizedTest
    @CsvSource({
        "START, -8",
        "START, -9",
        "END, 100",
        "PREPARE, 100",
        "PREPARE, 106",
        "PREPARE, -4"
    })
    void aBranchThatIsRefusedBeforeItsCheckpointIsReplayed(Call call, int code) {
        Fault fault = db.embedded().faults().before(call).failXa(code);

        job.allowRestarts(1).run();

        assertThat(fault.fired()).isOne();
        assertThat(job.restarts()).isOne();
        check();
    }

    @Test
    void anOrphanThatWasCommittedByHandStopsTheJob() {
        job.holdCheckpoints().start().startCheckpoint();
        job.awaitThat(() -> db.inDoubt().size() == 1).cancel();
        db.embedded().faults().before(Call.ROLLBACK).failXa(XAException.XA_HEURCOM);

        assertThat(job.allowRestarts(5).start().awaitFailure())
                .hasMessageContainingAll("committed by hand", "XA_HEURCOM");
    }

    @Test
    void emptyCheckpointsAndAReadOnlyVoteAreFollowedByNoCommit() {
        TableSchema keyed =
                TableSchema.builder(TableId.of("app", "empty"))
                        .column("id", ColumnType.INTEGER)
                        .primaryKey("id")
                        .build();
        job.set(Db2SinkOptions.COMMIT_MARKERS, false).send(keyed).start().checkpoint();
        job.awaitThat(() -> count("APP.EVENTS") == 50);
        Faults faults = db.embedded().faults();
        Fault starts = faults.before(Call.START).times(100).run(() -> {});
        Fault prepares = faults.after(Call.PREPARE).times(100).run(() -> {});
        Fault commits = faults.before(Call.COMMIT).times(100).run(() -> {});

        IntStream.range(0, 10).forEach(i -> job.checkpoint());
        job.send(Change.of(keyed, RowKind.DELETE, 404)).checkpoint();
        job.finish();

        assertThat(List.of(starts.fired(), prepares.fired(), commits.fired()))
                .containsExactly(1, 1, 0);
        check();
    }
}
