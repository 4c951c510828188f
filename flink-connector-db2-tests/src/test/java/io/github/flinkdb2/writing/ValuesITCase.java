// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.writing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.configuration.MemorySize;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Values on their way into columns that exist. */
class ValuesITCase extends JobTestBase {

    @ParameterizedTest
    @EnumSource
    void writesLargeObjectsOfEverySizeThroughBothBranchesOfTheMerge(Delivery delivery) {
        db.execute(
                "CREATE TABLE APP.LOBS (ID INT NOT NULL PRIMARY KEY, C CLOB(4M), B BLOB(4M), D"
                        + " DBCLOB(4M))");
        TableSchema lobs =
                keyed(
                        "lobs",
                        Column.of("c", ColumnType.TEXT),
                        Column.of("b", ColumnType.BLOB),
                        Column.of("d", ColumnType.TEXT));
        List<String> values =
                Arrays.asList(null, "", "é一😀!", "é".repeat(20_000), "é".repeat(1 << 20));

        // The second run moves each value to the next row, and so updates them all.
        for (int shift = 0; shift < 2; shift++) {
            List<String> shifted = new ArrayList<>(values);
            Collections.rotate(shifted, shift);
            SinkJob job =
                    job().delivery(delivery)
                            .checkpointEvery(Duration.ofMinutes(1))
                            .set(Db2SinkOptions.FLUSH_MAX_BYTES, MemorySize.parse("64mb"));
            IntStream.range(0, 5)
                    .forEach(
                            id ->
                                    job.send(
                                            insert(
                                                    lobs,
                                                    id,
                                                    shifted.get(id),
                                                    utf8(shifted.get(id)),
                                                    shifted.get(id))));
            job.run();

            List<List<Object>> stored = db.query("SELECT C, B, D FROM APP.LOBS ORDER BY ID");
            assertThat(stored).hasSize(5);
            for (int id = 0; id < 5; id++) {
                String value = shifted.get(id);
                assertThat(
                                Arrays.deepEquals(
                                        stored.get(id).toArray(),
                                        new Object[] {value, utf8(value), value}))
                        .as("row %d of run %d", id, shift)
                        .isTrue();
            }
        }
    }

    private static byte[] utf8(String text) {
        return text == null ? null : text.getBytes(StandardCharsets.UTF_8);
    }

    @Test
    void mergesNullAndThenAValueIntoEveryType() {
        Object[][] cases = {
            {"BOOLEAN", true, "true"},
            {"SMALLINT", (short) -32768, "-32768"},
            {"INTEGER", "42", "42"},
            {"BIGINT", Long.MIN_VALUE, "-9223372036854775808"},
            {"DECIMAL(8,4)", new BigDecimal("-12.34"), "-12.3400"},
            {"DECFLOAT(16)", 1.5, "1.5"},
            {"DECFLOAT(34)", new BigInteger("9".repeat(34)), "9".repeat(34)},
            {"REAL", 0.1f, "0.1"},
            {"DOUBLE", 1e300, "1.0E300"},
            {"CHAR(3)", "abc", "abc"},
            {"VARCHAR(4)", "a ", "a "},
            {"VARCHAR(2 CODEUNITS32)", "😀😀", "😀😀"},
            {"GRAPHIC(2)", "一二", "一二"},
            {"VARGRAPHIC(2)", "😀", "😀"},
            {"CLOB(1K)", "clob", "clob"},
            {"DBCLOB(1K)", "一", "一"},
            {"XML", "<a/>", "<a/>"},
            {"BINARY(2)", new byte[] {1, 2}, "0102"},
            {"VARBINARY(2)", new byte[] {-1}, "ff"},
            {"VARCHAR(2) FOR BIT DATA", new byte[] {0}, "00"},
            {"BLOB(1K)", new byte[] {3}, "03"},
            {"DATE", LocalDate.of(1, 1, 1), "0001-01-01"},
            {"TIME", LocalTime.of(23, 59, 59), "23:59:59"},
            {"TIMESTAMP(0)", LocalDateTime.parse("2024-03-10T02:30"), "2024-03-10T02:30"},
            {"TIMESTAMP(6)", LocalDateTime.parse("1500-02-28T01:02:03"), "1500-02-28T01:02:03"},
            {"TIMESTAMP(12)", Instant.ofEpochSecond(-1, 1), "1969-12-31T23:59:59.000000001"}
        };
        db.execute(
                IntStream.range(0, cases.length)
                        .mapToObj(i -> "C" + i + " " + cases[i][0])
                        .collect(
                                Collectors.joining(
                                        ", ",
                                        "CREATE TABLE APP.EVERY (ID INT NOT NULL PRIMARY KEY, ",
                                        ")")));
        TableSchema every =
                keyed(
                        "every",
                        IntStream.range(0, cases.length)
                                .mapToObj(i -> Column.of("c" + i, ColumnType.STRING))
                                .toArray(Column[]::new));
        IntFunction<Object[]> nulls = id -> Arrays.copyOf(new Object[] {id}, cases.length + 1);
        IntFunction<Object[]> values =
                id ->
                        Stream.concat(Stream.of(id), Arrays.stream(cases).map(each -> each[1]))
                                .toArray();

        job().set(Db2SinkOptions.FLUSH_MAX_ROWS, 1)
                .run(
                        insert(every, nulls.apply(1)),
                        update(every, values.apply(1)),
                        insert(every, values.apply(2)),
                        update(every, nulls.apply(2)));

        assertThat(rows("SELECT * FROM APP.EVERY ORDER BY ID"))
                .containsExactly(
                        Arrays.stream(cases)
                                .map(each -> "|" + each[2])
                                .collect(Collectors.joining("", "1", "")),
                        "2" + "|null".repeat(cases.length));
    }

