// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.admin.server;

import static io.github.flinkdb2.internal.admin.server.ScratchTable.row;
import static io.github.flinkdb2.internal.admin.server.ServerProbe.expect;
import static io.github.flinkdb2.internal.admin.server.ServerProbe.refusal;
import static io.github.flinkdb2.internal.admin.server.ServerProbe.require;

import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.commit.xa.BranchId;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.sql.BookkeepingLayout;
import io.github.flinkdb2.internal.sql.BookkeepingSql;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.XaErrors;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;

/** What exactly-once relies on. */
final class XaProbes {
    /** Db2 may look for expired branches only once in each resync_interval, 180 s by default. */
    private static final Duration EXPIRY = Duration.ofSeconds(200);

    private static final int SHORT_TIMEOUT_SECONDS = 2;
    private static final int LONG_TIMEOUT_SECONDS = 60;

    private XaProbes() {}

    static List<ServerProbe> all(Supplier<Duration> timeLeft) {
        return List.of(
                new ServerProbe(
                        "XA: a connection prepares two transactions, and another lists and commits"
                                + " them",
                        XaProbes::listed),
                new ServerProbe(
                        "XA: a prepared transaction outlives its client, with its locks",
                        XaProbes::outlives),
                new ServerProbe(
                        "XA: another connection rolls a prepared transaction back",
                        XaProbes::rolledBack),
                new ServerProbe(
                        "XA: a second commit is refused, and a marker proves the first",
                        XaProbes::secondCommit),
                new ServerProbe(
                        "XA: a transaction that changed nothing is in doubt unless it voted"
                                + " read-only",
                        XaProbes::readOnly),
                new ServerProbe(
                        "XA: prepared transactions with different keys do not block each other",
                        XaProbes::differentKeys),
                new ServerProbe(
                        "XA: a transaction can be committed after bad rows", XaProbes::badRows),
                new ServerProbe(
                        "XA: a lock timeout in mid-batch is reported, and can be rolled back",
                        XaProbes::lockTimeout),
                new ServerProbe(
                        "XA: an active transaction is rolled back when its client dies",
                        XaProbes::active),
                new ServerProbe(
                        "XA: an ended transaction of a dead client is rolled back by its Xid",
                        XaProbes::ended),
                new ServerProbe(
                        "XA: an ended transaction of a dead client times out",
                        scratch -> expires(scratch, timeLeft.get())));
    }

    private static void expectInDoubt(ScratchSpace scratch, BranchId... expected) {
        expect("in doubt", Set.of(expected), Set.copyOf(scratch.resolver().inDoubt()));
    }

    /** The sink's own commit would take a branch that Db2 has lost as a matter for its retries. */
    private static void commit(ScratchSpace scratch, BranchId branch)
            throws SQLException, XAException {
        scratch.db2.xaConnection().session().xa().commit(branch, false);
    }

    private static void listed(ScratchSpace scratch) throws SQLException, XAException {
        ScratchTable t = scratch.pairs();
        ScratchClient writer = scratch.xaClient();
        BranchId first = writer.prepared(t, 1);
        BranchId second = writer.prepared(t, 2);
        expectInDoubt(scratch, first, second);
        commit(scratch, first);
        commit(scratch, second);
        expectInDoubt(scratch);
        t.expectRows("1|xa", "2|xa");
    }

    private static void outlives(ScratchSpace scratch) throws SQLException, XAException {
        ScratchTable t = scratch.pairs();
        ScratchClient writer = scratch.xaClient();
        BranchId branch = writer.prepared(t, 1);
        writer.die();
        require(!scratch.client().canUpsert(t, 1, "b"), "Its row is no longer locked.");
        expectInDoubt(scratch, branch);
        commit(scratch, branch);
        t.expectRows("1|xa");
    }

    private static void rolledBack(ScratchSpace scratch) throws SQLException, XAException {
        ScratchTable t = scratch.pairs();
        scratch.resolver().rollBack(scratch.xaClient().prepared(t, 2));
        expectInDoubt(scratch);
        LockProbes.expectRolledBack(scratch, t);
    }

    private static void secondCommit(ScratchSpace scratch) throws SQLException, XAException {
        BookkeepingSql markers =
                new BookkeepingSql(
                        BookkeepingProbes.create(scratch, BookkeepingLayout.COMMIT_MARKERS).name);
        ScratchClient writer = scratch.xaClient();
        BranchId first = preparedMarker(writer, markers);
        commit(scratch, first);
        preparedMarker(writer, markers);
        try {
            commit(scratch, first);
            throw new Db2SinkException(
                    "Db2 accepted the commit of a transaction that it no longer has, so a lost one"
                            + " would go unnoticed.");
        } catch (XAException e) {
            if (e.errorCode != XAException.XAER_NOTA
                    && (e.errorCode != XAException.XAER_RMERR || XaErrors.isConnectionLost(e))) {
                throw e;
            }
            scratch.note(XaErrors.nameOf(e));
        }
        // Neither statement may wait for the marker of the branch that is still prepared.
        Db2Session other = scratch.client().session;
        require(
                other.findsRow(markers.findMarker(first.attempt(), first.sequence())),
                "The marker is not found.");
        other.update(markers.deleteMarker(first.attempt(), first.sequence()));
    }

    private static BranchId preparedMarker(ScratchClient writer, BookkeepingSql markers)
            throws SQLException, XAException {
        BranchId branch = writer.start();
        writer.session.update(
                markers.insertMarker(branch.attempt(), branch.sequence(), branch.prefix()));
        writer.prepare(branch);
        return branch;
    }

