// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import static io.github.flinkdb2.support.Delivery.AT_LEAST_ONCE;
import static io.github.flinkdb2.support.Delivery.XA;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.SchemaChangeBehavior;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.support.SinkJob;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The build runs tests in New York's time zone, which has no 02:30 on 10 March 2024. */
class BindingITCase extends DriverTest {

    private static final String CREATE =
            "CREATE TABLE APP.T (ID INTEGER NOT NULL%s, SM SMALLINT, BI BIGINT, DE DECIMAL(31,10),"
                    + " RE REAL, DB DOUBLE, BO BOOLEAN, CH CHAR(2), VC VARCHAR(40), CL CLOB(4M), VB"
                    + " VARCHAR(4) FOR BIT DATA, BL BLOB(4M), DA DATE, TI TIME, TS TIMESTAMP)";
    private static final TableSchema SOURCE =
            TableSchema.builder(TableId.of("app", "t"))
                    .column("id", ColumnType.INTEGER)
                    .column("sm", ColumnType.SMALLINT)
                    .column("bi", ColumnType.BIGINT)
                    .column("de", ColumnType.decimal(31, 10))
                    .column("re", ColumnType.REAL)
                    .column("db", ColumnType.DOUBLE)
                    .column("bo", ColumnType.BOOLEAN)
                    .column("ch", ColumnType.string(2))
                    .column("vc", ColumnType.string(10))
                    .column("cl", ColumnType.TEXT)
                    .column("vb", ColumnType.bytes(4))
                    .column("bl", ColumnType.BLOB)
                    .column("da", ColumnType.DATE)
                    .column("ti", ColumnType.TIME)
                    .column("ts", ColumnType.timestamp(6))
                    .build();
    private static final List<Object[]> ROWS =
            List.of(
                    new Object[] {
                        0,
                        -32_768,
                        Long.MIN_VALUE,
                        new BigDecimal("-999999999999999999999.9999999999"),
                        -1.5f,
                        0.1,
                        true,
                        "ab",
                        "😀".repeat(10),
                        "€ä\n".repeat(14_000),
                        new byte[] {0, -1, 16},
                        bytes(2 << 20),
                        LocalDate.of(2024, 3, 10),
                        LocalTime.of(2, 30),
                        LocalDateTime.parse("2024-03-10T02:30:00.123456")
                    },
                    Arrays.copyOf(new Object[] {1}, 15),
                    new Object[] {
                        2,
                        32_767,
                        Long.MAX_VALUE,
                        new BigDecimal("0.0000000001"),
                        3e38f,
                        -1e308,
                        false,
                        "  ",
                        "",
                        "",
                        new byte[0],
                        new byte[0],
                        LocalDate.of(1, 1, 1),
                        LocalTime.MIDNIGHT,
                        LocalDateTime.parse("1582-10-04T23:59:59.999999")
                    },
                    new Object[] {
                        3,
                        0,
                        0L,
                        new BigDecimal("12.3400000000"),
                        0f,
                        0.0,
                        false,
                        "c'",
                        "二\"\\",
                        "short",
                        new byte[4],
                        bytes(40_000),
                        LocalDate.of(9999, 12, 31),
                        LocalTime.of(23, 59, 59),
                        LocalDateTime.parse("1969-12-31T23:59:59.999")
                    });

    /** The statement through which a row is bound. */
    enum Way {
        INSERT,
        MERGE,
        SINK_STATEMENT,
        ADD_STATEMENT
    }

