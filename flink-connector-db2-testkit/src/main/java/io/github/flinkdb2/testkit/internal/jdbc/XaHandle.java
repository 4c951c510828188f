// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.jdbc;

import io.github.flinkdb2.testkit.internal.engine.BrokenRule;
import io.github.flinkdb2.testkit.internal.engine.CallType;
import io.github.flinkdb2.testkit.internal.engine.ClientLink;
import io.github.flinkdb2.testkit.internal.engine.GlobalTransaction;
import io.github.flinkdb2.testkit.internal.engine.ServerThreads;
import io.github.flinkdb2.testkit.internal.engine.XaError;
import io.github.flinkdb2.testkit.internal.engine.XidValue;
import io.github.flinkdb2.testkit.internal.sql.SqlRunnable;
import io.github.flinkdb2.testkit.internal.sql.SqlSupplier;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.sql.ConnectionEventListener;
import javax.sql.StatementEventListener;
import javax.sql.XAConnection;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.jspecify.annotations.Nullable;

/** An XA connection and its resource. It serves no pool, so it sends no events. */
final class XaHandle implements XAConnection, XAResource {

    private final ClientLink link;
    private @Nullable ConnectionHandle handle;
    private volatile int timeoutSeconds;

    XaHandle(ClientLink link) {
        this.link = link;
    }

    @Override
    public XAResource getXAResource() {
        return this;
    }

    @Override
    public synchronized Connection getConnection() throws SQLException {
        if (handle != null) {
            handle.close();
        }
        handle = new ConnectionHandle(link, false);
        handle.checkOpen();
        return handle.proxy;
    }

    @Override
    public void close() throws SQLException {
        link.close();
    }

    @Override
    public void start(Xid xid, int flags) throws XAException {
        run(CallType.START, xid, () -> startBranch(xid, flags));
    }

    private void startBranch(Xid xid, int flags) throws SQLException {
        requireNoBranch();
        if (link.hasLocalTransaction()) {
            throw new XaError(XAException.XAER_OUTSIDE, "a local transaction is open");
        }
        if (flags == TMNOFLAGS) {
            link.branch = link.database.branches.start(XidValue.of(xid), timeoutSeconds);
        } else {
            GlobalTransaction branch = branch(xid);
            branch.resume();
            link.branch = branch;
        }
    }

    @Override
    public void end(Xid xid, int flags) throws XAException {
        run(CallType.END, xid, () -> endBranch(branch(xid), flags == TMFAIL));
    }

    private void endBranch(GlobalTransaction branch, boolean failed) throws SQLException {
        if (branch != link.branch) {
            throw new XaError(
                    XAException.XAER_PROTO, branch.id + " is not active on this connection");
        }
        link.branch = null;
        branch.end(failed);
    }

    @Override
    public int prepare(Xid xid) throws XAException {
        return call(CallType.PREPARE, xid, () -> inactive(xid).prepare());
    }

    @Override
    public void commit(Xid xid, boolean onePhase) throws XAException {
        if (!breaks(BrokenRule.COMMITS_UNKNOWN)
                || link.database.branches.find(XidValue.of(xid)).isPresent()) {
            run(CallType.COMMIT, xid, () -> inactive(xid).commit(onePhase));
        }
    }

    @Override
    public void rollback(Xid xid) throws XAException {
        run(CallType.ROLLBACK, xid, () -> inactive(xid).rollback());
    }

    @Override
    public Xid[] recover(int flags) throws XAException {
        try {
            SqlSupplier<List<Xid>> scan =
                    (flags & TMSTARTRSCAN) == 0 || breaks(BrokenRule.HIDES_PREPARED)
                            ? List::of
                            : link.database.branches::inDoubt;
            return link.call(CallType.RECOVER, List.of(), scan).toArray(new Xid[0]);
        } catch (SQLException e) {
            throw XaError.toXaException(e);
        }
    }

    /** Does nothing, since an injected heuristic outcome is not recorded. */
    @Override
    public void forget(Xid xid) throws XAException {
        call(null, xid, () -> XA_OK);
    }

    private void run(@Nullable CallType call, Xid xid, SqlRunnable work) throws XAException {
        call(call, xid, work.asSupplier());
    }

    private <T> T call(@Nullable CallType call, Xid xid, SqlSupplier<T> work) throws XAException {
        Optional<GlobalTransaction> branch = link.database.branches.find(XidValue.of(xid));
        try {
            return link.call(
                    call, branch.map(known -> known.transaction.statements).orElse(Set.of()), work);
        } catch (SQLException e) {
            XAException error = XaError.toXaException(e);
            branch.ifPresent(known -> makeTrue(error, known, call));
            throw error;
        }
    }

    /** If an injected error code reports a commit or a rollback, this carries it out. */
    private void makeTrue(XAException error, GlobalTransaction branch, @Nullable CallType call) {
        int code = error.errorCode;
        boolean rolledBack =
                code == XAException.XA_HEURRB
                        || (code >= XAException.XA_RBBASE && code <= XAException.XA_RBEND);
        try {
            if (rolledBack && call == CallType.END) {
                link.run(null, List.of(), () -> endRolledBack(branch));
            } else if (rolledBack || code == XAException.XA_HEURCOM) {
                ServerThreads.run(() -> branch.finish(!rolledBack));
            }
        } catch (SQLException e) {
            error.addSuppressed(e);
        }
    }

    private void endRolledBack(GlobalTransaction branch) throws SQLException {
        if (link.branch == branch) {
            endBranch(branch, true);
        }
        branch.undoWork();
    }

    private GlobalTransaction branch(Xid xid) throws SQLException {
        return link.database.branches.get(XidValue.of(xid));
    }

    /** Finds a transaction for a call that is refused while one is active on this connection. */
    private GlobalTransaction inactive(Xid xid) throws SQLException {
        requireNoBranch();
        return branch(xid);
    }

    private void requireNoBranch() throws XaError {
        GlobalTransaction active = link.branch;
        if (active != null) {
            throw new XaError(XAException.XAER_PROTO, active.id + " is active on this connection");
        }
    }

    @Override
    public int getTransactionTimeout() {
        return timeoutSeconds;
    }

    @Override
    public boolean setTransactionTimeout(int seconds) {
        timeoutSeconds = breaks(BrokenRule.NEVER_TIMES_OUT) ? 0 : seconds;
        return true;
    }

    private boolean breaks(BrokenRule rule) {
        return link.database.brokenRules.has(rule);
    }

    @Override
    public boolean isSameRM(XAResource other) {
        return other instanceof XaHandle && ((XaHandle) other).link.database == link.database;
    }

    @Override
    public void addConnectionEventListener(ConnectionEventListener listener) {}

    @Override
    public void removeConnectionEventListener(ConnectionEventListener listener) {}

    @Override
    public void addStatementEventListener(StatementEventListener listener) {}

    @Override
    public void removeStatementEventListener(StatementEventListener listener) {}
}
