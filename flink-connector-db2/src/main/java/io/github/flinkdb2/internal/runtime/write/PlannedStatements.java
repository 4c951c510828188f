// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.StatementShape;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.RowStatement;
import io.github.flinkdb2.internal.sql.SqlText;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.DeleteMode;
import io.github.flinkdb2.options.WriteMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The statements that a writer would send for a shape's whole rows, for a check before a job. */
@Internal
public final class PlannedStatements {
    private PlannedStatements() {}

    /**
     * Leaves out the columns that the table does not have yet. Without the key, there are no
     * statements until the table is rebuilt.
     *
     * @param sourceColumns how many of the shape's columns are the source's, and not metadata
     */
    public static List<RowStatement> of(
            TableShape shape, int sourceColumns, Db2Table table, SinkConfig config) {
        int[] positions = table.positionsOf(shape.columnNames());
        int[] key = Arrays.stream(shape.key()).map(column -> positions[column]).toArray();
        if (Arrays.stream(key).anyMatch(position -> position < 0)) {
            return List.of();
        }
        TableTarget target =
                new TableTarget(
                        table, shape.placement(), key, config, WriterMetrics.unregistered());
        List<RowStatement> statements = new ArrayList<>();
        for (RoutedRow.Op op : opsFor(shape, config)) {
            @Nullable Object[] values = new Object[table.columns().size()];
            Arrays.fill(values, Change.ABSENT);
            for (int i = 0; i < positions.length; i++) {
                int position = positions[i];
                boolean sent =
                        op != RoutedRow.Op.SOFT_DELETE
                                || i >= sourceColumns
                                || shape.isKey(i)
                                || position == target.versionColumn;
                if (sent && position >= 0 && table.columns().get(position).isWritable()) {
                    values[position] = null;
                }
            }
            // The sink adds a missing column for soft deletes before it sends one.
            if (op != RoutedRow.Op.SOFT_DELETE || positions[positions.length - 1] >= 0) {
                statements.add(target.statementFor(op, values).sql);
            }
        }
        return statements;
    }

    public static SqlText of(StatementShape shape) {
        return new StatementTarget(shape, WriterMetrics.unregistered())
                .statementFor(RoutedRow.Op.EXECUTE, new Object[0])
                .sql
                .text;
    }

    private static List<RoutedRow.Op> opsFor(TableShape shape, SinkConfig config) {
        DeleteMode deletes = config.get(Db2SinkOptions.DELETES);
        if (shape.key().length == 0 || config.get(Db2SinkOptions.WRITE_MODE) == WriteMode.INSERT) {
            return List.of(RoutedRow.Op.INSERT);
        } else if (deletes == DeleteMode.IGNORE) {
            return List.of(RoutedRow.Op.UPSERT);
        }
        return List.of(
                RoutedRow.Op.UPSERT,
                deletes == DeleteMode.SOFT ? RoutedRow.Op.SOFT_DELETE : RoutedRow.Op.DELETE);
    }
}
