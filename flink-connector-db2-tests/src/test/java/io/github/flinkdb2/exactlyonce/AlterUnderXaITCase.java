// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.exactlyonce;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.EarlyCommit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** ALTER TABLE waits for every branch on its table, and those wait for a checkpoint. */
class AlterUnderXaITCase extends ExactlyOnceTestBase {

    @Test
    void keyedRowsAreCommittedEarlyWithinOneCheckpointInterval() {
        workload = Workload.keyedOnly();
        job.parallelism(2).manualCheckpoints().start();
        writeAndAwait(200);
        job.savepoint();
        send(200);

        workload.addColumn();
        send(200);

        job.awaitThat(() -> count("APP.ACCOUNTS") > 0).checkpoint();
        job.finish();
        check();
        assertThat(job.restarts()).isZero();
    }

    @Test
    void aCrashAfterAnEarlyCommitReplaysToTheSameRows() {
        workload = Workload.keyedOnly();
        job.parallelism(2).manualCheckpoints().allowRestarts(1).start();
        writeAndAwait(200);
        workload.addColumn();
        send(200);
        job.awaitThat(() -> count("APP.ACCOUNTS") > 0);

        job.crash().finish();

        check();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void appendsOrTheOptionMakeTheWriterRollBackAndReplay(boolean appends) {
        workload = appends ? Workload.mixed() : Workload.keyedOnly();
        job.set(Db2SinkOptions.EARLY_COMMIT, appends ? EarlyCommit.KEYED_ONLY : EarlyCommit.NEVER)
                .parallelism(2)
                .manualCheckpoints()
                .allowRestarts(2)
                .start();
        writeAndAwait(200);

        workload.addColumn();
        send(200);

        job.awaitThat(() -> job.restarts() > 0).awaitRunning().awaitRead();
        assertThat(count("APP.ACCOUNTS")).as("nothing is committed early").isZero();
        job.finish();
        check();
    }

    /** Leaves every writer with an open branch. */
    private void writeAndAwait(int changes) {
        send(changes);
        job.awaitRead().awaitThat(() -> db.embedded().unfinishedBranches() == 2);
    }
}
