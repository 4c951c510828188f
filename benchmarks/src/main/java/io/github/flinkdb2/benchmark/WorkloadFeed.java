// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import static io.github.flinkdb2.benchmark.OrderWorkload.PRELOADED;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

/** A job's input: a warm-up row for each table and then, once it is released, the workload. */
final class WorkloadFeed {
    private final OrderWorkload workload;
    private final IntFunction<RowData> rows;
    private final long atLeastNanos;
    private final CompletableFuture<Void> released = new CompletableFuture<>();
    private volatile boolean sentWarmUpRows;
    private long releasedAt;
    private int next;
    private long passes;

    WorkloadFeed(OrderWorkload workload, IntFunction<RowData> rows, Duration atLeast) {
        this.workload = workload;
        this.rows = rows;
        this.atLeastNanos = atLeast.toNanos();
    }

    InputStatus poll(ReaderOutput<RowData> out) {
        if (!sentWarmUpRows) {
            for (int table = 0; table < workload.tables; table++) {
                int key = workload.warmUpKey(table);
                out.collect(Orders.toRowData(RowKind.INSERT, Orders.values(key, PRELOADED)));
            }
            sentWarmUpRows = true;
        }
        if (!released.isDone()) {
            return InputStatus.NOTHING_AVAILABLE;
        }
        out.collect(rows.apply(next++));
        if (next < workload.size()) {
            return InputStatus.MORE_AVAILABLE;
        }
        next = 0;
        passes++;
        return System.nanoTime() - releasedAt < atLeastNanos
                ? InputStatus.MORE_AVAILABLE
                : InputStatus.END_OF_INPUT;
    }

    boolean hasSentWarmUpRows() {
        return sentWarmUpRows;
    }

    CompletableFuture<Void> released() {
        return released;
    }

    void release() {
        releasedAt = System.nanoTime();
        released.complete(null);
    }

    /** Returns the number of changes sent. Call it only after the job has ended. */
    long sent() {
        return passes * workload.size();
    }
}
