// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import org.apache.flink.annotation.Internal;

/** Tells a writer of a shape ahead of its first row. Every writer gets a copy. */
@Internal
public final class ShapeAnnouncement implements WriterMessage {
    private final RowShape shape;
    private final int writer;
    private int writers = 1;

    public ShapeAnnouncement(RowShape shape, int writer) {
        this.shape = shape;
        this.writer = writer;
    }

    public RowShape shape() {
        return shape;
    }

    /** The writer that this copy is for. */
    public int writer() {
        return writer;
    }

    /**
     * How many copies are needed. An operator cannot ask Flink for the next one's parallelism, so
     * the partitioner sets this number while the first copy passes.
     */
    public int writers() {
        return writers;
    }

    public void setWriters(int writers) {
        this.writers = writers;
    }
}
