// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.internal.model.Placement;
import java.util.List;

/** Groups buffered rows into as few statement batches as their required order allows. */
interface BufferLane {

    /** Returns by how many bytes of heap the lane has grown. */
    long add(PendingRow row);

    int size();

    List<StatementBatch> batches();

    static BufferLane of(Placement.Order order) {
        return order == Placement.Order.FOLDED
                ? new DeduplicatingLane()
                : new OrderedLane(order == Placement.Order.PER_KEY);
    }
}
