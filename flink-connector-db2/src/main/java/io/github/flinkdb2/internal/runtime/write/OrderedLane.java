// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Keeps every change: in input order, or with only the changes of each key in order. */
final class OrderedLane implements BufferLane {
    private final boolean perKey;
    private final List<StatementBatch> batches = new ArrayList<>();
    private final Map<WriteStatement, Integer> lastBatchOfStatement = new HashMap<>();
    private final Map<PendingRow, Integer> lastBatchOfKey = new HashMap<>();
    private int size;

    OrderedLane(boolean perKey) {
        this.perKey = perKey;
    }

    @Override
    public long add(PendingRow row) {
        WriteStatement statement = row.target.statementFor(row.op, row.values);
        int earliestAllowed =
                perKey ? lastBatchOfKey.getOrDefault(row, 0) : Math.max(batches.size() - 1, 0);
        int batch = lastBatchOfStatement.getOrDefault(statement, -1);
        if (batch < earliestAllowed) {
            batch = batches.size();
            batches.add(new StatementBatch(statement, perKey || row.target.appendsInAnyOrder()));
            lastBatchOfStatement.put(statement, batch);
        }
        batches.get(batch).rows.add(row);
        if (perKey && Objects.equals(lastBatchOfKey.put(row, batch), batch)) {
            batches.get(batch).inAnyOrder = false;
        }
        size++;
        return row.heapBytes;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public List<StatementBatch> batches() {
        return batches;
    }
}
