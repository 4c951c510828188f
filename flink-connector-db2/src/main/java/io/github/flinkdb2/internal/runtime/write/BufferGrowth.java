// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Lets a buffer outgrow the default limits, as far as the heap and Db2's speed allow. A job's
 * writers in one JVM divide the extra heap among them, so more sinks do not take more of it.
 */
final class BufferGrowth implements AutoCloseable {
    private static final int MAX_FACTOR = 4;

    /** Grown buffers together take at most one part in this many of the heap. */
    private static final int HEAP_PARTS = 16;

    /** A checkpoint waits for two flushes, so a slow Db2 gets no larger ones. */
    private static final long LONGEST_FLUSH = TimeUnit.SECONDS.toNanos(5);

    private static final AtomicInteger WRITERS_OF_THIS_JVM = new AtomicInteger();

    private final AtomicInteger writers;
    private final boolean limitsAreSet;
    private final double factorOfOneWriter;
    private volatile double factor = 1;

    BufferGrowth(SinkConfig config) {
        this(config, Runtime.getRuntime().maxMemory(), WRITERS_OF_THIS_JVM);
    }

    BufferGrowth(SinkConfig config, long heapBytes, AtomicInteger writers) {
        int copiesOfABuffer = config.stagesRows() ? 4 : 2;
        long bytes = copiesOfABuffer * config.get(Db2SinkOptions.FLUSH_MAX_BYTES).getBytes();
        this.factorOfOneWriter = (double) heapBytes / HEAP_PARTS / bytes;
        this.limitsAreSet =
                config.find(Db2SinkOptions.FLUSH_MAX_ROWS).isPresent()
                        || config.find(Db2SinkOptions.FLUSH_MAX_BYTES).isPresent();
        this.writers = writers;
        writers.incrementAndGet();
    }

    /** By how much the limits may be multiplied. */
    double factor() {
        return factor;
    }

    /**
     * @param fill the flush's size, where 1 is a buffer at its default limits
     */
    void flushed(double fill, long nanos) {
        if (fill < 1 && nanos < LONGEST_FLUSH) {
            // Round trips take most of a small flush's time, so it says little about a large one.
            return;
        }
        double byTime = fill * LONGEST_FLUSH / Math.max(nanos, 1);
        double byHeap = factorOfOneWriter / writers.get();
        factor = limitsAreSet ? 1 : Math.max(Math.min(Math.min(byTime, byHeap), MAX_FACTOR), 1);
    }

    @Override
    public void close() {
        writers.decrementAndGet();
    }
}
