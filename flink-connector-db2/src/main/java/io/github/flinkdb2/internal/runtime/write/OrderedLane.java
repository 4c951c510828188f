// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps every change: in input order, or with only the changes of each key in order. */
final class OrderedLane implements BufferLane {
    private final boolean perKey;
    private final List<StatementBatch> runs = new ArrayList<>();
    private final Map<WriteStatement, Integer> lastRunOfStatement = new HashMap<>();
    private final Map<PendingRow, Integer> lastRunOfKey = new HashMap<>();
    private int size;

    OrderedLane(boolean perKey) {
        this.perKey = perKey;
    }

    @Override
    public long add(PendingRow row) {
        WriteStatement statement = row.target.statementFor(row.op, row.values);
        int earliestAllowed =
                perKey ? lastRunOfKey.getOrDefault(row, 0) : Math.max(runs.size() - 1, 0);
        int run = lastRunOfStatement.getOrDefault(statement, -1);
        if (run < earliestAllowed) {
            run = runs.size();
            runs.add(new StatementBatch(statement));
            lastRunOfStatement.put(statement, run);
        }
        runs.get(run).rows.add(row);
        if (perKey) {
            lastRunOfKey.put(row, run);
        }
        size++;
        return row.heapBytes;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public List<StatementBatch> runs() {
        return runs;
    }
}
