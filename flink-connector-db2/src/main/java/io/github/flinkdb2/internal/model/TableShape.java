// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.internal.sql.TableName;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The shape of rows that the sink writes to a table with its own SQL. */
@Internal
public final class TableShape extends RowShape {
    private final TableName table;
    private final ColumnChanges changes;
    private final long tableHash;
    private final long id;

    public TableShape(
            String source,
            TableName table,
            List<Column> columns,
            int[] key,
            Placement placement,
            ColumnChanges changes) {
        super(source, columns, key, placement);
        this.table = table;
        this.changes = changes;
        this.tableHash = RowKeys.hashText(table.sql());
        this.id = MessageBytes.digest(this);
    }

    public TableShape with(ColumnChanges newChanges) {
        return new TableShape(source(), table, columns(), key(), placement(), newChanges);
    }

    public TableName table() {
        return table;
    }

    @Override
    public ColumnChanges changes() {
        return changes;
    }

    @Override
    public long id() {
        return id;
    }

    @Override
    public String targetName() {
        return table.toString();
    }

    @Override
    public long hash(@Nullable Object[] values) {
        Placement.Scope scope = placement().scope();
        if (scope == Placement.Scope.KEY) {
            return RowKeys.hash(tableHash, values, key());
        }
        return scope == Placement.Scope.TABLE ? tableHash : 0;
    }
}
