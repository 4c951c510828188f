// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.write;

import io.github.flinkdb2.connect.Database;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.error.SqlFailure;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.EarlyCommit;
import io.github.flinkdb2.options.SinkConfig;
import io.github.flinkdb2.xa.BranchId;
import io.github.flinkdb2.xa.Branches;
import io.github.flinkdb2.xa.Db2Committable;
import io.github.flinkdb2.xa.Recovery;
import java.util.List;
import java.util.Set;

/** Exactly-once: all flushes between two barriers share one XA branch. */
final class XaTransactions implements Transactions {
    private final SinkConfig config;
    private final Database database;
    private final Branches branches;
    private final Recovery recovery;

    XaTransactions(SinkConfig config, Database database, Branches branches, Recovery recovery) {
        this.config = config;
        this.database = database;
        this.branches = branches;
        this.recovery = recovery;
    }

    @Override
    public void write(Flush flush) {
        if (branches.isOpen()) {
            send(flush);
            return;
        }
        // A branch's first flush is all that it holds, so a connection that died idle loses
        // nothing.
        database.retrying(
                failure -> failure.kind() == SqlFailure.Kind.CONNECTION,
                () -> {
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
                });
    }

    private void send(Flush flush) {
        if (!flush.sendTo(branches.enlist())) {
            branches.markNotReplayable();
        }
    }

    @Override
    public List<Db2Committable> prepare(long checkpoint) {
        return branches.prepare(checkpoint).map(List::of).orElse(List.of());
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
    public boolean tryCommitEarly() {
        EarlyCommit policy = config.get(Db2SinkOptions.EARLY_COMMIT);
        // Without markers the committer could not tell an early commit from a loss.
        boolean allowed =
                config.get(Db2SinkOptions.COMMIT_MARKERS)
                        && (policy == EarlyCommit.ALWAYS
                                || (policy == EarlyCommit.KEYED_ONLY
                                        && branches.areAllReplayable()));
        if (allowed) {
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
}
