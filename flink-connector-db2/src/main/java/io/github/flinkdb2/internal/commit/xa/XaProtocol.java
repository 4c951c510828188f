// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.xa;

import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.commit.PendingCommit;
import io.github.flinkdb2.internal.commit.WriterProtocol;
import io.github.flinkdb2.internal.commit.Writes;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import io.github.flinkdb2.internal.model.WriterStart;
import io.github.flinkdb2.internal.sql.SqlCondition;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.TransactionLimits;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.annotation.Internal;

/** Exactly-once: all flushes between two barriers share one XA branch. */
@Internal
public final class XaProtocol implements WriterProtocol {
    private final Db2Access db2;
    private final int writers;
    private final SinkConfig config;
    private final Db2Connection connection;
    private final AttemptBranches branches;
    private final XaRecovery recovery;

    public XaProtocol(
            Db2Access db2, WriterStart start, int subtask, int writers, XaRecovery recovery) {
        this.db2 = db2;
        this.writers = writers;
        this.config = db2.config();
        this.connection = db2.newXaConnection();
        this.branches = new AttemptBranches(db2, connection, start, subtask);
        this.recovery = recovery;
    }

    @Override
    public void write(Writes flush) {
        if (branches.isOpen()) {
            send(flush);
            return;
        }
        // The branch holds only this flush, so the flush can be retried on a new connection
        // if the old one was dropped while idle.
        connection.retrying(
                failure -> failure.kind() == SqlFailure.Kind.CONNECTION,
                () -> sendOrRollBack(flush));
    }

    private boolean sendOrRollBack(Writes flush) {
        try {
            send(flush);
            return true;
        } catch (Db2SinkException e) {
            try {
                branches.rollBackOpen();
            } catch (Db2SinkException rollbackFailure) {
                e.addSuppressed(rollbackFailure);
            }
            throw e;
        }
    }

    private void send(Writes flush) {
        try {
            flush.sendTo(branches.enlist());
        } catch (Db2SinkException e) {
            boolean locked =
                    SqlFailure.isBehind(e, cause -> cause.is(SqlCondition.LOCK_NOT_GRANTED));
            throw locked ? withLockListSize(e) : e;
        }
        if (!flush.isReplayable()) {
            branches.markNotReplayable();
        }
    }

    /** A branch cannot be split, so a replay escalates again unless the user makes room. */
    private Db2SinkException withLockListSize(Db2SinkException failure) {
        long rows;
        try {
            rows = TransactionLimits.ofCheckpoint(db2.settings(), writers).rows();
        } catch (Db2SinkException unreadable) {
            failure.addSuppressed(unreadable);
            return failure;
        }
        return rows == TransactionLimits.UNLIMITED
                ? failure
                : new Db2SinkException(
                        failure.getMessage()
                                + " Db2's lock list has a fixed size, so lock escalation is"
                                + " possible once a writer has more than "
                                + rows
                                + " rows in a checkpoint.",
                        failure.getCause());
    }

    @Override
    public Optional<PendingCommit> prepare(long checkpoint) {
        return branches.prepare(checkpoint).map(PendingCommit.class::cast);
    }

    @Override
    public void completed(long checkpoint) {
        Set<BranchId> due = branches.preparedUpTo(checkpoint);
        if (!due.isEmpty()) {
            recovery.awaitCommit(due::contains);
            branches.forget(due);
        }
        recovery.afterCompletion(checkpoint);
    }

    @Override
    public boolean locksTables() {
        return true;
    }

    @Override
    public boolean tryCommitEarly() {
        if (config.mayCommitEarly(branches.areAllReplayable())) {
            branches.commitEarly();
        }
        return !branches.holdsLocks();
    }

    @Override
    public boolean rollBack() {
        boolean open = branches.isOpen();
        branches.rollBackOpen();
        return open;
    }

    @Override
    public long oldestPendingMillis() {
        return branches.oldestPreparedAgeMillis();
    }
}
