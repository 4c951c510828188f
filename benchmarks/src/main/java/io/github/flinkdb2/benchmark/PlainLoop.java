// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import static io.github.flinkdb2.benchmark.OrderWorkload.PRELOADED;

import io.github.flinkdb2.benchmark.BatchWriter.Batch;
import java.sql.SQLException;
import java.util.List;

/**
 * The baseline without Flink. Its rows are converted, deduplicated and batched before the clock
 * starts.
 */
final class PlainLoop implements Contender {
    @Override
    public Measurement run(Trial trial) throws SQLException {
        OrderWorkload workload = trial.workload;
        int tables = workload.tables;
        List<List<Batch>> transactions =
                BatchWriter.plan(workload.size(), tables, workload::key, workload::revision);
        boolean insertOnly = workload.kind == OrderWorkload.Kind.INSERTS;
        try (BatchWriter writer = new BatchWriter(trial.database.login, tables, insertOnly)) {
            writer.write(BatchWriter.plan(tables, tables, workload::warmUpKey, table -> PRELOADED));
            Stopwatch stopwatch = new Stopwatch(trial.database);
            writer.write(transactions);
            return stopwatch.stop(workload.size());
        }
    }
}
