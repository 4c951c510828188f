// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit;

import io.github.flinkdb2.internal.jdbc.Db2Session;
import java.util.Optional;
import org.apache.flink.annotation.Internal;

/** How the flushes of one writer become durable. Only the writer's I/O thread uses it. */
@Internal
public interface CommitProtocol {
    void write(Writes flush);

    /** Ends the transaction that belongs to the checkpoint, and returns what is left to commit. */
    Optional<PendingCommit> prepare(long checkpoint);

    /** Returns once later writes can no longer overtake those of the completed checkpoint. */
    void completed(long checkpoint);

    /** Commits ahead of the checkpoint if that is allowed. Returns whether no lock is left. */
    boolean tryCommitEarly();

    /** Rolls back the writes that are not yet prepared. Returns whether there were any. */
    boolean rollBack();

    /** How long the oldest pending commit has waited, or 0. Any thread may call this. */
    long oldestPendingMillis();

    /** The statements of one flush. They can be sent again after a rollback. */
    interface Writes {
        void sendTo(Db2Session session);

        /** Whether, once these are committed, replaying the input still gives the same rows. */
        boolean isReplayable();
    }
}
