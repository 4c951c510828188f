// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

/** What one run cost while the clock ran. A figure that cannot be known is NaN. */
record Measurement(
        long changes,
        double seconds,
        double clientCpuSeconds,
        double serverCpuSeconds,
        double roundTrips,
        double peakHeapBytes) {
    double rate() {
        return changes / seconds;
    }

    double clientMicrosPerChange() {
        return 1e6 * clientCpuSeconds / changes;
    }

    double serverMicrosPerChange() {
        return 1e6 * serverCpuSeconds / changes;
    }
}
