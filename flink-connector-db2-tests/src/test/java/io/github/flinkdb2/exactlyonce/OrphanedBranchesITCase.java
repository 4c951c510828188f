// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.exactlyonce;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.internal.commit.xa.BranchId;
import io.github.flinkdb2.testkit.Call;
import java.sql.Statement;
import java.util.UUID;
import javax.sql.XAConnection;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.Test;

/** XA transactions that no checkpoint holds. */
class OrphanedBranchesITCase extends ExactlyOnceTestBase {

    @Test
    void aFailedRollbackFailsTheStart() {
        send(20);
        job.manualCheckpoints().holdCheckpoints().start().startCheckpoint();
        job.awaitThat(() -> db.inDoubt().size() == 1).cancel();
        db.embedded().faults().before(Call.ROLLBACK).failXa(XAException.XAER_RMERR);

        assertThat(job.releaseCheckpoints().start().awaitFailure())
                .hasMessageContaining("Rolling back the branch job/0/");

        job.run();
        check();
    }

    @Test
    void aBranchThatADyingAttemptPreparedLateIsFoundByALaterScan() throws Exception {
        send(10);
        job.manualCheckpoints().start().checkpoint();
        job.awaitThat(() -> count("APP.EVENTS") == 10);
        BranchId late = new BranchId("job", 0, UUID.randomUUID(), 1, 0);
        BranchId successors = new BranchId("job", 0, UUID.randomUUID(), 1, 1000);
        prepare(late);
        prepare(successors);

        job.awaitThat(() -> job.checkpoint() != null && !inDoubt().contains(late)).finish();

        assertThat(inDoubt()).containsExactly(successors);
        byHand(inspector -> inspector.rollBack(successors));
        check();
    }

    private void prepare(BranchId branch) throws Exception {
        XAConnection connection = db.connectXa();
        try (Statement statement = connection.getConnection().createStatement()) {
            connection.getXAResource().start(branch, XAResource.TMNOFLAGS);
            statement.execute("INSERT INTO APP.EVENTS VALUES (-1)");
            connection.getXAResource().end(branch, XAResource.TMSUCCESS);
            connection.getXAResource().prepare(branch);
        } finally {
            connection.close();
        }
    }
}
