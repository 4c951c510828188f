// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.exactlyonce;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.internal.commit.xa.BranchId;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import io.github.flinkdb2.testkit.Faults;
import java.time.Duration;
import java.util.Set;
import javax.transaction.xa.XAException;
import org.junit.jupiter.api.Test;

/** Failures that leave XA transactions behind. */
class BranchFaultsITCase extends ExactlyOnceTestBase {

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
