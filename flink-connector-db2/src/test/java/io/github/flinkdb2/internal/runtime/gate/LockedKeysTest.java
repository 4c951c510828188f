// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.gate;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.internal.model.RowKeys;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LockedKeysTest {
    private final LockedKeys keys = new LockedKeys();

    private static LongStream hashes(long from, long to) {
        return LongStream.range(from, to).map(RowKeys::mix);
    }

    @ParameterizedTest
    @CsvSource({"1000, 0", "500000, 2000"})
    void noLockedKeyIsMissedAndFewOthersAreHeld(int locked, int allowedFalseHits) {
        hashes(0, locked).forEach(keys::lock);
        assertThat(hashes(0, locked).filter(keys::isLockedByPrepared).count())
                .as("while the branch is open")
                .isZero();

        keys.prepare(1);

        assertThat(hashes(0, locked).allMatch(keys::isLockedByPrepared)).isTrue();
        assertThat(hashes(-100_000, 0).filter(keys::isLockedByPrepared).count())
                .isLessThanOrEqualTo(allowedFalseHits);
    }

    @Test
    void keysStayLockedThroughManyFailedCheckpoints() {
        for (int checkpoint = 1; checkpoint <= 20; checkpoint++) {
            hashes(
                            checkpoint * 1_000_000L,
                            checkpoint * 1_000_000L + (checkpoint == 1 ? 200_000 : 10))
                    .forEach(keys::lock);
            keys.prepare(checkpoint);
        }
        assertThat(hashes(1_000_000, 1_200_000).allMatch(keys::isLockedByPrepared)).isTrue();
        assertThat(hashes(2_000_000, 2_000_010).allMatch(keys::isLockedByPrepared)).isTrue();

        keys.commitUpTo(19);

        assertThat(keys.isLockedByPrepared(RowKeys.mix(1_000_000))).isFalse();
        assertThat(keys.isLockedByPrepared(RowKeys.mix(20_000_000))).isTrue();
    }
}
