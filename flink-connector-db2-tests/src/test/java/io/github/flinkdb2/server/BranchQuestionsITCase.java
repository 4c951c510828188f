// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.flinkdb2.support.Db2Server;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.apache.flink.util.function.ThrowingRunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class BranchQuestionsITCase extends ServerTest {

    private static final int LOCK_TIMEOUT = -911;
    private static final int STATEMENT_LOCK_TIMEOUT = -913;

    @Test
    void anotherConnectionCommitsThePreparedBranchOfAKilledClient() throws Exception {
        Client writer = client();
        Xid whileAlive = writer.prepared(1);
        Xid afterDeath = writer.prepared(2);
        XAResource committer = client().xa();

        committer.commit(whileAlive, false);
        writer.die();
        committer.commit(afterDeath, false);

        assertThat(db.query("SELECT K FROM T ORDER BY K")).containsExactly(List.of(1), List.of(2));
        assertThat(
                        catchThrowableOfType(
                                        XAException.class,
                                        () -> committer.commit(afterDeath, false))
                                .errorCode)
                .isEqualTo(XAException.XAER_NOTA);
    }

    @Test
    @Timeout(value = 15, unit = TimeUnit.MINUTES)
    void preparedBranchSurvivesServerRestart() throws Exception {
        assumeTrue(
                Db2Server.canRestart(),
                "needs a server that the test can restart: give -Ddb2.container=true");
        Xid xid = client().prepared(1);

        Db2Server.restart();

        await().atMost(Duration.ofMinutes(5))
                .ignoreExceptions()
                .until(() -> db.inDoubt().size() == 1);
        client().xa().commit(xid, false);
        assertThat(db.query("SELECT K FROM T")).containsExactly(List.of(1));
    }

    @Test
    void endedBranchOfAKilledClientIsUnlistedAndRollbackByXidFreesIt() throws Exception {
        Client other = client();
        Client writer = client();
        writer.xa().setTransactionTimeout(120);
        Xid xid = writer.ended(1);
        writer.die();
        assertThat(db.inDoubt()).isEmpty();
        assertThat(codes(catchThrowableOfType(SQLException.class, () -> other.merge(1, "b"))))
                .contains(LOCK_TIMEOUT);

        other.xa().rollback(xid);

        other.merge(1, "b");
        assertThat(db.query("SELECT V FROM T")).containsExactly(List.of("b"));
    }

    @Test
    @Timeout(value = 15, unit = TimeUnit.MINUTES)
    void transactionTimeoutFreesEndedBranchOfAKilledClient() throws Exception {
        Client other = client();
        other.connection().createStatement().execute("SET CURRENT LOCK TIMEOUT 1");
        Client writer = client();
        assertThat(writer.xa().setTransactionTimeout(10)).isTrue();
        writer.ended(1);
        writer.die();
        Instant killed = Instant.now();
        assertThat(codes(catchThrowableOfType(SQLException.class, () -> other.merge(1, "b"))))
                .as("the client's death alone frees nothing")
                .contains(LOCK_TIMEOUT);

        await().atMost(Duration.ofMinutes(10))
                .ignoreExceptions()
                .untilAsserted(() -> other.merge(1, "b"));

        report(
                "a timeout of 10 s freed the locks after",
                Duration.between(killed, Instant.now()).toString());
        assertThat(db.query("SELECT V FROM T")).containsExactly(List.of("b"));
    }

    @Test
    void connectionStartsBranchWhileItsLastIsPreparedAndOneScanListsBoth() throws Exception {
        Client writer = client();
        writer.prepared(1);
        writer.prepared(2);
        XAResource other = client().xa();

        assertThat(other.recover(XAResource.TMSTARTRSCAN)).hasSize(2);
        report(
                "recover(TMNOFLAGS) then gives",
                Arrays.toString(other.recover(XAResource.TMNOFLAGS)));
        report(
                "recover(TMENDRSCAN) then gives",
                Arrays.toString(other.recover(XAResource.TMENDRSCAN)));
        assertThat(other.recover(XAResource.TMSTARTRSCAN | XAResource.TMENDRSCAN)).hasSize(2);
    }

    @Test
    void branchIsInDoubtUnlessItVotedReadOnly() throws Exception {
        Client writer = client();
        Xid xid = writer.started();
        writer.connection().createStatement().executeUpdate("DELETE FROM T WHERE K = 1");
        writer.xa().end(xid, XAResource.TMSUCCESS);

        int vote = writer.xa().prepare(xid);

        report("the vote after a DELETE of no row", Integer.toString(vote));
        assertThat(vote).isIn(XAResource.XA_OK, XAResource.XA_RDONLY);
        assertThat(db.inDoubt()).hasSize(vote == XAResource.XA_OK ? 1 : 0);
    }

    @Test
    void writersOfDifferentKeysDoNotBlockEachOtherOnSmallVolatileTable() throws Exception {
        db.execute(
                "INSERT INTO T VALUES (1, 'a'), (3, 'a')",
                "CALL SYSPROC.ADMIN_CMD('REORG TABLE T')");
        Client first = client();
        List<Xid> branches =
                List.of(
                        first.prepared(1),
                        first.prepared(2),
                        client().prepared(3),
                        client().prepared(4));

        for (Xid xid : branches) {
            first.xa().commit(xid, false);
        }

        assertThat(db.query("SELECT V FROM T")).hasSize(4).containsOnly(List.of("xa"));
    }

    @Test
    void lockTimeoutInMidBatchIsInTheChainAndTheBranchCanBeRolledBack() throws Exception {
        client().prepared(2);
        Client writer = client();
        Xid xid = writer.started();

        SQLException error =
                catchThrowableOfType(SQLException.class, () -> writer.merge(1, "a", "b", "c"));

        report("the chain of SQLCODEs", codes(error).toString());
        report(
                "the counts",
                error instanceof BatchUpdateException batch
                        ? Arrays.toString(batch.getUpdateCounts())
                        : "none");
        report("end gives", outcome(() -> writer.xa().end(xid, XAResource.TMSUCCESS)));
        report("rollback gives", outcome(() -> writer.xa().rollback(xid)));
        assertThat(codes(error)).containsAnyOf(LOCK_TIMEOUT, STATEMENT_LOCK_TIMEOUT);
        client().merge(1, "free");
        assertThat(db.query("SELECT V FROM T WHERE K IN (1, 3)")).containsExactly(List.of("free"));
    }

    private static String outcome(ThrowingRunnable<XAException> call) {
        try {
            call.run();
            return "success";
        } catch (XAException e) {
            return "XA error " + e.errorCode;
        }
    }
}