    private static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    @ParameterizedTest
    @CsvSource({
        "INSERT, AT_LEAST_ONCE",
        "INSERT, XA",
        "MERGE, AT_LEAST_ONCE",
        "MERGE, XA",
        "SINK_STATEMENT, AT_LEAST_ONCE",
        "ADD_STATEMENT, XA"
    })
    void everyTypeArrivesAsItWasSent(Way way, Delivery delivery) throws Exception {
        db.execute(CREATE.formatted(way == Way.MERGE ? " PRIMARY KEY" : ""));
        String insert = "INSERT INTO APP.T VALUES (?" + ", ?".repeat(14) + ")";
        SinkJob job =
                job(delivery)
                        .set(Db2SinkOptions.SCHEMA_CHANGE_BEHAVIOR, SchemaChangeBehavior.IGNORE);
        if (way == Way.ADD_STATEMENT) {
            job.statement(insert, row -> (Object[]) row).sendAll(ROWS);
        } else {
            job.sendAll(ROWS.stream().map(row -> Change.of(SOURCE, RowKind.INSERT, row)).toList());
        }
        if (way == Way.SINK_STATEMENT) {
            job.set(Db2SinkOptions.STATEMENT, insert);
        }

        job.run();

        assertThat(relay.statements().stream().anyMatch(sql -> sql.startsWith("MERGE")))
                .isEqualTo(way == Way.MERGE);
        List<List<Object>> stored =
                db.query(
                        "SELECT ID, SM, BI, DE, RE, DB, BO, CH, VC, CL, VB, BL, CAST(DA AS"
                            + " VARCHAR(10)), CAST(TI AS VARCHAR(8)), CAST(TS AS VARCHAR(29)) FROM"
                            + " APP.T ORDER BY ID");
        assertThat(stored).hasSameSizeAs(ROWS);
        for (int i = 0; i < ROWS.size(); i++) {
            assertThat(parsed(stored.get(i))).containsExactly(ROWS.get(i));
        }
    }

    /**
     * Dates and times come as the server's text, so that the driver cannot undo on reading what it
     * did on writing.
     */
    private static List<Object> parsed(List<Object> row) {
        if (row.get(1) != null) {
            row.set(6, row.get(6).equals(1));
            row.set(12, LocalDate.parse((String) row.get(12)));
            row.set(13, LocalTime.parse((String) row.get(13)));
            row.set(14, LocalDateTime.parse(((String) row.get(14)).replace(' ', 'T')));
        }
        return row;
    }

    static Stream<Arguments> valuesThatTheDriverWouldChange() {
        return Stream.of(
                Arguments.of("DATE", ColumnType.DATE, LocalDate.of(1582, 10, 10)),
                Arguments.of("DATE", ColumnType.DATE, LocalDate.of(10_000, 1, 1)),
                Arguments.of("DOUBLE", ColumnType.DOUBLE, Double.NaN),
                Arguments.of("DECIMAL(5,2)", ColumnType.decimal(5, 2), new BigDecimal("1000")),
                Arguments.of("VARCHAR(40)", ColumnType.string(10), "half \uD83D"));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("valuesThatTheDriverWouldChange")
    void refusesValueThatCannotBeStoredAsItIs(String column, ColumnType type, Object value) {
        db.execute("CREATE TABLE APP.T (AMOUNT " + column + ")");
        TableSchema source =
                TableSchema.builder(TableId.of("app", "t")).column("amount", type).build();

        Db2SinkException failure =
                job(AT_LEAST_ONCE).runToFailure(Change.of(source, RowKind.INSERT, value));

        assertThat(failure)
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("APP.T", "AMOUNT");
        assertThat(db.query("SELECT * FROM APP.T")).isEmpty();
    }

    @Test
    void updatesAndDeletesFindTheirRowByEachKindOfKey() throws Exception {
        TableSchema source =
                TableSchema.builder(TableId.of("app", "t"))
                        .column("a", ColumnType.string(4))
                        .column("b", ColumnType.bytes(2))
                        .column("c", ColumnType.timestamp(6))
                        .column("d", ColumnType.decimal(9, 2))
                        .column("n", ColumnType.BIGINT)
                        .primaryKey("a", "b", "c", "d")
                        .build();

        // Ten keys are inserted, then updated, and in the last round the odd ones are deleted.
        runInTenParts(
                job(XA),
                LongStream.range(0, 30)
                        .mapToObj(
                                n ->
                                        Change.of(
                                                source,
                                                n < 10
                                                        ? RowKind.INSERT
                                                        : n >= 20 && n % 2 == 1
                                                                ? RowKind.DELETE
                                                                : RowKind.UPDATE_AFTER,
                                                "é😀",
                                                new byte[] {-1},
                                                LocalDateTime.parse("2024-03-10T02:30:00.000001"),
                                                BigDecimal.valueOf(n % 10, 2),
                                                n))
                        .toList());

        assertThat(db.query("SELECT N FROM APP.T ORDER BY N"))
                .containsExactly(
                        List.of(20L), List.of(22L), List.of(24L), List.of(26L), List.of(28L));
    }
}
