// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

/** The timing window. The relay's delay applies only inside it, which keeps the set-up short. */
final class Stopwatch {
    private final Database database;
    private final double clientCpu;
    private final double serverCpu;
    private final double roundTrips;
    private final long start;

    Stopwatch(Database database) {
        // So that no contender pays for the garbage of the one before.
        System.gc();
        database.settle();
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
