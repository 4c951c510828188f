// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import org.apache.flink.annotation.Internal;

/**
 * A copy of an UPDATE_BEFORE that waits in a route subtask at a barrier. The gate of its key stores
 * it with that checkpoint, as no route subtask can tell after a rescale who gets the second half.
 */
@Internal
public final class HalfCopy implements WriterMessage {
    public final RoutedRow row;
    public final long checkpoint;

    /** The parallelism of the route stage. */
    public final int routers;

    public HalfCopy(RoutedRow row, long checkpoint, int routers) {
        this.row = row;
        this.checkpoint = checkpoint;
        this.routers = routers;
    }
}
