// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.gate;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.internal.model.Placement.Order;
import io.github.flinkdb2.internal.model.Placement.Scope;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.model.TestRows;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class HeldRowsTest {
    private static final TableShape DEDUPLICATED = TestRows.shape("T", Scope.KEY, Order.FOLDED);

    private final HeldRows held = new HeldRows(true);

    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    an upsert replaces an upsert      | UPSERT 1 a b, UPSERT 1 c d               | UPSERT 1 c d
                    an absent column keeps its value  | UPSERT 1 a b, UPSERT 1 - d               | UPSERT 1 a d
                    a null is a value                 | UPSERT 1 a b, UPSERT 1 null -            | UPSERT 1 null b
                    a column can stay absent          | UPSERT 1 a -, UPSERT 1 c -               | UPSERT 1 c -
                    a delete replaces an upsert       | UPSERT 1 a b, DELETE 1 - -               | DELETE 1 - -
                    an upsert never replaces a delete | DELETE 1 a b, UPSERT 1 c -               | DELETE 1 a b, UPSERT 1 c -
                    upserts after a delete are merged | DELETE 1 - -, UPSERT 1 a -, UPSERT 1 - b | DELETE 1 - -, UPSERT 1 a b
                    a delete replaces all before it   | DELETE 1 - -, UPSERT 1 a b, DELETE 1 - - | DELETE 1 - -
                    other keys are left alone         | UPSERT 1 a b, UPSERT 2 c d, UPSERT 1 e f | UPSERT 1 e f, UPSERT 2 c d
                    both spellings of a key are kept  | UPSERT k a b, UPSERT k_ c d              | UPSERT k a b, UPSERT k_ c d
                    """)
    void deduplicatesTheChangesOfAKey(String rule, String changes, String expected) {
        add(DEDUPLICATED, changes.split(", "));
        assertThat(held.all()).map(TestRows::text).containsExactly(expected.split(", "));
    }

    @ParameterizedTest
    @EnumSource(names = {"PER_KEY", "STRICT"})
    void keepsEveryChangeWhereTheOrderAsksForIt(Order order) {
        add(TestRows.shape("T", Scope.KEY, order), "UPSERT 1 a b", "UPSERT 1 c d", "DELETE 1 - -");
        assertThat(held.all())
                .map(TestRows::text)
                .containsExactly("UPSERT 1 a b", "UPSERT 1 c d", "DELETE 1 - -");
    }

    @Test
    void differentKeysWithOneHashStayApartAndInOrder() {
        add(
                TestRows.shape("T", Scope.TABLE, Order.FOLDED),
                "UPSERT 2 a b",
                "UPSERT 1 c d",
                "DELETE 2 - -");
        assertThat(held.all())
                .map(TestRows::text)
                .containsExactly("UPSERT 2 a b", "UPSERT 1 c d", "DELETE 2 - -");
    }

    @Test
    void rowsOfDifferentShapesAreNotMerged() {
        add(DEDUPLICATED, "UPSERT 1 a b");
        add(TestRows.widened(DEDUPLICATED), "UPSERT 1 c -");
        assertThat(held.all()).map(TestRows::text).containsExactly("UPSERT 1 a b", "UPSERT 1 c -");
    }

    @Test
    void takesOnlyTheRowsOfFreeHashes() {
        add(DEDUPLICATED, "DELETE 1 - -", "UPSERT 2 a b", "UPSERT 1 c d");
        long free = DEDUPLICATED.hash(new Object[] {1});

        assertThat(held.take(hash -> hash == free))
                .map(TestRows::text)
                .containsExactly("DELETE 1 - -", "UPSERT 1 c d");
        assertThat(held.holds(free)).isFalse();
        assertThat(held.holds(DEDUPLICATED.hash(new Object[] {2}))).isTrue();
        assertThat(held.count()).isEqualTo(1);
        assertThat(held.bytes()).isEqualTo(240);
    }

    @Test
    void countsAMergedRowOnceWithTheValuesThatItKeeps() {
        add(DEDUPLICATED, "UPSERT 1 " + "a".repeat(101) + " b", "UPSERT 1 - d");
        assertThat(held.count()).isEqualTo(1);
        assertThat(held.bytes()).isEqualTo(440);

        add(DEDUPLICATED, "UPSERT 1 c d");
        assertThat(held.bytes()).isEqualTo(240);
    }

    private void add(RowShape shape, String... rows) {
        Arrays.stream(rows).forEach(row -> held.add(TestRows.row(shape, row), shape));
    }
}
