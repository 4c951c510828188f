// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import org.apache.flink.annotation.Internal;

/** What the gate tells its writer, since Flink tells a sink writer little about checkpoints. */
@Internal
public final class WriterSignal implements WriterMessage {
    /** The restored checkpoint id of a job that was not restored. Flink's ids start at 1. */
    public static final long NO_CHECKPOINT = 0;

    /** The events that a writer is told about. */
    public enum Kind {

        /** The checkpoint's barrier follows. */
        BARRIER,
        COMPLETED,
        /**
         * DDL that older rows would not fit is about to run outside the writer. The writer must
         * commit all earlier rows at once, and then read its tables from the catalog again.
         */
        UNLOCK,
        /** The input has ended, and held rows wait for locks that no checkpoint will free. */
        LAST_UNLOCK
    }

    private final Kind kind;
    private final long checkpoint;

    public WriterSignal(Kind kind, long checkpoint) {
        this.kind = kind;
        this.checkpoint = checkpoint;
    }

    public Kind kind() {
        return kind;
    }

    public long checkpoint() {
        return checkpoint;
    }
}
