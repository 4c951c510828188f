// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

/** Times one run. The relay's delay applies only while it runs, which keeps the set-up short. */
final class Stopwatch {
    private final BenchmarkDatabase database;
    private final double clientCpu;
    private final double serverCpu;
    private final double roundTrips;
    private final long start;

    Stopwatch(BenchmarkDatabase database) {
        // Collect first, so that no contender pays for the garbage of the previous one.
        System.gc();
        database.collectGarbage();
        this.database = database;
        database.setDelayed(true);
        clientCpu = cpuSeconds(ProcessHandle.current());
        serverCpu = database.cpuSeconds();
        roundTrips = database.roundTrips();
        start = System.nanoTime();
    }

    Measurement stop(long changes) {
        double seconds = (System.nanoTime() - start) / 1e9;
        database.setDelayed(false);
        return new Measurement(
                changes,
                seconds,
                cpuSeconds(ProcessHandle.current()) - clientCpu,
                database.cpuSeconds() - serverCpu,
                database.roundTrips() - roundTrips);
    }

    static double cpuSeconds(ProcessHandle process) {
        return process.info()
                .totalCpuDuration()
                .map(time -> time.toNanos() / 1e9)
                .orElse(Double.NaN);
    }
}
