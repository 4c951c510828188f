// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.model.Placement;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.sql.Db2Table;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table as it was read from the catalog. A pending row has one value for each of its columns. */
final class TableTarget extends WriteTarget {
    /** Partial rows can come in as many forms as there are sets of columns. */
    private static final int MAX_CACHED_STATEMENTS = 256;

    final Db2Table table;

    private final TableSql sql;
    private final Map<Map.Entry<RoutedRow.Op, BitSet>, WriteStatement> statements = new HashMap<>();
    private final @Nullable WriteStatement[] latest =
            new WriteStatement[RoutedRow.Op.values().length];
    private final boolean[][] latestPresent;

    TableTarget(
            Db2Table table,
            Placement placement,
            int[] key,
            SinkConfig config,
            WriterMetrics metrics) {
        super(table.name().toString(), allowedBy(config, placement), key, metrics);
        this.table = table;
        this.sql = new TableSql(this, config);
        this.latestPresent = new boolean[latest.length][table.columns().size()];
    }

    /** A shape that the gate restored was planned under the options of an earlier run. */
    private static Placement allowedBy(SinkConfig config, Placement planned) {
        return planned.order() == Placement.Order.FOLDED && !config.mayFold()
                ? new Placement(planned.scope(), Placement.Order.PER_KEY)
                : planned;
    }

    @Override
    WriteStatement statementFor(RoutedRow.Op op, @Nullable Object[] values) {
        boolean[] present = latestPresent[op.ordinal()];
        WriteStatement statement = latest[op.ordinal()];
        for (int i = 0; i < values.length; i++) {
            if (present[i] == (values[i] == Change.ABSENT)) {
                present[i] = !present[i];
                statement = null;
            }
        }
        if (statement == null) {
            // If the form is refused below, the next row must not find the statement of another.
            latest[op.ordinal()] = null;
            BitSet columns = new BitSet();
            IntStream.range(0, present.length).filter(i -> present[i]).forEach(columns::set);
            if (statements.size() >= MAX_CACHED_STATEMENTS) {
                statements.clear();
            }
            statement =
                    statements.computeIfAbsent(
                            Map.entry(op, columns), form -> sql.statement(op, columns));
            latest[op.ordinal()] = statement;
        }
        return statement;
    }

    /** The position of {@code sink.version-column}, or -1. */
    int versionColumn() {
        return sql.versionColumn;
    }

    @Override
    String columnName(int position) {
        return table.columns().get(position).name();
    }

    @Override
    boolean replacesWholeRow(@Nullable Object[] values) {
        for (Object value : values) {
            if (value == Change.ABSENT) {
                return false;
            }
        }
        return true;
    }
}
