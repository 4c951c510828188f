// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.internal.model.Placement;
import io.github.flinkdb2.internal.model.RoutedRow;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The rows of all tables since the last flush. */
final class RowBuffer {
    private static final Object SHARED_LANE = new Object();

    /** In a batch of this size, round trips take little of the time. */
    private static final int EFFICIENT_BATCH_ROWS = 2_000;

    /** The lanes are in order of creation, which keeps a table's rows in order across an ALTER. */
    private final List<BufferLane> lanes = new ArrayList<>();

    private final Map<Object, BufferLane> openLanes = new IdentityHashMap<>();
    private int added;
    private int rows;
    private long bytes;
    private long oldRowBytes;
    private boolean endsWithRemoval;

    void add(PendingRow row) {
        Placement placement = row.target.placement;
        boolean shared = placement.scope() == Placement.Scope.JOB || row.op == RoutedRow.Op.EXECUTE;
        Object laneKey = shared ? SHARED_LANE : row.target;
        boolean truncate = row.op == RoutedRow.Op.TRUNCATE;
        BufferLane lane = truncate ? null : openLanes.get(laneKey);
        if (lane == null) {
            lane = BufferLane.of(truncate ? Placement.Order.STRICT : placement.order());
            lanes.add(lane);
            openLanes.put(laneKey, lane);
        }
        int before = lane.size();
        bytes += lane.add(row);
        rows += lane.size() - before;
        added++;
        endsWithRemoval = row.op == RoutedRow.Op.DELETE || row.op == RoutedRow.Op.SOFT_DELETE;
        if (lane.size() > before || row.op == RoutedRow.Op.DELETE) {
            oldRowBytes += row.target.oldRowBytes(row);
        }
        if (truncate) {
            openLanes.clear();
        }
    }

    boolean endsWithRemoval() {
        return endsWithRemoval;
    }

    boolean hasLargeBatches() {
        return rows >= EFFICIENT_BATCH_ROWS * Math.max(lanes.size(), 1);
    }

    boolean hasFewDuplicates() {
        return rows > added - added / 8;
    }

    int rows() {
        return rows;
    }

    long bytes() {
        return bytes;
    }

    /** An estimate of the rows' size in Db2. Their heap size covers the values that they carry. */
    long loggedBytes() {
        return bytes + oldRowBytes;
    }

    List<StatementBatch> batches() {
        return lanes.stream().flatMap(lane -> lane.batches().stream()).collect(Collectors.toList());
    }
}
