// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit;

import java.util.UUID;
import org.apache.flink.annotation.Internal;

/**
 * Decides which uncommitted work a writer discards. It never picks work of the restored checkpoint,
 * since after a rescale another subtask's committer may be about to commit it.
 */
@Internal
public final class OrphanRule {
    private static final int COMPLETIONS_BETWEEN_SCANS = 64;

    private final UUID attempt;
    private final int subtask;
    private final int parallelism;
    private long completions;

    public OrphanRule(UUID attempt, int subtask, int parallelism) {
        this.attempt = attempt;
        this.subtask = subtask;
        this.parallelism = parallelism;
    }

    /** Work that began after the restored checkpoint's barrier is not part of it. */
    public boolean isOrphanAtStart(UncommittedWork work, long restoredCheckpoint) {
        return isOwnedAndOld(work) && work.begunAfterCheckpoint() >= restoredCheckpoint;
    }

    /**
     * Finds what a failing attempt wrote late. The restored work was all committed before this
     * attempt's first checkpoint, and a successor's work begins after the completed checkpoint or a
     * later one, so neither kind matches.
     */
    public boolean isOrphanLater(UncommittedWork work, long completedCheckpoint) {
        return isOwnedAndOld(work) && work.begunAfterCheckpoint() < completedCheckpoint;
    }

    /**
     * Counts a completed checkpoint, and says whether to look for late orphans now. A failing
     * attempt ends soon, so the scans become rarer over time.
     */
    public boolean isScanDue() {
        completions++;
        return Long.bitCount(completions) == 1 || completions % COMPLETIONS_BETWEEN_SCANS == 0;
    }

    private boolean isOwnedAndOld(UncommittedWork work) {
        return work.subtask() % parallelism == subtask && !work.attempt().equals(attempt);
    }
}
