// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import static io.github.flinkdb2.internal.config.Configs.config;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BufferGrowthTest {
    private static final long GIGABYTE = 1L << 30;

    private final AtomicInteger writers = new AtomicInteger();

    @ParameterizedTest
    @CsvSource({
        "'', 1, 1, 1",
        "'', 3, 1, 3",
        "'', 64, 1, 4",
        "'', 64, 2, 2.5",
        "'', 64, 30, 1",
        "sink.buffer-flush.max-rows=50000, 64, 1, 1",
        "sink.buffer-flush.max-bytes=32mb, 64, 1, 1"
    })
    void growsWithinTheHeapAndDb2sSpeed(String option, int gigabytes, int seconds, double factor) {
        BufferGrowth growth = new BufferGrowth(config(option), gigabytes * GIGABYTE, writers);
        assertThat(growth.factor()).as("before Db2's speed is known").isOne();

        growth.flushed(1, TimeUnit.SECONDS.toNanos(seconds));

        assertThat(growth.factor()).isEqualTo(factor);
    }

    @Test
    void aSmallFlushCountsOnlyIfItWasSlow() {
        BufferGrowth growth = new BufferGrowth(config(), 4 * GIGABYTE, writers);
        growth.flushed(1, TimeUnit.SECONDS.toNanos(1));

        growth.flushed(0.01, TimeUnit.SECONDS.toNanos(1));
        assertThat(growth.factor()).isEqualTo(4);

        growth.flushed(0.01, TimeUnit.SECONDS.toNanos(6));
        assertThat(growth.factor()).isOne();
    }

    @Test
    void theWritersOfAJvmShareTheRoom() {
        BufferGrowth growth = new BufferGrowth(config(), 4 * GIGABYTE, writers);
        BufferGrowth other = new BufferGrowth(config(), 4 * GIGABYTE, writers);
        growth.flushed(1, 1);
        assertThat(growth.factor()).isEqualTo(2);

        other.close();
        growth.flushed(1, 1);

        assertThat(growth.factor()).isEqualTo(4);
    }
}
