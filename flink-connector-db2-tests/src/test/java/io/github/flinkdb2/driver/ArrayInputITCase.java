// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.driver.DerbyDialect.Db2Error;
import io.github.flinkdb2.driver.LuwPose.ArrayInput;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.options.BadRowPolicy;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.SchemaChangeBehavior;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.support.JccDatabase;
import io.github.flinkdb2.support.SinkJob;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** To Db2, the driver sends a batch as one execution with an array of rows. */
class ArrayInputITCase extends DriverTest {

    private static final TableSchema SOURCE =
            TableSchema.builder(TableId.of("app", "t"))
                    .column("id", ColumnType.BIGINT)
                    .column("name", ColumnType.string(2))
                    .column("n", ColumnType.BIGINT)
                    .build();

    /** Only a checkpoint or the end of the input flushes, so the tests know each batch. */
    private SinkJob oneWriter(Delivery delivery) {
        return job(delivery)
                .parallelism(1)
                .manualCheckpoints()
                .set(Db2SinkOptions.FLUSH_INTERVAL, Duration.ZERO)
                .set(Db2SinkOptions.SCHEMA_CHANGE_BEHAVIOR, SchemaChangeBehavior.IGNORE);
    }

    private void createTable(boolean keyed) {
        db.execute(
                "CREATE TABLE APP.T (ID BIGINT NOT NULL"
                        + (keyed ? " PRIMARY KEY" : "")
                        + ", NAME VARCHAR(8) NOT NULL, N BIGINT CHECK (N >= 0))");
    }

    private static List<Change> rows(RowKind kind, long from, long to) {
        return LongStream.range(from, to)
                .mapToObj(id -> Change.of(SOURCE, kind, id, "a", id))
                .toList();
    }

    private static Change withoutName(long id, long n) {
        return Change.of(SOURCE, RowKind.UPDATE_AFTER, id, Change.ABSENT, n);
    }

    private List<Object> column(String query) {
        return db.query(query).stream().map(row -> row.get(0)).toList();
    }

    private List<String> deadLetters() {
        return column("SELECT ERROR FROM FLINK_DB2_DEAD_LETTERS").stream()
                .map(String.class::cast)
                .toList();
    }

    private void answerOnce(UnaryOperator<List<Frame>> answer) {
        AtomicBoolean due = new AtomicBoolean(true);
        luw.setAnswers(
                (array, outcomes) ->
                        array.rows() > 1 && due.getAndSet(false)
                                ? answer.apply(outcomes)
                                : outcomes);
    }

    @ParameterizedTest
    @CsvSource({"SQL11059, 11, AT_LEAST_ONCE", "SQL12010, 12, XA"})
    void driverTakesTheRelayForLuwAndSendsEachBatchAsOneArray(
            String productId, int version, Delivery delivery) throws SQLException {
        luw.setProductId(productId);
        try (Connection connection = new JccDatabase(relay.url(), "flink", PASSWORD).connect()) {
            assertThat(connection.getMetaData().getDatabaseProductName())
                    .isEqualTo("DB2/LINUXX8664");
            assertThat(connection.getMetaData().getDatabaseMajorVersion()).isEqualTo(version);
        }
        createTable(true);
        db.execute("INSERT INTO APP.T VALUES (0, 'a', 0), (1, 'a', 0), (2, 'a', 0), (3, 'a', 0)");

        // The third DELETE finds no row, which is no error.
        oneWriter(delivery)
                .send(withoutName(0, 8), withoutName(1, 9))
                .sendAll(rows(RowKind.DELETE, 2, 5))
                .sendAll(rows(RowKind.INSERT, 10, 14))
                .run();

        assertThat(luw.arrays())
                .extracting(
                        array -> array.sql().split(" ")[0], ArrayInput::rows, ArrayInput::atomic)
                .containsExactlyInAnyOrder(
                        tuple("UPDATE", 2, false),
                        tuple("DELETE", 3, false),
                        tuple("MERGE", 4, false));
        assertThat(column("SELECT N FROM APP.T ORDER BY ID"))
                .containsExactly(8L, 9L, 10L, 11L, 12L, 13L);
    }

