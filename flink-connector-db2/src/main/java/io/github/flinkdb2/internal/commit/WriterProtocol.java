// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit;

import java.util.List;
import java.util.Optional;
import org.apache.flink.annotation.Internal;

/** How the flushes of one writer become durable. Only the writer's I/O thread uses it. */
@Internal
public interface WriterProtocol {
    /** The checkpoint that {@link #prepare} is given when the input has ended. */
    long END_OF_INPUT = Long.MAX_VALUE;

    void write(Writes flush);

    /** Writes a flush whose parts do not depend on each other. */
    default void writeParts(List<? extends Writes> parts) {
        parts.forEach(this::write);
    }

    /** Ends the writes that belong to the checkpoint, and returns what is left to commit. */
    Optional<PendingCommit> prepare(long checkpoint);

    /** Returns once later writes can no longer overtake those of the completed checkpoint. */
    void completed(long checkpoint);

    /** Whether uncommitted writes keep their tables locked, so that an ALTER would wait. */
    default boolean locksTables() {
        return false;
    }

    /** Commits ahead of the checkpoint if that is allowed. Returns whether all is committed. */
    boolean tryCommitEarly();

    /** Rolls back the open transaction. Returns whether there was one. */
    default boolean rollBack() {
        return false;
    }

    /** How long the oldest pending commit has waited, or 0. Any thread may call this. */
    long oldestPendingMillis();
}
