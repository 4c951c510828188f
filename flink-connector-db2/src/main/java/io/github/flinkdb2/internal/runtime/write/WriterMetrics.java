// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.internal.model.RoutedRow;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.SinkWriterMetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;

/** A writer's metrics. The task thread registers them, and the I/O thread counts. */
final class WriterMetrics {
    /** Flink cannot drop a metric, so the tables past the limit are counted under this name. */
    private static final String OTHER_TABLES = "other";

    private final SinkWriterMetricGroup group;
    private final int maxTables;
    private final Map<String, TableCounters> tables = new HashMap<>();
    private volatile long lastFlushMillis;

    WriterMetrics(SinkWriterMetricGroup group, int maxTables) {
        this.maxTables = maxTables;
        this.group = group;
        group.setCurrentSendTimeGauge(() -> lastFlushMillis);
        group.gauge("flushTimeMs", (Gauge<Long>) () -> lastFlushMillis);
        group.counter("numBadRows", group.getNumRecordsSendErrorsCounter());
    }

    /** For targets whose rows are counted elsewhere, or not at all. */
    static WriterMetrics unregistered() {
        return new WriterMetrics(UnregisteredMetricsGroup.createSinkWriterMetricGroup(), 1);
    }

    Counter badRows() {
        return group.getNumRecordsSendErrorsCounter();
    }

    TableCounters countersOf(String table) {
        String counted =
                tables.size() < maxTables || tables.containsKey(table) ? table : OTHER_TABLES;
        return tables.computeIfAbsent(
                counted, name -> new TableCounters(group.addGroup("table", name)));
    }

    void written(WriteStatement statement, int rows) {
        group.getNumRecordsSendCounter().inc(rows);
        statement.target.counters.of(statement.op).inc(rows);
    }

    void flushed(long bytes, long nanos) {
        group.getNumBytesSendCounter().inc(bytes);
        lastFlushMillis = TimeUnit.NANOSECONDS.toMillis(nanos);
    }

    /** Counts the rows sent to one table, after deduplication. */
    static final class TableCounters {
        private final Counter upserts;
        private final Counter inserts;
        private final Counter deletes;

        private TableCounters(MetricGroup group) {
            upserts = group.counter("numUpserts");
            inserts = group.counter("numInserts");
            deletes = group.counter("numDeletes");
        }

        private Counter of(RoutedRow.Op op) {
            if (op == RoutedRow.Op.UPSERT) {
                return upserts;
            }
            return op == RoutedRow.Op.INSERT || op == RoutedRow.Op.EXECUTE ? inserts : deletes;
        }
    }
}
