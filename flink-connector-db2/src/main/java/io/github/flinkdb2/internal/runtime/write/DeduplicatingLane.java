// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.internal.model.RoutedRow;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Keeps one change for each key of a table. All deletes run first, then all upserts. Both go in key
 * order, so that rows in a batch share index pages.
 */
final class DeduplicatingLane implements BufferLane {
    private final Map<PendingRow, PendingRow> byKey = new LinkedHashMap<>();

    @Override
    public long add(PendingRow row) {
        PendingRow earlier = byKey.putIfAbsent(row, row);
        if (earlier == null) {
            return row.heapBytes;
        }
        long before = earlier.heapBytes;
        earlier.replaceWith(row);
        return earlier.heapBytes - before;
    }

    @Override
    public int size() {
        return byKey.size();
    }

    @Override
    public List<StatementBatch> batches() {
        Map<WriteStatement, StatementBatch> deletes = new LinkedHashMap<>();
        Map<WriteStatement, StatementBatch> upserts = new LinkedHashMap<>();
        List<PendingRow> rows = new ArrayList<>(byKey.values());
        rows.sort(PendingRow::compareKeys);
        for (PendingRow row : rows) {
            if (row.op == RoutedRow.Op.DELETE || row.deleteFirst) {
                addTo(deletes, RoutedRow.Op.DELETE, row);
            }
            if (row.op == RoutedRow.Op.UPSERT) {
                addTo(upserts, RoutedRow.Op.UPSERT, row);
            }
        }
        List<StatementBatch> batches = new ArrayList<>(deletes.values());
        batches.addAll(upserts.values());
        return batches;
    }

    private static void addTo(
            Map<WriteStatement, StatementBatch> batches, RoutedRow.Op op, PendingRow row) {
        WriteStatement statement = row.target.statementFor(op, row.values);
        batches.computeIfAbsent(statement, first -> new StatementBatch(first, true)).rows.add(row);
    }
}
