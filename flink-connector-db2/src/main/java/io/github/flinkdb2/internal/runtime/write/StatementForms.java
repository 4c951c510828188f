// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.internal.config.RecentlyUsed;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.sql.Db2Limits;
import io.github.flinkdb2.internal.sql.RowStatement;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.jspecify.annotations.Nullable;

/**
 * What one writer has learned about the fastest statements for each table. Only one thread at a
 * time may use a table's choices.
 */
final class StatementForms {
    /** Below this many rows, a shortcut saves less than its statement costs to compile. */
    private static final int FEWEST_ROWS = 100;

    /** Below this many rows, the round trip for the rows that fill no statement undoes the gain. */
    private static final int FEWEST_STATEMENTS = 10;

    private static final int ROWS_PER_STATEMENT = 100;

    /** Fewer rows of a wide table share a statement, so that Db2 compiles it quickly. */
    private static final int MARKERS_PER_STATEMENT = 2_000;

    final boolean alwaysMerges;

    /**
     * A MERGE of many rows may scan, and under XA wait for rows that are locked until a checkpoint.
     */
    final boolean mayMergeManyRows;

    private final @Nullable Integer pinnedRows;
    private final MetricGroup metrics;
    private final int maxTables;

    /** Flink cannot drop a metric, so only the first tables get any. */
    private final Map<String, OfTable> withMetrics = new HashMap<>();

    private final Map<String, OfTable> others;

    StatementForms(SinkConfig config, MetricGroup metrics) {
        this.pinnedRows = config.find(Db2SinkOptions.ROWS_PER_STATEMENT).orElse(null);
        this.alwaysMerges = config.get(Db2SinkOptions.ALWAYS_MERGE);
        this.mayMergeManyRows = pinnedRows != null || !config.usesXa();
        this.metrics = metrics;
        this.maxTables = config.get(Db2SinkOptions.MAX_CACHED_TABLES);
        this.others = new RecentlyUsed<>(maxTables);
    }

    /** The fewest new rows that get an INSERT of their own. */
    int fewestNewRows() {
        return pinnedRows == null ? FEWEST_ROWS : Math.min(pinnedRows, FEWEST_ROWS);
    }

    /** How many rows the statement's multi-row form has, or 1 if these rows are too few for it. */
    int rowsPerStatement(RowStatement sql, int rows) {
        int markers = sql.markers.length;
        int size =
                pinnedRows == null
                        ? Math.min(ROWS_PER_STATEMENT, MARKERS_PER_STATEMENT / markers)
                        : Math.min(
                                Math.min(pinnedRows, Db2Limits.MAX_BATCH_ROWS),
                                Db2Limits.MAX_MARKERS / markers);
        return sql.multiRow == null
                        || size < 2
                        || rows < size * (pinnedRows == null ? FEWEST_STATEMENTS : 1)
                ? 1
                : size;
    }

    synchronized OfTable of(String table) {
        boolean pinned = pinnedRows != null;
        return withMetrics.size() < maxTables || withMetrics.containsKey(table)
                ? withMetrics.computeIfAbsent(
                        table, name -> new OfTable(pinned, metrics.addGroup("table", name)))
                : others.computeIfAbsent(
                        table, name -> new OfTable(pinned, new UnregisteredMetricsGroup()));
    }

    /** A shortcut for one table, with the number of rows in each statement of the form in use. */
    static final class Choice {
        final FormTimer timer;
        volatile int rowsPerStatement = 1;

        Choice(boolean pinned) {
            timer = new FormTimer(pinned);
        }
    }

    /** One table's choices. */
    static final class OfTable {
        final Choice inserts;
        final Choice merges;
        final Choice largeValues;
        final NewRowTrust newRows = new NewRowTrust();
        final Counter upsertsInserted;
        final Counter valuesLeftOut;

        private OfTable(boolean pinned, MetricGroup metrics) {
            inserts = new Choice(pinned);
            merges = new Choice(pinned);
            largeValues = new Choice(pinned);
            metrics.gauge("rowsPerInsert", (Gauge<Integer>) () -> inserts.rowsPerStatement);
            metrics.gauge("rowsPerMerge", (Gauge<Integer>) () -> merges.rowsPerStatement);
            upsertsInserted = metrics.counter("numUpsertsInserted");
            valuesLeftOut = metrics.counter("numValuesLeftOut");
        }
    }
}
