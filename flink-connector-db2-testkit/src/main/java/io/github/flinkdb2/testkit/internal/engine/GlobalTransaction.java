// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.engine;

import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.apache.flink.annotation.Internal;

/** One XA transaction, from its start to its commit or rollback. */
@Internal
public final class GlobalTransaction {

    /** Where a transaction is in the XA protocol. */
    enum State {
        ACTIVE,
        ENDED,
        PREPARED,
        FINISHED
    }

    public final XidValue id;
    public final UnitOfWork transaction;

    private final int timeoutSeconds;
    private volatile State state;

    /** Whether the work was undone, which the transaction manager has yet to learn. */
    private volatile boolean rolledBack;

    private volatile long endedAt;

    GlobalTransaction(XidValue id, UnitOfWork transaction, State state, int timeoutSeconds) {
        this.id = id;
        this.transaction = transaction;
        this.state = state;
        this.timeoutSeconds = timeoutSeconds;
    }

    State state() {
        return state;
    }

    boolean isRolledBack() {
        return rolledBack;
    }

    public synchronized void resume() throws SQLException {
        require(State.ENDED);
        state = State.ACTIVE;
    }

    public synchronized void end(boolean failed) throws SQLException {
        require(State.ACTIVE);
        endedAt = System.nanoTime();
        state = State.ENDED;
        if (rolledBack) {
            throw new XaError(XAException.XA_RBROLLBACK, id.toString());
        }
        if (failed) {
            undoWork();
        }
    }

    public synchronized int prepare() throws SQLException {
        requireEndedIntact();
        if (transaction.changedRows == 0) {
            finish(true);
            return XAResource.XA_RDONLY;
        }
        transaction.prepare(id.toString());
        state = State.PREPARED;
        return XAResource.XA_OK;
    }

    public synchronized void commit(boolean onePhase) throws SQLException {
        if (onePhase) {
            requireEndedIntact();
        } else {
            require(State.PREPARED);
        }
        finish(true);
    }

    public synchronized void rollback() throws SQLException {
        if (state != State.PREPARED) {
            require(State.ENDED);
        }
        finish(false);
    }

    /** Undoes the work but leaves the transaction open, as a lock timeout does. */
    public synchronized void undoWork() throws SQLException {
        rolledBack = true;
        transaction.finish(false);
    }

    void expireIfDue() throws SQLException {
        if (isDue()) {
            synchronized (this) {
                if (isDue()) {
                    finish(false);
                }
            }
        }
    }

    private boolean isDue() {
        return state == State.ENDED
                && timeoutSeconds > 0
                && System.nanoTime() - endedAt >= TimeUnit.SECONDS.toNanos(timeoutSeconds);
    }

    /** Ends the transaction whatever its state, as the server or an administrator can. */
    public synchronized void finish(boolean commit) throws SQLException {
        if (state == State.FINISHED) {
            return;
        }
        try {
            transaction.finish(commit);
        } finally {
            state = State.FINISHED;
        }
    }

    private void requireEndedIntact() throws SQLException {
        require(State.ENDED);
        if (rolledBack) {
            finish(false);
            throw new XaError(XAException.XA_RBROLLBACK, id.toString());
        }
    }

    private void require(State expected) throws XaError {
        if (state != expected) {
            throw new XaError(
                    state == State.FINISHED ? XAException.XAER_NOTA : XAException.XAER_PROTO,
                    id + " is " + state);
        }
    }
}
