// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.Placement.Order;
import io.github.flinkdb2.internal.model.Placement.Scope;
import io.github.flinkdb2.internal.model.RoutedRow.Op;
import io.github.flinkdb2.internal.model.TestRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowBufferTest {
    private final RowBuffer buffer = new RowBuffer();
    private final WriteTarget deduplicated = TestTargets.table("T", Scope.KEY, Order.FOLDED);

    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    the last upsert counts              | UPSERT 1 a b, UPSERT 1 c d               | S.T UPSERT [1 c d]
                    an absent column keeps its value    | UPSERT 1 a b, UPSERT 1 - null            | S.T UPSERT [1 a null]
                    a column can stay absent            | UPSERT 1 a -, UPSERT 1 c -               | S.T UPSERT [1 c -]
                    a delete replaces an upsert         | UPSERT 1 a b, DELETE 1 - -               | S.T DELETE [1]
                    a whole row needs no delete         | DELETE 1 - -, UPSERT 1 a b               | S.T UPSERT [1 a b]
                    a partial row follows the delete    | DELETE 1 - -, UPSERT 1 a -               | S.T DELETE [1]; S.T UPSERT [1 a -]
                    deleted values do not come back     | UPSERT 1 a b, DELETE 1 - -, UPSERT 1 c - | S.T DELETE [1]; S.T UPSERT [1 c -]
                    a later upsert keeps the delete     | DELETE 1 - -, UPSERT 1 a -, UPSERT 1 c - | S.T DELETE [1]; S.T UPSERT [1 c -]
                    a second delete is sent once        | DELETE 1 - -, UPSERT 1 a -, DELETE 1 - - | S.T DELETE [1]
                    a text key is deleted to respell it | DELETE k - -, UPSERT k_ a b              | S.T DELETE [k_]; S.T UPSERT [k_ a b]
                    an update keeps the key's spelling  | UPSERT k_ a b, UPSERT k c d              | S.T UPSERT [k_ c d]
                    """)
    void deduplicatesTheChangesOfAKey(String rule, String changes, String expected) {
        add(deduplicated, changes.split(", "));
        assertThat(batches()).containsExactly(expected.split("; "));
    }

    @Test
    void deduplicatedDeletesComeBeforeUpsertsAndBothAreSortedByKey() {
        add(deduplicated, "UPSERT 10 a b", "DELETE 7 - -", "UPSERT 9 a b", "DELETE 3 - -");
        assertThat(batches()).containsExactly("S.T DELETE [3, 7]", "S.T UPSERT [9 a b, 10 a b]");
    }

    @Test
    void deduplicatedTextKeysAreSortedToo() {
        add(deduplicated, "UPSERT y a b", "UPSERT z a b", "UPSERT x a b");
        assertThat(batches()).containsExactly("S.T UPSERT [x a b, y a b, z a b]");
    }

    @Test
    void partialRowsShareABatchOnlyWithRowsOfTheSameColumns() {
        add(deduplicated, "UPSERT 1 a -", "UPSERT 2 - b", "UPSERT 3 a -", "UPSERT 4 a b");
        assertThat(batches())
                .containsExactly(
                        "S.T UPSERT [1 a -, 3 a -]", "S.T UPSERT [2 - b]", "S.T UPSERT [4 a b]");
    }

    @Test
    void aDeduplicatedRowHasTheOriginOfItsLastChange() {
        buffer.add(TestTargets.row(deduplicated, "UPSERT 1 a b", "line 1"));
        buffer.add(TestTargets.row(deduplicated, "UPSERT 1 c -", "line 2"));
        assertThat(buffer.batches().get(0).rows).map(row -> row.origin).containsExactly("line 2");
    }

    @Test
    void perKeyOrderLetsARowJoinAnEarlierBatchUnlessItWouldOvertakeItsKey() {
        add(
                TestTargets.table("T", Scope.KEY, Order.PER_KEY),
                "UPSERT 2 a b",
                "DELETE 1 - -",
                "UPSERT 2 c d",
                "UPSERT 3 a b",
                "UPSERT 1 a b",
                "DELETE 2 - -");
        assertThat(batches())
                .containsExactly(
                        "S.T UPSERT [2 a b, 2 c d, 3 a b]",
                        "S.T DELETE [1, 2]",
                        "S.T UPSERT [1 a b]");
    }

    @Test
    void perKeyOrderTakesKeysThatDifferInTrailingBlanksAsOne() {
        add(
                TestTargets.table("T", Scope.KEY, Order.PER_KEY),
                "UPSERT j a b",
                "DELETE k - -",
                "UPSERT k_ a b");
        assertThat(batches())
                .containsExactly("S.T UPSERT [j a b]", "S.T DELETE [k]", "S.T UPSERT [k_ a b]");
    }

    @Test
    void strictOrderBatchesOnlyNeighbours() {
        add(
                TestTargets.table("T", Scope.TABLE, Order.STRICT),
                "UPSERT 2 a b",
                "UPSERT 2 c d",
                "DELETE 1 - -",
                "UPSERT 3 a b");
        assertThat(batches())
                .containsExactly(
                        "S.T UPSERT [2 a b, 2 c d]", "S.T DELETE [1]", "S.T UPSERT [3 a b]");
    }

    @Test
    void appendsKeepTheirOrderAndTheirDuplicates() {
        add(
                TestTargets.table("T", Scope.NONE, Order.STRICT),
                "INSERT 2 a b",
                "INSERT 1 a b",
                "INSERT 2 a b");
        assertThat(batches()).containsExactly("S.T INSERT [2 a b, 1 a b, 2 a b]");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    TABLE | S.PARENT UPSERT [1 a b, 2 a b]; S.CHILD UPSERT [1 a b]
                    JOB   | S.PARENT UPSERT [1 a b]; S.CHILD UPSERT [1 a b]; S.PARENT UPSERT [2 a b]
                    """)
    void onlyTablesOfJobScopeKeepTheirOrderAmongEachOther(Scope scope, String expected) {
        WriteTarget parent = TestTargets.table("PARENT", scope, Order.STRICT);
        add(parent, "UPSERT 1 a b");
        add(TestTargets.table("CHILD", scope, Order.STRICT), "UPSERT 1 a b");
        add(parent, "UPSERT 2 a b");
        assertThat(batches()).containsExactly(expected.split("; "));
    }

    @Test
    void theUsersStatementsKeepTheirOrderAmongEachOther() {
        WriteTarget first = TestTargets.statement("first");
        add(first, "EXECUTE 1", "EXECUTE 1");
        add(TestTargets.statement("second"), "EXECUTE 2");
        add(first, "EXECUTE 3");
        assertThat(batches())
                .containsExactly("first EXECUTE [1, 1]", "second EXECUTE [2]", "first EXECUTE [3]");
    }

    @Test
    void noRowIsMovedOrMergedAcrossATruncate() {
        add(deduplicated, "UPSERT 1 a b");
        add(TestTargets.table("T", Scope.TABLE, Order.STRICT), "TRUNCATE - - -");
        add(deduplicated, "UPSERT 1 c -", "UPSERT 1 d -");
        assertThat(batches())
                .containsExactly("S.T UPSERT [1 a b]", "S.T TRUNCATE [-]", "S.T UPSERT [1 d -]");
    }

    @Test
    void rowsFromBeforeAnAlterStayAheadOfThoseAfterIt() {
        add(deduplicated, "UPSERT 1 a b");
        add(TestTargets.table("T", Scope.KEY, Order.FOLDED), "DELETE 1 - -");
        assertThat(batches()).containsExactly("S.T UPSERT [1 a b]", "S.T DELETE [1]");
    }

    @ParameterizedTest
    @CsvSource({"FOLDED, 2, 480", "PER_KEY, 3, 920", "STRICT, 3, 920"})
    void countsTheRowsAndBytesThatItKeeps(Order order, int rows, long bytes) {
        add(
                TestTargets.table("T", Scope.KEY, order),
                "UPSERT 1 " + "a".repeat(101) + " b",
                "UPSERT 2 a b",
                "UPSERT 1 c d");
        assertThat(buffer.rows()).isEqualTo(rows);
        assertThat(buffer.bytes()).isEqualTo(bytes);
    }

    @Test
    void aLargeValueThatAPartialRowInheritsStillCounts() {
        add(deduplicated, "UPSERT 1 " + "a".repeat(10_000) + " b", "UPSERT 1 - d");
        assertThat(buffer.bytes()).isBetween(20_000L, 21_000L);
    }

    @Test
    void batchesAreLargeFromTwoThousandRowsForEachTable() {
        IntStream.range(1, 2000).forEach(key -> add(deduplicated, "DELETE " + key + " - -"));
        assertThat(buffer.hasLargeBatches()).isFalse();
        add(deduplicated, "DELETE 0 - -");
        assertThat(buffer.hasLargeBatches()).isTrue();
        add(TestTargets.table("OTHER", Scope.KEY, Order.FOLDED), "DELETE 0 - -");
        assertThat(buffer.hasLargeBatches()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"80, true", "71, true", "70, false"})
    void duplicatesAreFewWhileUnderAnEighthOfTheChanges(int keys, boolean few) {
        IntStream.range(0, 80).forEach(i -> add(deduplicated, "DELETE " + i % keys + " - -"));
        assertThat(buffer.hasFewDuplicates()).isEqualTo(few);
    }

    /** The writer puts its dead letters into the first part. */
    @Test
    void thereIsAPartEvenIfEveryRowWasRefused() {
        for (int t = 0; t < 20; t++) {
            WriteTarget appends = TestTargets.table("T" + t, Scope.NONE, Order.STRICT);
            assertThatThrownBy(() -> add(appends, "INSERT - - -"))
                    .isInstanceOf(BadRowException.class);
        }
        assertThat(buffer.parts(4)).containsExactly(List.of());
    }

    @Test
    void aTruncateKeepsTheFlushInOnePart() {
        for (int t = 0; t < 20; t++) {
            add(TestTargets.table("T" + t, Scope.KEY, Order.FOLDED), "UPSERT 1 a b");
        }
        assertThat(buffer.parts(4)).hasSize(4);

        add(deduplicated, "TRUNCATE - - -");

        assertThat(buffer.parts(4)).hasSize(1);
    }

    @Test
    void twoThreadsEachGetTheStatementForTheirOwnColumns() {
        List<Object[]> rows = List.of(TestRows.values(" 1 a b"), TestRows.values(" 1 a -"));
        List<CompletableFuture<Boolean>> right = new ArrayList<>();
        for (Object[] row : rows) {
            WriteStatement own = deduplicated.statementFor(Op.UPSERT, row);
            right.add(
                    CompletableFuture.supplyAsync(
                            () ->
                                    IntStream.range(0, 500_000)
                                            .allMatch(
                                                    i ->
                                                            deduplicated.statementFor(
                                                                                    Op.UPSERT, row)
                                                                            .sql
                                                                            .markers
                                                                            .length
                                                                    == own.sql.markers.length),
                            work -> new Thread(work).start()));
        }
        assertThat(right).map(CompletableFuture::join).containsOnly(true);
    }

    private void add(WriteTarget target, String... rows) {
        Arrays.stream(rows).forEach(row -> buffer.add(TestTargets.row(target, row, null)));
    }

    private List<String> batches() {
        return buffer.batches().stream().map(RowBufferTest::text).toList();
    }

    /** A delete is shown by its key alone. */
    private static String text(StatementBatch batch) {
        Op op = batch.statement.op;
        boolean keyOnly = op == Op.DELETE || op == Op.TRUNCATE;
        List<String> rows =
                batch.rows.stream()
                        .map(
                                row ->
                                        TestRows.text(
                                                keyOnly
                                                        ? new Object[] {row.values[0]}
                                                        : row.values))
                        .toList();
        return batch.statement.target.name + " " + op + " " + rows;
    }
}
