// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.write;

import io.github.flinkdb2.message.Placement;
import java.util.List;

/** Arranges rows into as few runs as their order allows. */
interface Lane {

    /** Returns by how many bytes of heap the lane has grown. */
    long add(PendingRow row);

    int size();

    List<Run> runs();

    static Lane of(Placement.Order order) {
        return order == Placement.Order.FOLDED
                ? new FoldingLane()
                : new OrderedLane(order == Placement.Order.PER_KEY);
    }
}