    @Test
    void longBatchIsSplitAtTheSinksLimit() {
        createTable(false);

        oneWriter(Delivery.XA)
                .set(Db2SinkOptions.ROWS_PER_STATEMENT, 1)
                .sendAll(rows(RowKind.INSERT, 0, 10_002))
                .run();

        assertThat(luw.arrays()).extracting(ArrayInput::rows).containsExactly(10_000, 2);
        assertThat(db.query("SELECT COUNT(*), COUNT(DISTINCT N) FROM APP.T"))
                .containsExactly(List.of(10_002, 10_002));
    }

    /** With a refused row among them, the counts come with an exception and not as a result. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void countOfZeroInMidArrayMarksTheNewRowThatLacksAValue(boolean withRefusedRow) {
        createTable(true);
        db.execute("INSERT INTO APP.T VALUES (100, 'a', 0), (300, 'a', 0), (400, 'a', 0)");

        oneWriter(Delivery.XA)
                .set(Db2SinkOptions.BAD_ROWS, BadRowPolicy.DEAD_LETTER)
                .run(
                        withoutName(100, 1),
                        withoutName(200, 2),
                        withoutName(300, withRefusedRow ? -3 : 3),
                        withoutName(400, 4));

        assertThat(luw.arrays()).extracting(ArrayInput::rows).containsExactly(4);
        assertThat(column("SELECT N FROM APP.T ORDER BY ID"))
                .containsExactly(1L, withRefusedRow ? 0L : 3L, 4L);
        assertThat(deadLetters())
                .hasSize(withRefusedRow ? 2 : 1)
                .satisfiesOnlyOnce(
                        error -> assertThat(error).contains("200", "The row is new", "NAME"));
    }

    /** The driver passes on whatever count the server gives. */
    @ParameterizedTest
    @ValueSource(ints = {Statement.SUCCESS_NO_INFO, -1})
    void newRowThatLacksAValueIsFoundThoughTheCountsAreUnknown(int count) {
        createTable(true);
        db.execute("INSERT INTO APP.T VALUES (100, 'a', 0), (300, 'a', 0)");
        answerOnce(
                outcomes -> outcomes.stream().map(row -> Outcome.withCount(row, count)).toList());

        oneWriter(Delivery.XA)
                .set(Db2SinkOptions.BAD_ROWS, BadRowPolicy.DEAD_LETTER)
                .run(withoutName(100, 1), withoutName(200, 2), withoutName(300, 3));

        assertThat(column("SELECT N FROM APP.T ORDER BY ID")).containsExactly(1L, 3L);
        assertThat(deadLetters()).singleElement().asString().contains("200", "The row is new");
        assertThat(relay.statements()).anyMatch(sql -> sql.startsWith("SELECT 1 FROM \"APP\""));
    }

    /** One descriptor serves the whole array, and a long one comes in parts. */
    @Test
    void wideRowsWithValuesOfMixedClassesShareAnArray() {
        int numbers = 100;
        db.execute(
                IntStream.range(0, numbers)
                        .mapToObj(i -> ", N" + i + " DECIMAL(9,3)")
                        .collect(
                                Collectors.joining(
                                        "", "CREATE TABLE APP.T (TEXT VARCHAR(32672)", ")")));
        List<Object> values =
                List.of(1, new BigDecimal("2.125"), 3L, "4.5", 5.25, new BigDecimal("6E+2"));
        Function<Object, List<Object>> rowOf =
                number ->
                        Stream.concat(
                                        Stream.of("€".repeat(10_000)),
                                        Collections.nCopies(numbers, number).stream())
                                .toList();

        oneWriter(Delivery.AT_LEAST_ONCE)
                .statement(
                        "INSERT INTO APP.T VALUES (?" + ", ?".repeat(numbers) + ")",
                        row -> ((List<?>) row).toArray())
                .sendAll(values.stream().map(rowOf).toList())
                .run();

        assertThat(luw.arrays()).extracting(ArrayInput::rows).containsExactly(values.size());
        assertThat(db.query("SELECT * FROM APP.T ORDER BY N0"))
                .isEqualTo(
                        values.stream()
                                .map(
                                        value ->
                                                rowOf.apply(
                                                        new BigDecimal(value.toString())
                                                                .setScale(3)))
                                .toList());
    }

