// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import org.apache.flink.annotation.Internal;

/** Says that a route subtask sends no more rows of a shape, unless it announces it again. */
@Internal
public final class ShapeRetirement extends WriterBroadcast {
    private final long shapeId;
    private final int router;

    public ShapeRetirement(long shapeId, int router, int writer) {
        super(writer);
        this.shapeId = shapeId;
        this.router = router;
    }

    public long shapeId() {
        return shapeId;
    }

    public int router() {
        return router;
    }
}
