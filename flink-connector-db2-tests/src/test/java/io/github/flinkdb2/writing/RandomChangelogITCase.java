// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.writing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.TableOrganization;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.support.SinkJob;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.flink.configuration.PipelineOptions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random changelogs over several tables must end in the rows of a map. */
class RandomChangelogITCase extends JobTestBase {

    @ParameterizedTest(name = "seed {0}, {1} writers, flush at {2}, reuse {3}, {4}, by {5}")
    @CsvSource({
        "1, 1, 1, false, AT_LEAST_ONCE, ROW",
        "2, 1, 20000, true, AT_LEAST_ONCE, ROW",
        "3, 4, 7, true, AT_LEAST_ONCE, ROW",
        "4, 3, 40, false, AT_LEAST_ONCE, ROW",
        "5, 1, 13, true, XA, ROW",
        "6, 4, 3, false, XA, ROW",
        "7, 2, 20000, true, XA, ROW",
        "8, 3, 13, true, STAGED, ROW",
        "9, 2, 20000, false, STAGED, COLUMN",
        "10, 3, 40, true, AT_LEAST_ONCE, COLUMN"
    })
    void endsInTheRowsOfTheModel(
            long seed,
            int writers,
            int flushRows,
            boolean reuse,
            Delivery delivery,
            TableOrganization organization) {
        Random random = new Random(seed);
        List<RandomChangelog> tables = changelogs(random);
        SinkJob job =
                job().parallelism(writers)
                        .delivery(delivery)
                        .set(Db2SinkOptions.TABLE_ORGANIZATION, organization)
                        .manualCheckpoints()
                        .set(Db2SinkOptions.FLUSH_MAX_ROWS, flushRows)
                        .flink(PipelineOptions.OBJECT_REUSE, reuse)
                        .start();

        for (int round = 0; round < 4; round++) {
            for (int i = 0; i < 500; i++) {
                List<Change> changes = tables.get(random.nextInt(tables.size())).next();
                // The halves of an update come in one element, or in two.
                job.sendAll(random.nextBoolean() ? changes : List.of(changes));
            }
            job.checkpoint();
            // Later changes would cover up a wrong row, so every round is compared.
            job.awaitThat(() -> db.waitingCommits().isEmpty());
            assertRows(tables);
        }
        job.finish();
        assertRows(tables);
    }

    private void assertRows(List<RandomChangelog> tables) {
        for (RandomChangelog table : tables) {
            assertThat(rows("SELECT * FROM " + table.table()))
                    .as(table.table())
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(table.expectedRows());
        }
    }

    private static List<RandomChangelog> changelogs(Random random) {
        return List.of(
                new RandomChangelog(
                        withData("by_number", ColumnType.BIGINT),
                        random,
                        r ->
                                List.of(
                                        r.nextBoolean()
                                                ? (Object) r.nextInt(30)
                                                : (Object) r.nextLong(30))),
                new RandomChangelog(
                        withData("by_text", ColumnType.string(8)),
                        random,
                        r -> List.of(paddedText(r, 15))),
                new RandomChangelog(
                        withData("by_bytes", ColumnType.bytes(4)),
                        random,
                        r ->
                                List.of(
                                        Arrays.copyOf(
                                                new byte[] {(byte) r.nextInt(-4, 4)},
                                                r.nextInt(1, 4)))),
                new RandomChangelog(
                        withData("by_decimal", ColumnType.decimal(8, 3)),
                        random,
                        r ->
                                List.of(
                                        BigDecimal.valueOf(r.nextInt(-15, 15) * 5L, 1)
                                                .setScale(r.nextInt(1, 5)))),
                new RandomChangelog(
                        withData(
                                "by_three",
                                ColumnType.INTEGER,
                                ColumnType.string(8),
                                ColumnType.DATE),
                        random,
                        r ->
                                List.of(
                                        r.nextInt(3),
                                        paddedText(r, 2),
                                        LocalDate.ofEpochDay(r.nextInt(-1, 1)))),
                new RandomChangelog(withData("keyless"), random, r -> List.of()));
    }

    private static String paddedText(Random random, int range) {
        return (random.nextBoolean() ? "k" : "K")
                + random.nextInt(range)
                + " ".repeat(random.nextInt(3));
    }

    private static TableSchema withData(String name, ColumnType... keyTypes) {
        TableSchema.Builder table = table(name);
        String[] key = new String[keyTypes.length];
        for (int i = 0; i < key.length; i++) {
            key[i] = "k" + i;
            table.column(key[i], keyTypes[i]);
        }
        return table.column(integer("n")).column(string("s", 8)).primaryKey(key).build();
    }
}
