// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.xa;

import java.util.UUID;

/**
 * Decides which branches in doubt a writer rolls back. It never picks a branch of the restored
 * checkpoint, since after a rescale another subtask's committer may be about to commit it.
 */
final class OrphanRule {
    private final UUID attempt;
    private final int subtask;
    private final int parallelism;

    OrphanRule(UUID attempt, int subtask, int parallelism) {
        this.attempt = attempt;
        this.subtask = subtask;
        this.parallelism = parallelism;
    }

    /** A branch that began after the restored checkpoint's barrier is not part of it. */
    boolean isOrphanAtStart(BranchId branch, long restoredCheckpoint) {
        return isOwnedAndOld(branch) && branch.begunAfterCheckpoint() >= restoredCheckpoint;
    }

    /**
     * Finds a branch that a failing attempt prepared late. The restored branches were all committed
     * before this attempt's first checkpoint, and a successor's branches begin after the completed
     * checkpoint or a later one, so neither kind matches.
     */
    boolean isOrphanLater(BranchId branch, long completedCheckpoint) {
        return isOwnedAndOld(branch) && branch.begunAfterCheckpoint() < completedCheckpoint;
    }

    private boolean isOwnedAndOld(BranchId branch) {
        return branch.subtask() % parallelism == subtask && !branch.attempt().equals(attempt);
    }
}
