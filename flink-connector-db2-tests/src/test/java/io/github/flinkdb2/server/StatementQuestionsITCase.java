// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.options.BadRowPolicy;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.writing.JobTestBase;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What the sink's statements rely on where IBM's manuals are silent. Each test runs a job, so the
 * database gets the SQL and the bound values that the sink really sends.
 */
class StatementQuestionsITCase extends JobTestBase {

    /** The sink knows no column lengths for a user's statement, so only the database can refuse. */
    @Test
    void overlongValuesInABatchAreRefusedOneByOneAndNeverTruncated() {
        db.execute("CREATE TABLE T (K INTEGER NOT NULL PRIMARY KEY, V VARCHAR(4 OCTETS))");

        job().set(Db2SinkOptions.BAD_ROWS, BadRowPolicy.DEAD_LETTER)
                .set(Db2SinkOptions.DEAD_LETTER_TABLE, "APP.LETTERS")
                .statement(ServerTest.MERGE, event -> ((List<?>) event).toArray())
                .run(List.of(1, "a"), List.of(2, "abcde"), List.of(3, "€€"), List.of(4, "d"));

        assertThat(rows("SELECT K, V FROM T ORDER BY K")).containsExactly("1|a", "4|d");
        assertThat(rows("SELECT ERROR FROM APP.LETTERS"))
                .hasSize(2)
                .allSatisfy(error -> assertThat(error).contains("SQLCODE=-302"));
    }

    @ParameterizedTest
    @CsvSource({"VARCHAR(32672), 32672", "CLOB(1M), 40000"})
    void mergeInsertsAndUpdatesABatchOfWideRows(String type, int length) {
        db.execute("CREATE TABLE APP.W (ID INTEGER NOT NULL PRIMARY KEY, V " + type + ")");
        TableSchema wide = keyed("w", Column.of("v", ColumnType.STRING));

        for (String value : List.of("a".repeat(length), "b".repeat(length))) {
            SinkJob job = job();
            IntStream.range(0, 100).forEach(id -> job.send(update(wide, id, value)));
            job.run();

            assertThat(rows("SELECT V FROM APP.W")).hasSize(100).containsOnly(value);
        }
    }

    /**
     * The first time falls in a daylight-saving gap of the tests' time zone. The others lie on both
     * sides of the change from the Julian calendar.
     */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "2024-03-10 02:30:00",
                "1582-10-15 00:00:00",
                "1582-10-04 23:59:59",
                "0001-01-01 00:00:00"
            })
    void timestampAndDateAreStoredAsTheyAre(String text) {
        db.execute("CREATE TABLE APP.T (ID INTEGER NOT NULL PRIMARY KEY, TS TIMESTAMP(6), D DATE)");
        TableSchema times =
                keyed(
                        "t",
                        Column.of("ts", ColumnType.timestamp(6)),
                        Column.of("d", ColumnType.DATE));
        LocalDateTime time = LocalDateTime.parse(text.replace(' ', 'T'));

        job().run(insert(times, 1, time, time.toLocalDate()));

        // The server compares, so that the driver cannot undo on reading what it did on writing.
        assertThat(rows("SELECT ID FROM APP.T WHERE TS = '" + text + "'")).hasSize(1);
        assertThat(rows("SELECT ID FROM APP.T WHERE D = '" + time.toLocalDate() + "'")).hasSize(1);
    }

    @Test
    void decfloatHoldsNanAndTheInfinities() {
        db.execute("CREATE TABLE APP.N (ID INTEGER NOT NULL PRIMARY KEY, F DECFLOAT(34))");
        TableSchema numbers = keyed("n", Column.of("f", ColumnType.DOUBLE));

        job().run(
                        insert(numbers, 1, Double.NaN),
                        insert(numbers, 2, Double.POSITIVE_INFINITY),
                        insert(numbers, 3, Double.NEGATIVE_INFINITY));

        assertThat(rows("SELECT CAST(F AS VARCHAR(42)) FROM APP.N ORDER BY ID"))
                .usingElementComparator(String.CASE_INSENSITIVE_ORDER)
                .containsExactly("NaN", "Infinity", "-Infinity");
    }

    /** The sink narrows a long key to a quarter of a page, less 4 bytes for each string in it. */
    @Test
    void theLongestKeyThatTheSinkCreatesIsAcceptedAndCanBeFilled() {
        List<Object> smallestSpace =
                db.query(
                                "SELECT RTRIM(TBSPACE), PAGESIZE FROM SYSCAT.TABLESPACES WHERE"
                                    + " DATATYPE IN ('A', 'L') AND TBSPACE NOT LIKE 'SYS%' ORDER BY"
                                    + " PAGESIZE")
                        .get(0);
        int longest = ((Number) smallestSpace.get(1)).intValue() / 4 - 4;
        TableSchema longKey = table("t").column(string("k", 8000)).primaryKey("k").build();

        job().set(Db2SinkOptions.TABLE_SPACE, (String) smallestSpace.get(0))
                .run(insert(longKey, "k".repeat(longest)));

        assertThat(columns("T")).containsExactly("K VARCHAR(" + longest + ") NOT NULL");
        assertThat(rows("SELECT K FROM APP.T")).containsExactly("k".repeat(longest));
    }
}
