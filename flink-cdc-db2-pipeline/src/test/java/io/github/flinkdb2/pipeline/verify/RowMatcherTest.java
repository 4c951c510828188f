// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.pipeline.verify.TableDifferences.Kind;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowMatcherTest {
    private static final List<String> COLUMNS = List.of("K", "A", "B");

    private final RowFingerprint.Maker maker = new RowFingerprint.Maker(COLUMNS, List.of("K"));

    @ParameterizedTest
    @ValueSource(longs = {Long.MAX_VALUE, 100_000, 4_000})
    void findsTheSameDifferencesInAnyAmountOfMemory(long maxBytes) throws IOException {
        TableDifferences found = new TableDifferences();
        try (RowMatcher matcher = new RowMatcher(COLUMNS, maxBytes)) {
            for (int key = 0; key < 2000; key++) {
                matcher.add(
                        maker.of(
                                true,
                                new Object[] {
                                    "k" + key,
                                    new BigDecimal("1.0"),
                                    key == 9 ? Change.ABSENT : null
                                }));
            }
            for (int key = 2009; key > 0; key--) {
                matcher.add(
                        maker.of(
                                false,
                                new Object[] {
                                    "k" + key,
                                    new BigDecimal("1.00"),
                                    key == 7 || key == 9 ? "NULL" : null
                                }));
            }
            matcher.compareInto(found);
        }

        assertThat(List.of(found.sourceRows(), found.targetRows())).containsExactly(2000L, 2009L);
        assertThat(found.samples(Kind.MISSING)).containsExactly("K='k0'");
        assertThat(found.samples(Kind.CHANGED)).containsExactly("K='k7' in B");
        assertThat(found.count(Kind.EXTRA)).isEqualTo(10);
        assertThat(found.samples(Kind.EXTRA)).hasSize(5);
    }

    @Test
    void twoSourceRowsThatDb2TakesForOneLeaveOneMissing() throws IOException {
        TableDifferences found = new TableDifferences();
        try (RowMatcher matcher = new RowMatcher(COLUMNS, Long.MAX_VALUE)) {
            matcher.add(maker.of(true, new Object[] {"a", 1, 1}));
            matcher.add(maker.of(true, new Object[] {"a ", 1, 1}));
            matcher.add(maker.of(false, new Object[] {"a", 1, 1}));
            matcher.compareInto(found);
        }

        assertThat(found.samples(Kind.MISSING)).containsExactly("K='a'");
    }
}
