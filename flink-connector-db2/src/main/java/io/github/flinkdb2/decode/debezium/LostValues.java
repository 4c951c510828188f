// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.internal.config.RecentlyUsed;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.flink.metrics.Counter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reports inserts that have a placeholder for a value. Debezium sends a change of the key as a
 * delete and an insert, so no row is left from which an unchanged large value could be kept.
 */
final class LostValues {
    private static final Logger LOG = LoggerFactory.getLogger(LostValues.class);

    private final Map<TableId, Set<String>> warnedColumns;
    private final Counter lost;

    LostValues(ChangeDecoder.Context context) {
        warnedColumns = new RecentlyUsed<>(context.maxCachedTables());
        lost = context.metricGroup().counter("numUnavailableValues");
    }

    void report(TableId table, String column) {
        lost.inc();
        if (warnedColumns.computeIfAbsent(table, first -> new HashSet<>()).add(column)) {
            LOG.warn(
                    "Table {}, column {}: an insert has Debezium's placeholder instead of the"
                        + " value, as happens when a row's key changes. The new row gets NULL or"
                        + " the column's default. Set REPLICA IDENTITY FULL on the table or use"
                        + " Debezium's ReselectColumnsPostProcessor, and snapshot such rows again."
                        + " The metric numUnavailableValues counts these values.",
                    table,
                    column);
        }
    }
}
