// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.internal.model.Placement;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowValues;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Where rows are written: a table as it was read from the catalog, or the user's statement. */
abstract class WriteTarget {
    /** The name in errors and metrics. */
    final String name;

    final Placement placement;

    /** The positions of the key in a pending row's values. */
    final int[] key;

    final WriterMetrics.TableCounters counters;

    WriteTarget(String name, Placement placement, int[] key, WriterMetrics metrics) {
        this.name = name;
        this.placement = placement;
        this.key = key;
        this.counters = metrics.countersOf(name);
    }

    /** Returns the statement that sets exactly the columns for which the row has a value. */
    abstract WriteStatement statementFor(RoutedRow.Op op, @Nullable Object[] values);

    abstract String columnName(int position);

    /** Whether an upsert of these values leaves nothing of the row that had the key before. */
    boolean replacesWholeRow(@Nullable Object[] values) {
        return false;
    }

    /** Whether rows are only appended, and their order leaves no trace in the table. */
    boolean appendsInAnyOrder() {
        return false;
    }

    /** Whether the job goes on when Db2 refuses a row. */
    boolean toleratesBadRows() {
        return false;
    }

    /** An estimate of the row that Db2 logs for a change, where the change does not show it. */
    long oldRowBytes(PendingRow change) {
        return 0;
    }

    /** Names a row for an error message. {@code keyPositions} locates its key in the values. */
    String describeRow(@Nullable Object[] values, int[] keyPositions) {
        StringJoiner keyText = new StringJoiner(", ", ", key (", ")").setEmptyValue("");
        for (int i = 0; i < keyPositions.length; i++) {
            keyText.add(columnName(key[i]) + " = " + RowValues.show(values[keyPositions[i]]));
        }
        return "Table " + name + keyText;
    }
}
