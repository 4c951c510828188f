// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.xa;

import java.util.UUID;

/**
 * Which branches in doubt a writer rolls back. It never takes one that the restored checkpoint
 * holds: after a rescale, another subtask's committer may be about to commit that.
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
     * For what a dying attempt prepared late. The restored branches were all committed before this
     * attempt's first checkpoint, and a successor's branches are tagged at or above the completed
     * one.
     */
    boolean isOrphanLater(BranchId branch, long completedCheckpoint) {
        return isOwnedAndOld(branch) && branch.begunAfterCheckpoint() < completedCheckpoint;
    }

    private boolean isOwnedAndOld(BranchId branch) {
        return branch.subtask() % parallelism == subtask && !branch.attempt().equals(attempt);
    }
}
