// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import static io.github.flinkdb2.benchmark.OrderWorkload.PRELOADED;

import java.sql.SQLException;

/**
 * The baseline without Flink. Its rows are converted, deduplicated and batched while the clock
 * stands still.
 */
final class PlainLoop implements Contender {
    @Override
    public Measurement run(Trial trial, RunLength length) throws SQLException {
        OrderWorkload workload = trial.workload;
        try (BatchWriter writer =
                new BatchWriter(trial.database.login, workload, !workload.isPreloaded())) {
            writer.write(writer.plan(0, workload.tables, workload::warmUpKey, table -> PRELOADED));
            int first = trial.expected.nextChange();
            int next = first;
            Stopwatch stopwatch = new Stopwatch(trial.database);
            while (!length.isReached(stopwatch.nanos(), next - first)) {
                int from = next;
                int to = length.time().isZero() ? first + length.changes() : Integer.MAX_VALUE;
                BatchWriter.Transaction transaction =
                        stopwatch.untimed(
                                () -> writer.plan(from, to, workload::key, workload::revision));
                writer.write(transaction);
                next = transaction.end();
            }
            int end = next;
            return stopwatch.stop(() -> trial.expected.apply(end));
        }
    }
}
