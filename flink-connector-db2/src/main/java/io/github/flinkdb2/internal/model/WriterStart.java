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

    /**
     * Identifies this attempt of the writer in its Xids or staged rows. The gate generates and
     * checkpoints it.
     */
    public UUID attempt() {
        return attempt;
    }

    /** Returns {@link WriterSignal#NO_CHECKPOINT} if the job was not restored. */
    public long restoredCheckpoint() {
        return restoredCheckpoint;
    }

    /** The attempts of the exactly-once writers that took part in the restored checkpoint. */
    public Set<UUID> restoredAttempts() {
        return restoredAttempts;
    }
}
