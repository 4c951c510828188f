// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import org.apache.flink.annotation.Internal;

/** What the gate tells its writer, since Flink tells a sink writer little about checkpoints. */
@Internal
public final class WriterSignal implements WriterMessage {
    /** The checkpoint of a job that started from none. Flink counts from 1. */
    public static final long NO_CHECKPOINT = 0;

    /** The events that a writer hears of. */
    public enum Kind {

        /** The checkpoint's barrier follows. */
        BARRIER,
        COMPLETED,
        /**
         * Someone else is about to run DDL that older rows would not fit. All that came before must
         * be committed now, and tables read anew.
         */
        UNLOCK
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