    @Test
    void eachRowGetsItsOwnErrorWhenAllAreRefused() {
        createTable(true);
        db.execute("INSERT INTO APP.T VALUES (1, 'old', 0)");

        oneWriter(Delivery.XA)
                .set(Db2SinkOptions.BAD_ROWS, BadRowPolicy.DEAD_LETTER)
                .statement("INSERT INTO APP.T VALUES (?, ?, ?)", row -> ((List<?>) row).toArray())
                .run(
                        List.of(1, "twice", 0),
                        Arrays.asList(2, null, 0),
                        List.of(3, "minus", -1),
                        List.of(4, "much too long", 0));

        assertThat(luw.arrays()).extracting(ArrayInput::rows).containsExactly(4);
        assertThat(deadLetters())
                .satisfiesExactlyInAnyOrder(
                        error -> assertThat(error).contains("'twice'", "SQLCODE=-803"),
                        error -> assertThat(error).contains("(2, ", "SQLCODE=-407"),
                        error -> assertThat(error).contains("'minus'", "SQLCODE=-545"),
                        error -> assertThat(error).contains("'much too long'", "SQLCODE=-302"));
    }

    /** The driver finds these only while it sends. It may have sent rows, so none is sent again. */
    @ParameterizedTest
    @CsvSource({"1000, 1, SQLCODE=-4220", "1, 40000, SQLCODE=-4461"})
    void valueThatTheDriverCannotEncodeStopsTheJobWithItsCause(
            int number, int length, String cause) {
        db.execute("CREATE TABLE APP.T (N DECIMAL(5,2), TEXT VARCHAR(9))");

        Db2SinkException failure =
                oneWriter(Delivery.AT_LEAST_ONCE)
                        .set(Db2SinkOptions.BAD_ROWS, BadRowPolicy.SKIP)
                        .statement(
                                "INSERT INTO APP.T VALUES (?, ?)", row -> ((List<?>) row).toArray())
                        .runToFailure(
                                List.of(BigDecimal.ONE, "x"),
                                List.of(BigDecimal.valueOf(number), "x".repeat(length)));

        assertThat(failure).hasMessageContainingAll("gave up the whole batch", cause);
        assertThat(db.query("SELECT * FROM APP.T")).isEmpty();
    }

    /** The driver adds an error of its own for the first row without an answer. */
    @ParameterizedTest
    @CsvSource({
        "-911, 40001, AT_LEAST_ONCE, 0",
        "-964, 57011, AT_LEAST_ONCE, 0",
        "-911, 40001, XA, 1"
    })
    void errorThatEndsTheArrayAfterABadRowRepeatsTheTransaction(
            int code, String state, Delivery delivery, int restarts) {
        createTable(false);
        answerOnce(
                outcomes ->
                        List.of(
                                outcomes.get(0),
                                outcomes.get(1),
                                Outcome.withError(outcomes.get(2), new Db2Error(code, state))));

        oneWriter(delivery)
                .allowRestarts(restarts)
                .set(Db2SinkOptions.BAD_ROWS, BadRowPolicy.DEAD_LETTER)
                .sendAll(rows(RowKind.INSERT, -1, 5))
                .run();

        assertThat(luw.arrays()).extracting(ArrayInput::rows).containsExactly(6, 6);
        assertThat(column("SELECT N FROM APP.T ORDER BY N")).containsExactly(0L, 1L, 2L, 3L, 4L);
        assertThat(deadLetters()).singleElement().asString().contains("SQLCODE=-545");
    }

    /** The driver reports SUCCESS_NO_INFO for rows without an answer, which may not be written. */
    @Test
    void oneErrorForTheWholeArrayStopsTheJobThoughBadRowsAreSkipped() {
        createTable(false);
        answerOnce(outcomes -> outcomes.subList(0, 1));

        Db2SinkException failure =
                oneWriter(Delivery.AT_LEAST_ONCE)
                        .set(Db2SinkOptions.BAD_ROWS, BadRowPolicy.SKIP)
                        .sendAll(rows(RowKind.INSERT, -1, 5))
                        .runToFailure();

        assertThat(failure).hasMessageContainingAll("APP.T", "SQLCODE=-4228");
        assertThat(db.query("SELECT * FROM APP.T")).isEmpty();
    }
}
