// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.internal.model.Placement;
import io.github.flinkdb2.internal.model.RoutedRow;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.flink.util.MathUtils;

/** The rows of all tables since the last flush. */
final class RowBuffer {
    private static final Object SHARED_LANE = new Object();

    /** In a batch of this size, round trips take little of the time. */
    private static final int EFFICIENT_BATCH_ROWS = 2_000;

    /** With fewer tables, the round trips of a flush are not worth more connections. */
    private static final int FEWEST_TABLES_TO_SPLIT = 16;

    /** The lanes are in order of creation, which keeps a table's rows in order across an ALTER. */
    private final List<BufferLane> lanes = new ArrayList<>();

    private final Map<Object, BufferLane> openLanes = new IdentityHashMap<>();
    private int added;
    private int rows;
    private long bytes;
    private long oldRowBytes;
    private boolean endsWithRemoval;
    private boolean ordersTables;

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
        ordersTables |= shared || truncate;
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

    /** Splits the batches into parts that can be written in any order. There is at least one. */
    List<List<StatementBatch>> parts(int most) {
        if (rows == 0 || ordersTables || lanes.size() < FEWEST_TABLES_TO_SPLIT) {
            return List.of(batches());
        }
        // A table keeps to one part, so it mostly finds its statements prepared on the connection.
        Map<Integer, List<StatementBatch>> parts = new TreeMap<>();
        for (StatementBatch batch : batches()) {
            int part = MathUtils.murmurHash(batch.statement.target.name.hashCode()) % most;
            parts.computeIfAbsent(part, first -> new ArrayList<>()).add(batch);
        }
        return new ArrayList<>(parts.values());
    }
}
