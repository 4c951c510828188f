// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.exactlyonce;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.testkit.Fault;
import java.time.Duration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Restores under a new job id and at another parallelism, and the clean-up that goes with them. */
@BothProtocols
class RestoreITCase extends ExactlyOnceTestBase {

    @Test
    void aKillAfterPrepareIsRestoredAtTwoAndThenSix() {
        job.manualCheckpoints().parallelism(4).start();
        String checkpoint = killWithCheckpointedAndOrphanedBranches(4);

        job.parallelism(2).restore(checkpoint);
        checkpoint = killWithCheckpointedAndOrphanedBranches(2);

        send(100);
        job.parallelism(6).restore(checkpoint).finish();
        check();
        assertUndisturbed();
    }

    /** At-least-once waits for no checkpoint, so it could overtake another subtask's committer. */
    @Test
    void restoredRowsComeFirstThoughOneCommitterIsSlow() {
        job.manualCheckpoints().parallelism(4).start();
        String checkpoint = killWithCheckpointedAndOrphanedBranches(4);
        ProtocolStep commit =
                protocol == Delivery.XA ? ProtocolStep.COMMIT : ProtocolStep.MOVE_MARKER;
        Fault slow = commit.around(db.embedded().faults(), true).delay(Duration.ofSeconds(2));

        send(100);
        job.delivery(Delivery.AT_LEAST_ONCE).parallelism(3).restore(checkpoint).finish();

        assertThat(slow.fired()).isOne();
        workload.model.assertEquals(db);
    }

    /** A savepoint leaves its branches prepared, and the checkpoint after it never completes. */
    private String killWithCheckpointedAndOrphanedBranches(int writers) {
        job.checkpoint();
        job.checkpoint();
        job.awaitThat(() -> db.waitingCommits().isEmpty());
        send(200);
        String savepoint = job.awaitRead().savepoint();
        send(200);
        job.holdCheckpoints().startCheckpoint();
        job.awaitThat(() -> db.waitingCommits().size() == 2 * writers).cancel();
        job.releaseCheckpoints();
        return savepoint;
    }

    @ParameterizedTest
    @CsvSource({"4, 2", "2, 6", "1, 3", "3, 1"})
    void gatedRowsReachTheirNewWriterAheadOfNewerChanges(int from, int to) {
        String savepoint = savepointWithGatedRows(from);
        // Few enough to leave most keys to the restored rows.
        send(20);

        job.parallelism(to).restore(savepoint).finish();

        check();
        assertUndisturbed();
    }

    @Test
    void gatedRowsAndBranchesSurviveAChangeToAtLeastOnce() {
        String savepoint = savepointWithGatedRows(2);

        job.delivery(Delivery.AT_LEAST_ONCE).restore(savepoint).finish();

        check();
    }

    @Test
    void stateSurvivesAnEditOfTheJob() {
        String savepoint = savepointWithGatedRows(2);

        job.flink(PipelineOptions.OPERATOR_CHAINING, false)
                .alongside(env -> env.fromSequence(1, 3).sinkTo(new DiscardingSink<>()))
                .checkpointEvery(Duration.ofMillis(200));
        job.restore(savepoint).finish();

        check();
    }

    @Test
    void aSinkWithoutAUidIsRestoredAtAnotherParallelism() {
        job.withoutUid();
        String savepoint = savepointWithGatedRows(1);

        job.parallelism(3).restore(savepoint).finish();

        check();
    }

    /** Under the staged protocol, these rows wait in the staging table instead. */
    private String savepointWithGatedRows(int writers) {
        job.manualCheckpoints().parallelism(writers).start();
        send(300);
        job.awaitRead().savepoint();
        send(300);
        String savepoint = job.awaitRead().savepoint();
        if (protocol == Delivery.XA) {
            assertThat(job.metric("gatedRows")).isGreaterThanOrEqualTo(Workload.HOT_KEYS - 5);
        }
        assertThat(count("APP.ACCOUNTS")).as("committed rows").isZero();
        job.cancel();
        return savepoint;
    }

    @Test
    void aJobLeavesTheBranchesOfALongerPrefixAlone() {
        Workload otherRows = new Workload("other", 2, true);
        try (SinkJob other =
                newJob().manualCheckpoints().sink(sink -> sink.setTransactionalIdPrefix("job2"))) {
            other.sendAll(otherRows.next(100)).holdCheckpoints().start().startCheckpoint();
            other.awaitThat(() -> db.waitingCommits().size() == 1);

            send(100);
            String savepoint = job.manualCheckpoints().start().awaitRead().savepoint();
            send(100);
            job.holdCheckpoints().startCheckpoint();
            job.awaitThat(() -> db.waitingCommits().size() == 3).cancel();

            job.releaseCheckpoints().restore(savepoint).finish();

            assertThat(db.waitingCommits()).hasSize(1);
            other.releaseCheckpoints().finish();
            otherRows.model.assertEquals(db);
            check();
        }
    }
}
