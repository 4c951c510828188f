// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.internal.model.ModelTable;
import io.github.flinkdb2.internal.model.Placement.Order;
import io.github.flinkdb2.internal.model.Placement.Scope;
import io.github.flinkdb2.internal.model.RoutedRow.Op;
import io.github.flinkdb2.internal.model.TestRows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Buffers random changes of two tables, and compares the batches with the changes one by one. */
class RowBufferModelTest {
    private static final int SEEDS = 100;
    private static final int FLUSHES = 5;

    @ParameterizedTest
    @CsvSource({
        "KEY, FOLDED",
        "TABLE, FOLDED",
        "KEY, PER_KEY",
        "TABLE, PER_KEY",
        "TABLE, STRICT",
        "JOB, STRICT"
    })
    void theBatchesGiveTheSameTablesAndKeepTheOrderOfTheirPlacement(Scope scope, Order order) {
        List<WriteTarget> targets =
                List.of(
                        TestTargets.table("ONE", scope, order),
                        TestTargets.table("TWO", scope, order));
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            Map<String, ModelTable> expected =
                    Map.of("S.ONE", new ModelTable(), "S.TWO", new ModelTable());
            Map<String, ModelTable> actual =
                    Map.of("S.ONE", new ModelTable(), "S.TWO", new ModelTable());
            for (int flush = 0; flush < FLUSHES; flush++) {
                RowBuffer buffer = new RowBuffer();
                List<Write> input = fill(buffer, targets, random);
                List<Write> output = writesOf(buffer);
                input.forEach(write -> expected.get(write.table).apply(write.op, write.values));
                output.forEach(write -> actual.get(write.table).apply(write.op, write.values));

                String run = "seed " + seed + ", flush " + flush;
                for (String table : expected.keySet()) {
                    assertThat(actual.get(table).rows())
                            .as(run)
                            .isEqualTo(expected.get(table).rows());
                }
                if (order != Order.FOLDED) {
                    assertThat(sequences(output, scope, order))
                            .as(run)
                            .isEqualTo(sequences(input, scope, order));
                } else if (scope == Scope.KEY) {
                    assertDeduplicated(buffer, output, run);
                }
            }
        }
    }

    private record Write(String table, Op op, Object[] values, String origin) {}

    /** Only a table that has a single writer can be truncated. */
    private static List<Write> fill(RowBuffer buffer, List<WriteTarget> targets, Random random) {
        List<Write> input = new ArrayList<>();
        for (int left = 1 + random.nextInt(60); left > 0; left--) {
            WriteTarget target = targets.get(random.nextInt(targets.size()));
            boolean truncate = target.placement.scope() != Scope.KEY && random.nextInt(30) == 0;
            String text = truncate ? "TRUNCATE - - -" : TestRows.randomChange(random);
            PendingRow row = TestTargets.row(target, text, "change " + input.size());
            input.add(new Write(target.name, row.op, row.values.clone(), row.origin));
            buffer.add(row);
        }
        return input;
    }

    /** Reads each row through its statement's markers, so a row in the wrong batch shows. */
    private static List<Write> writesOf(RowBuffer buffer) {
        List<Write> writes = new ArrayList<>();
        for (StatementBatch batch : buffer.batches()) {
            WriteStatement statement = batch.statement;
            for (PendingRow row : batch.rows) {
                Object[] bound = TestRows.values("- - -");
                for (int column : statement.sql.markers) {
                    assertThat(row.values[column]).isNotSameAs(Change.ABSENT);
                    bound[column] = row.values[column];
                }
                writes.add(new Write(statement.target.name, statement.op, bound, row.origin));
            }
        }
        return writes;
    }

    /** The groups of changes that must each be written completely and in input order. */
    private static Map<String, List<String>> sequences(
            List<Write> writes, Scope scope, Order order) {
        Function<Write, String> group =
                write ->
                        scope == Scope.JOB
                                ? "all"
                                : write.table
                                        + (order == Order.PER_KEY ? " " + write.values[0] : "");
        return writes.stream()
                .collect(
                        Collectors.groupingBy(
                                group, Collectors.mapping(Write::origin, Collectors.toList())));
    }

    private static void assertDeduplicated(RowBuffer buffer, List<Write> output, String run) {
        assertThat(output)
                .as(run)
                .map(write -> List.of(write.table, write.op, write.values[0]))
                .doesNotHaveDuplicates();
        for (List<Write> ofTable :
                output.stream().collect(Collectors.groupingBy(Write::table)).values()) {
            assertThat(ofTable)
                    .as(run)
                    .isSortedAccordingTo(Comparator.comparing(write -> write.op == Op.UPSERT));
        }
        for (StatementBatch batch : buffer.batches()) {
            assertThat(batch.rows.stream().map(row -> (Integer) row.values[0]).toList())
                    .as(run)
                    .isSorted();
        }
    }
}