    @ParameterizedTest
    @CsvSource({
        "VARCHAR(3), abcd",
        "VARCHAR(10), 一二三四五六七八九十",
        "VARGRAPHIC(10), 😀😀😀😀😀😀😀😀😀😀"
    })
    void refusesAnOverlongStringByColumnAndKey(String type, String value) {
        db.execute("CREATE TABLE APP.NAMES (ID INT NOT NULL PRIMARY KEY, NAME " + type + ")");

        assertThat(job().runToFailure(insert(keyed("names", string("name", 10)), 7, value)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("event 0", "APP.NAMES", "ID = 7", "column NAME", "-302");
        assertThat(rows("SELECT * FROM APP.NAMES")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"NOT NULL, , -407", "CHECK (N > 0), 0, -545"})
    void namesTheSqlCodeOfRow37AndNeitherRetriesNorRestarts(
            String constraint, Integer bad, String sqlCode) {
        db.execute(
                "CREATE TABLE APP.STRICT (ID INT NOT NULL PRIMARY KEY, N INT " + constraint + ")");
        Fault batches = db.embedded().faults().before(Call.WRITE).times(99).run(() -> {});
        TableSchema strict = keyed("strict", integer("n"));
        SinkJob job = job().allowRestarts(5);
        IntStream.rangeClosed(1, 100)
                .forEach(id -> job.send(insert(strict, id, id == 37 ? bad : Integer.valueOf(id))));

        assertThat(job.runToFailure())
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("APP.STRICT", "ID = 37", "SQLCODE", sqlCode);
        assertThat(batches.fired())
                .as("the INSERT, and the MERGE of row 37")
                .isLessThanOrEqualTo(2);
        assertThat(job.restarts()).isZero();
        assertThat(rows("SELECT * FROM APP.STRICT")).isEmpty();
    }

    @Test
    void cutsExcessFractionDigitsWithOneWarningForEachColumn() {
        db.execute(
                "CREATE TABLE APP.PRICES (ID INT NOT NULL PRIMARY KEY, PRICE DECIMAL(6,2), SEEN"
                        + " TIME)");
        TableSchema prices =
                keyed(
                        "prices",
                        Column.of("price", ColumnType.decimal(7, 3)),
                        Column.of("seen", ColumnType.TIME));

        try (Warnings warnings = new Warnings()) {
            job().run(
                            insert(
                                    prices,
                                    1,
                                    new BigDecimal("1.239"),
                                    LocalTime.parse("01:02:03.9")),
                            insert(prices, 2, new BigDecimal("-1.239"), null));

            assertThat(warnings.containing("Column PRICE of APP.PRICES")).hasSize(1);
            assertThat(warnings.containing("Column SEEN of APP.PRICES")).hasSize(1);
        }
        assertThat(rows("SELECT * FROM APP.PRICES ORDER BY ID"))
                .containsExactly("1|1.23|01:02:03", "2|-1.23|null");
    }

    @Test
    void leavesGeneratedColumnsToDb2() {
        db.execute(
                "CREATE TABLE APP.TOTALS (ID INT NOT NULL PRIMARY KEY, N INT, TWICE INT GENERATED"
                    + " ALWAYS AS (N * 2), SERIAL INT NOT NULL GENERATED ALWAYS AS IDENTITY, ORIGIN"
                    + " VARCHAR(9) NOT NULL DEFAULT 'db2')",
                "CREATE TABLE APP.LOG (SERIAL INT NOT NULL GENERATED ALWAYS AS IDENTITY PRIMARY"
                        + " KEY, N INT)");
        TableSchema totals = keyed("totals", integer("n"), integer("twice"), integer("serial"));
        TableSchema log = table("log").column(integer("n")).build();

        job().set(Db2SinkOptions.FLUSH_MAX_ROWS, 1)
                .run(
                        insert(totals, 1, 5, -1, -1),
                        update(totals, 1, 6, -1, null),
                        insert(log, 7),
                        insert(log, 7));

        assertThat(rows("SELECT * FROM APP.TOTALS")).containsExactly("1|6|12|1|db2");
        assertThat(rows("SELECT * FROM APP.LOG ORDER BY 1")).containsExactly("1|7", "2|7");
    }

    @Test
    void refusesAKeyThatDb2AlwaysGenerates() {
        db.execute(
                "CREATE TABLE APP.T (ID INT NOT NULL GENERATED ALWAYS AS IDENTITY PRIMARY KEY, N"
                        + " INT)");

        assertThat(job().runToFailure(insert(keyed("t", integer("n")), 5, 5)))
                .hasMessageContainingAll("ID of APP.T is GENERATED ALWAYS", "GENERATED BY DEFAULT");
    }
}
