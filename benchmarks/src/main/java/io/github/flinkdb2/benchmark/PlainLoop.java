// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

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
        List<List<BatchWriter.Batch>> transactions =
                BatchWriter.plan(
                        workload.size(), workload.tables, workload::key, workload::revision);
        try (BatchWriter writer =
                new BatchWriter(
                        trial.database.login,
                        workload.tables,
                        workload.kind == OrderWorkload.Kind.INSERTS)) {
            for (List<BatchWriter.Batch> warmUpRows :
                    BatchWriter.plan(
                            workload.tables,
                            workload.tables,
                            table -> (int) workload.warmUpKey(table),
                            table -> OrderWorkload.PRELOADED)) {
                writer.write(warmUpRows);
            }
            Stopwatch stopwatch = new Stopwatch(trial.database);
            for (List<BatchWriter.Batch> transaction : transactions) {
                writer.write(transaction);
            }
            return stopwatch.stop(workload.size());
        }
    }
}
