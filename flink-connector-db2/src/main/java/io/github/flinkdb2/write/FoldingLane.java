// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.write;

import io.github.flinkdb2.message.Row;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Keeps one change for each key of a table. All deletes run first, then all upserts. Both go in key
 * order, so that rows in a batch share index pages.
 */
final class FoldingLane implements Lane {
    private final Map<PendingRow, PendingRow> byKey = new LinkedHashMap<>();

    @Override
    public long add(PendingRow row) {
        PendingRow earlier = byKey.putIfAbsent(row, row);
        if (earlier == null) {
            return row.heapBytes;
        }
        long before = earlier.heapBytes;
        earlier.fold(row);
        return earlier.heapBytes - before;
    }

    @Override
    public int size() {
        return byKey.size();
    }

    @Override
    public List<Run> runs() {
        Map<WriteStatement, Run> deletes = new LinkedHashMap<>();
        Map<WriteStatement, Run> upserts = new LinkedHashMap<>();
        List<PendingRow> rows = new ArrayList<>(byKey.values());
        rows.sort(PendingRow::compareKeys);
        for (PendingRow row : rows) {
            if (row.op == Row.Op.DELETE || row.deleteFirst) {
                deletes.computeIfAbsent(
                                row.target.statementFor(Row.Op.DELETE, row.values), Run::new)
                        .rows
                        .add(row);
            }
            if (row.op == Row.Op.UPSERT) {
                upserts.computeIfAbsent(
                                row.target.statementFor(Row.Op.UPSERT, row.values), Run::new)
                        .rows
                        .add(row);
            }
        }
        List<Run> runs = new ArrayList<>(deletes.values());
        runs.addAll(upserts.values());
        return runs;
    }
}
