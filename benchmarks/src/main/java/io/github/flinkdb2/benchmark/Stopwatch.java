// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import java.lang.management.ManagementFactory;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** Times one run. The relay's delay applies only while it runs, which keeps the set-up short. */
final class Stopwatch {
    private final BenchmarkDatabase database;
    private final HeapWatch heap;
    private final double serverCpu;
    private final double roundTrips;
    private double clientCpu;
    private long start;

    Stopwatch(BenchmarkDatabase database) {
        // Collect first, so that no contender pays for the garbage of the previous one.
        System.gc();
        database.collectGarbage();
        this.database = database;
        heap = new HeapWatch();
        database.setDelayed(true);
        clientCpu = cpuSeconds(ProcessHandle.current());
        serverCpu = database.cpuSeconds();
        roundTrips = database.roundTrips();
        start = System.nanoTime();
    }

    long nanos() {
        return System.nanoTime() - start;
    }

    <R> R untimed(Supplier<R> work) {
        long before = System.nanoTime();
        long cpuBefore = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        R result = work.get();
        clientCpu +=
                (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - cpuBefore) / 1e9;
        start += System.nanoTime() - before;
        return result;
    }

    /** The changes are counted once the clock has stopped. */
    Measurement stop(IntSupplier changes) {
        double seconds = nanos() / 1e9;
        database.setDelayed(false);
        double client = cpuSeconds(ProcessHandle.current()) - clientCpu;
        double server = database.cpuSeconds() - serverCpu;
        double heapBytes = heap.stop();
        return new Measurement(
                changes.getAsInt(),
                seconds,
                client,
                server,
                database.roundTrips() - roundTrips,
                heapBytes);
    }

    static double cpuSeconds(ProcessHandle process) {
        return process.info()
                .totalCpuDuration()
                .map(time -> time.toNanos() / 1e9)
                .orElse(Double.NaN);
    }
}
