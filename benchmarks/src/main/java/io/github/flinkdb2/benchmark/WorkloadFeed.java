// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.flink.core.io.InputStatus;

/** A job's input: a warm-up row for each table and then, once it is released, the workload. */
final class WorkloadFeed<T> {
    /** Sends what one change, or one table's warm-up row, is in the job's input. */
    interface Emitter<T> {
        void emit(int number, Consumer<T> out);
    }

    /** Reading the clock for each change would cost more than making the change. */
    private static final int CHANGES_PER_LOOK = 64;

    private final OrderWorkload workload;
    private final Emitter<T> warmUpRows;
    private final Emitter<T> changes;
    private final RunLength length;
    private final int first;
    private final int[] ends;
    private final CompletableFuture<Void> released = new CompletableFuture<>();
    private volatile boolean sentWarmUpRows;
    private long releasedAt;

    WorkloadFeed(Trial trial, RunLength length, Emitter<T> warmUpRows, Emitter<T> changes) {
        this.workload = trial.workload;
        this.warmUpRows = warmUpRows;
        this.changes = changes;
        this.length = length;
        this.first = trial.expected.nextChange();
        this.ends = new int[workload.parallelism()];
    }

    /** The part of the input that one source subtask sends. */
    final class Part {
        private final int subtask;
        private int next = first;
        private long nanos;

        Part(int subtask) {
            this.subtask = subtask;
        }

        InputStatus poll(Consumer<T> out) {
            if (subtask == 0 && !sentWarmUpRows) {
                IntStream.range(0, workload.tables)
                        .forEach(table -> warmUpRows.emit(workload.warmUpKey(table), out));
                sentWarmUpRows = true;
            }
            if (!released.isDone()) {
                return InputStatus.NOTHING_AVAILABLE;
            }
            if (workload.subtaskOf(next) == subtask) {
                changes.emit(next, out);
            }
            nanos = ++next % CHANGES_PER_LOOK == 0 ? System.nanoTime() - releasedAt : nanos;
            if (length.isReached(nanos, next - first)) {
                ends[subtask] = next;
                return InputStatus.END_OF_INPUT;
            }
            return InputStatus.MORE_AVAILABLE;
        }

        CompletableFuture<Void> released() {
            return released;
        }
    }

    boolean hasSentWarmUpRows() {
        return sentWarmUpRows;
    }

    void release() {
        releasedAt = System.nanoTime();
        released.complete(null);
    }

    /** The change before which each subtask stopped. Call it only after the job has ended. */
    int[] ends() {
        return ends;
    }
}
