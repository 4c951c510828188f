// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Tells a writer of a shape ahead of its first row. */
@Internal
public final class ShapeAnnouncement extends WriterBroadcast {
    private final RowShape shape;
    private final @Nullable ShapeSighting sighting;

    public ShapeAnnouncement(RowShape shape, @Nullable ShapeSighting sighting, int writer) {
        super(writer);
        this.shape = shape;
        this.sighting = sighting;
    }

    public RowShape shape() {
        return shape;
    }

    /** Set on the way to the gate, and null from the gate to its writer. */
    public @Nullable ShapeSighting sighting() {
        return sighting;
    }
}
