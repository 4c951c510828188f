// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import java.util.Set;
import java.util.UUID;
import org.apache.flink.annotation.Internal;

/** The gate's first message to its writer. */
@Internal
public final class WriterStart implements WriterMessage {
    private final UUID attempt;
    private final long restoredCheckpoint;
    private final Set<UUID> restoredAttempts;

    public WriterStart(UUID attempt, long restoredCheckpoint, Set<UUID> restoredAttempts) {
        this.attempt = attempt;
        this.restoredCheckpoint = restoredCheckpoint;
        this.restoredAttempts = Set.copyOf(restoredAttempts);
    }

    /** Names this life of the writer in its Xids. The gate draws it, and checkpoints it. */
    public UUID attempt() {
        return attempt;
    }

    /** {@link WriterSignal#NO_CHECKPOINT} for a job that starts from none. */
    public long restoredCheckpoint() {
        return restoredCheckpoint;
    }

    /** The exactly-once writers that took part in the restored checkpoint. */
    public Set<UUID> restoredAttempts() {
        return restoredAttempts;
    }
}