    private static void readOnly(ScratchSpace scratch) throws SQLException, XAException {
        ScratchTable t = scratch.pairs();
        ScratchClient writer = scratch.xaClient();
        BranchId branch = writer.start();
        t.write(writer.session, t.sql().delete(List.of(0)), row(1));
        writer.end(branch);
        int vote = writer.session.xa().prepare(branch);
        if (vote == XAResource.XA_RDONLY) {
            scratch.note("it voted read-only");
            expectInDoubt(scratch);
        } else {
            expect("the vote", XAResource.XA_OK, vote);
            expectInDoubt(scratch, branch);
        }
    }

    private static void differentKeys(ScratchSpace scratch) throws SQLException, XAException {
        ScratchTable t = LockProbes.smallTable(scratch);
        ScratchClient first = scratch.xaClient();
        ScratchClient second = scratch.xaClient();
        for (BranchId branch :
                List.of(
                        first.prepared(t, 1),
                        first.prepared(t, 2),
                        second.prepared(t, 3),
                        second.prepared(t, 4))) {
            commit(scratch, branch);
        }
        t.expectRows("1|xa", "2|xa", "3|xa", "4|xa", "5|a");
    }

    private static void badRows(ScratchSpace scratch) throws SQLException, XAException {
        ScratchTable t = scratch.pairs();
        ScratchClient writer = scratch.xaClient();
        BranchId branch = writer.start();
        writer.upsert(t, 0, "old");
        List<String> stored =
                BatchProbes.writeBadBatch(scratch, writer, t, t.insert(), row(0, "x"), row(0, "y"));
        writer.prepare(branch);
        commit(scratch, branch);
        stored.add(0, "0|old");
        t.expectRows(stored.toArray(new String[0]));
    }

    private static void lockTimeout(ScratchSpace scratch) throws SQLException, XAException {
        ScratchTable t = scratch.pairs();
        ScratchClient writer = scratch.xaClient();
        BranchId holder = scratch.xaClient().prepared(t, 2);
        BranchId branch = writer.start();
        refusal(
                SqlFailure.Kind.TRANSIENT,
                "a write to a locked row",
                () -> t.write(writer.session, t.upsert(), row(1, "a"), row(2, "a"), row(3, "a")));
        try {
            writer.session.xa().end(branch, XAResource.TMFAIL);
        } catch (XAException e) {
            scratch.note("its end gave " + XaErrors.nameOf(e));
        }
        try {
            writer.session.xa().rollback(branch);
        } catch (XAException e) {
            // The sink then drops the connection, and rolls back on another.
            scratch.note("its rollback gave " + XaErrors.nameOf(e));
            writer.die();
            scratch.resolver().rollBack(branch);
        }
        scratch.resolver().rollBack(holder);
        LockProbes.expectRolledBack(scratch, t);
    }

    private static BranchId written(ScratchClient writer, ScratchTable t, int timeoutSeconds)
            throws SQLException, XAException {
        writer.session.xa().setTransactionTimeout(timeoutSeconds);
        BranchId branch = writer.start();
        t.write(writer.session, t.upsert(), row(1, "xa"), row(2, "xa"));
        return branch;
    }

    private static void active(ScratchSpace scratch) throws SQLException, XAException {
        ScratchTable t = scratch.pairs();
        ScratchClient writer = scratch.xaClient();
        written(writer, t, LONG_TIMEOUT_SECONDS);
        writer.die();
        LockProbes.expectRolledBack(scratch, t);
    }

    private static void ended(ScratchSpace scratch) throws SQLException, XAException {
        ScratchTable t = scratch.pairs();
        ScratchClient writer = scratch.eagerXaClient();
        BranchId branch = written(writer, t, LONG_TIMEOUT_SECONDS);
        writer.end(branch);
        writer.die();
        scratch.note(
                scratch.client().canUpsert(t, 1, "b")
                        ? "the death alone freed its rows"
                        : "it kept its locks until then");
        expectInDoubt(scratch);
        scratch.resolver().rollBack(branch);
        LockProbes.expectRolledBack(scratch, t);
    }

    private static void expires(ScratchSpace scratch, Duration timeLeft)
            throws SQLException, XAException {
        ScratchTable t = scratch.pairs();
        ScratchClient other = scratch.client();
        ScratchClient writer = scratch.eagerXaClient();
        require(
                writer.session.xa().setTransactionTimeout(SHORT_TIMEOUT_SECONDS),
                "The driver does not set a transaction timeout.");
        writer.end(written(writer, t, SHORT_TIMEOUT_SECONDS));
        writer.die();
        long death = System.nanoTime();
        boolean canWait = timeLeft.compareTo(EXPIRY.plusSeconds(10)) > 0;
        Duration patience = canWait ? EXPIRY : Duration.ofSeconds(SHORT_TIMEOUT_SECONDS + 2L);
        boolean freed = LockProbes.becomesFree(other, t, 1, patience, scratch);
        long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - death);
        if (!freed && !canWait) {
            throw new ServerProbe.Undecided(
                    "Its rows were still locked after "
                            + seconds
                            + " s, but Db2 may take three minutes. To wait for that, give"
                            + " --time-limit 400.");
        }
        require(freed, "Its rows are still locked after " + seconds + " s.");
        scratch.note(
                "a timeout of "
                        + SHORT_TIMEOUT_SECONDS
                        + " s freed its rows after "
                        + seconds
                        + " s");
        t.expectRows("1|free");
    }
}
