// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RowKeysTest {
    private static final int[] KEY = {0};

    static Stream<Arguments> keysThatDb2TakesAsOne() {
        return Stream.of(
                Arguments.of("a", "a  "),
                Arguments.of(1, 1L),
                Arguments.of(new BigDecimal("1.0"), new BigDecimal("1.00")),
                Arguments.of(100, new BigDecimal("1E+2")),
                Arguments.of(0.0, -0.0),
                Arguments.of(1.5f, new BigDecimal("1.50")),
                Arguments.of(Long.MIN_VALUE, BigDecimal.valueOf(Long.MIN_VALUE)),
                Arguments.of(new byte[] {1}, new byte[] {1}));
    }

    @ParameterizedTest
    @MethodSource("keysThatDb2TakesAsOne")
    void equalKeysReachOneWriter(Object one, Object other) {
        assertThat(RowKeys.equal(new Object[] {one}, new Object[] {other}, KEY)).isTrue();
        assertThat(RowKeys.hash(9, new Object[] {one}, KEY))
                .isEqualTo(RowKeys.hash(9, new Object[] {other}, KEY));
    }

    @Test
    void leadingBlanksAndLetterCaseCount() {
        assertThat(RowKeys.equal(new Object[] {"a"}, new Object[] {" a"}, KEY)).isFalse();
        assertThat(RowKeys.equal(new Object[] {"a"}, new Object[] {"A"}, KEY)).isFalse();
    }

    @Test
    void keysInStepsSpreadEvenly() {
        int[] rows = new int[4];
        IntStream.range(0, 40_000)
                .forEach(
                        id ->
                                rows[
                                        RowKeys.writerOf(
                                                RowKeys.hash(0, new Object[] {id * 1024}, KEY),
                                                4)]++);

        assertThat(Arrays.stream(rows))
                .allSatisfy(count -> assertThat(count).isBetween(9_500, 10_500));
    }
}
