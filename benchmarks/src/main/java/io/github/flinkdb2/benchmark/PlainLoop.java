// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import java.sql.SQLException;
import java.util.List;

/**
 * The limit: no Flink, and rows that were converted, folded and batched before the clock started.
 */
final class PlainLoop implements Contender {
    @Override
    public Measurement run(Trial trial) throws SQLException {
        Workload workload = trial.workload;
        List<List<BatchWriter.Batch>> transactions =
                BatchWriter.plan(
                        workload.size(), workload.tables, workload::key, workload::revision);
        try (BatchWriter writer =
                new BatchWriter(
                        trial.database.login,
                        workload.tables,
                        workload.kind == Workload.Kind.INSERTS)) {
            for (List<BatchWriter.Batch> primers :
                    BatchWriter.plan(
                            workload.tables,
                            workload.tables,
                            table -> (int) workload.primerKey(table),
                            table -> Workload.PRELOADED)) {
                writer.write(primers);
            }
            Stopwatch stopwatch = new Stopwatch(trial.database);
            for (List<BatchWriter.Batch> transaction : transactions) {
                writer.write(transaction);
            }
            return stopwatch.stop(workload.size());
        }
    }
}
