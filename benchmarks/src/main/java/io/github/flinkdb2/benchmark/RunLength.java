// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import java.time.Duration;

/** A run goes on until it has both lasted this long and sent this many changes. */
record RunLength(Duration time, int changes) {
    static RunLength ofChanges(int changes) {
        return new RunLength(Duration.ZERO, changes);
    }

    /** For a warm-up, or to try a batch size. */
    RunLength shortened() {
        return new RunLength(time.multipliedBy(3).dividedBy(10), changes);
    }

    boolean isReached(long nanos, int sent) {
        return sent >= changes && nanos >= time.toNanos();
    }
}
