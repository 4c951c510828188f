// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.staged;

import io.github.flinkdb2.internal.commit.PendingCommit;
import io.github.flinkdb2.internal.commit.WriterProtocol;
import io.github.flinkdb2.internal.commit.Writes;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.model.WriterStart;
import java.util.Deque;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import org.apache.flink.annotation.Internal;

/**
 * Exactly-once without XA: each flush is committed to the staging table, and is applied to its
 * tables once its checkpoint has completed. No transaction outlasts a flush.
 */
@Internal
public final class StagedProtocol implements WriterProtocol {
    private final SinkConfig config;
    private final StagedRecovery recovery;
    private final StagingTable staging;
    private final UUID attempt;
    private final int subtask;

    /** The checkpoints that hold rows and are not known to have completed. */
    private final Deque<Prepared> prepared = new ConcurrentLinkedDeque<>();

    private long lastBarrier;

    // The attempt numbers its rows from 1. Each of these is the last row of its kind, or 0.
    private long stagedRow;
    private long preparedRow;
    private long appliedRow;
    private long unreplayableRow;

    public StagedProtocol(
            SinkConfig config, WriterStart start, int subtask, StagedRecovery recovery) {
        this.config = config;
        this.recovery = recovery;
        this.staging = recovery.staging;
        this.attempt = start.attempt();
        this.subtask = subtask;
        this.lastBarrier = start.restoredCheckpoint();
    }

    @Override
    public void write(Writes flush) {
        if (flush.size() == 0) {
            return;
        } else if (stagedRow == 0) {
            staging.addMarker(attempt, 0);
        }
        long lastRow = stagedRow + flush.size();
        staging.add(new StagedRows(attempt, subtask, lastBarrier, stagedRow, lastRow), flush);
        stagedRow = lastRow;
        if (!flush.isReplayable()) {
            unreplayableRow = lastRow;
        }
    }

    @Override
    public Optional<PendingCommit> prepare(long checkpoint) {
        boolean ends = checkpoint == END_OF_INPUT && lastBarrier != END_OF_INPUT;
        lastBarrier = checkpoint;
        if (stagedRow == preparedRow && !ends) {
            return Optional.empty();
        }
        preparedRow = stagedRow;
        prepared.add(new Prepared(checkpoint, stagedRow));
        return Optional.of(
                new StagedCommit(staging.name, staging.markers, attempt, stagedRow, ends));
    }

    /**
     * A committer in the writer's task has applied the rows by now. One in another task may still
     * be at it, and staging must not run further and further ahead of that.
     */
    @Override
    public void completed(long checkpoint) {
        while (!prepared.isEmpty() && prepared.getFirst().checkpoint <= checkpoint) {
            applyUpTo(prepared.getFirst().lastRow);
            prepared.removeFirst();
        }
        recovery.afterCompletion(checkpoint);
    }

    @Override
    public boolean tryCommitEarly() {
        if (config.mayCommitEarly(unreplayableRow <= appliedRow)) {
            applyUpTo(stagedRow);
        }
        return appliedRow == stagedRow;
    }

    private void applyUpTo(long row) {
        if (row > appliedRow) {
            recovery.applyUpTo(attempt, row);
            appliedRow = row;
        }
    }

    @Override
    public long oldestPendingMillis() {
        Prepared oldest = prepared.peekFirst();
        return oldest == null ? 0 : TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - oldest.nanos);
    }

    private static final class Prepared {
        final long checkpoint;
        final long lastRow;
        final long nanos = System.nanoTime();

        Prepared(long checkpoint, long lastRow) {
            this.checkpoint = checkpoint;
            this.lastRow = lastRow;
        }
    }
}
