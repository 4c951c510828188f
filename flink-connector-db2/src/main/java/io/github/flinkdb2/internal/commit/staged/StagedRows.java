// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.staged;

import io.github.flinkdb2.internal.commit.UncommittedWork;
import java.util.UUID;
import org.apache.flink.annotation.Internal;

/** A run of rows that one attempt of a writer has staged for one checkpoint. */
@Internal
public final class StagedRows implements UncommittedWork {
    private final UUID attempt;
    private final int subtask;
    private final long begunAfterCheckpoint;

    /** The number of the attempt's row just before these. */
    final long afterRow;

    final long lastRow;

    StagedRows(UUID attempt, int subtask, long begunAfterCheckpoint, long afterRow, long lastRow) {
        this.attempt = attempt;
        this.subtask = subtask;
        this.begunAfterCheckpoint = begunAfterCheckpoint;
        this.afterRow = afterRow;
        this.lastRow = lastRow;
    }

    @Override
    public UUID attempt() {
        return attempt;
    }

    @Override
    public int subtask() {
        return subtask;
    }

    @Override
    public long begunAfterCheckpoint() {
        return begunAfterCheckpoint;
    }

    public long count() {
        return lastRow - afterRow;
    }

    @Override
    public String toString() {
        return subtask + "/" + attempt + "/" + lastRow;
    }
}
