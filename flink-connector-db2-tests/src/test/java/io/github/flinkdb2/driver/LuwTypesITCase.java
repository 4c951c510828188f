// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.driver.LuwPose.ArrayInput;
import io.github.flinkdb2.options.BadRowPolicy;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.SchemaChangeBehavior;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.support.SinkJob;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the driver sends for the types that Derby lacks. Derby stores it as text. */
class LuwTypesITCase extends DriverTest {

    /** A column, the form in which its values must travel, and two values with their text. */
    private record Case(
            LuwType type,
            ColumnType source,
            WireType wire,
            Object first,
            String firstSent,
            Object second,
            String secondSent) {}

    private static final LocalDateTime IN_THE_GAP =
            LocalDateTime.parse("2024-03-10T02:30:00.123456789");
    private static final LocalDateTime JULIAN = LocalDateTime.parse("1582-10-04T23:59:59");
    private static final String LONG_NUMBER = "-9880889988.098909890123456789012345";
    private static final List<Case> CASES =
            List.of(
                    new Case(
                            LuwType.BOOLEAN,
                            ColumnType.BOOLEAN,
                            WireType.BOOLEAN,
                            true,
                            "1",
                            false,
                            "0"),
                    new Case(
                            LuwType.DECFLOAT_16,
                            ColumnType.DECIMAL,
                            WireType.UTF_8,
                            new BigDecimal("9999999999999999"),
                            "9999999999999999",
                            new BigDecimal("0.12345678901234569"),
                            "0.1234567890123456"),
                    new Case(
                            LuwType.DECFLOAT_34,
                            ColumnType.DECIMAL,
                            WireType.UTF_8,
                            new BigDecimal(LONG_NUMBER),
                            LONG_NUMBER,
                            new BigDecimal("1E-400"),
                            "1E-400"),
                    new Case(
                            LuwType.GRAPHIC,
                            ColumnType.string(4),
                            WireType.UTF_16,
                            "é二😀",
                            "é二😀",
                            "a b",
                            "a b"),
                    new Case(
                            LuwType.VARGRAPHIC,
                            ColumnType.string(4),
                            WireType.UTF_16,
                            "😀😀",
                            "😀😀",
                            "",
                            ""),
                    new Case(
                            LuwType.DBCLOB,
                            ColumnType.TEXT,
                            WireType.DBCLOB,
                            "😀".repeat(200),
                            "😀".repeat(200),
                            "",
                            ""),
                    new Case(
                            LuwType.BINARY,
                            ColumnType.bytes(4),
                            WireType.VARBINARY,
                            new byte[] {0, -1, 16, 0},
                            "00ff1000",
                            new byte[4],
                            "00000000"),
                    new Case(
                            LuwType.VARBINARY,
                            ColumnType.bytes(4),
                            WireType.VARBINARY,
                            new byte[] {-128, 32},
                            "8020",
                            new byte[0],
                            ""),
                    new Case(
                            LuwType.TIMESTAMP_0,
                            ColumnType.timestamp(9),
                            WireType.TIMESTAMP,
                            IN_THE_GAP,
                            "2024-03-10-02.30.00",
                            JULIAN,
                            "1582-10-04-23.59.59"),
                    new Case(
                            LuwType.TIMESTAMP_3,
                            ColumnType.timestamp(9),
                            WireType.TIMESTAMP,
                            IN_THE_GAP,
                            "2024-03-10-02.30.00.123",
                            JULIAN,
                            "1582-10-04-23.59.59.000"),
                    new Case(
                            LuwType.TIMESTAMP_12,
                            ColumnType.timestamp(9),
                            WireType.TIMESTAMP,
                            IN_THE_GAP,
                            "2024-03-10-02.30.00.123456789000",
                            JULIAN,
                            "1582-10-04-23.59.59.000000000000"),
                    new Case(
                            LuwType.XML,
                            ColumnType.TEXT,
                            WireType.XML,
                            "<a>é😀</a>",
                            "<a>é😀</a>",
                            "<b/>",
                            "<b/>"));

    @Override
    String translate(String sql) {
        return super.translate(LuwType.translate(sql));
    }

    private SinkJob job() {
        return job(Delivery.AT_LEAST_ONCE)
                .parallelism(1)
                .manualCheckpoints()
                .set(Db2SinkOptions.SCHEMA_CHANGE_BEHAVIOR, SchemaChangeBehavior.IGNORE);
    }

    private static List<Object> row(int id, Function<Case, Object> value) {
        return Stream.concat(Stream.of(id), CASES.stream().map(value)).toList();
    }

    @ParameterizedTest
    @CsvSource({"INSERT, SQL11059", "MERGE, SQL11059", "MERGE, SQL12010"})
    void eachTypeIsSentInItsOwnFormAndUnchanged(String statement, String productId) {
        luw.setProductId(productId);
        TableSchema.Builder builder =
                TableSchema.builder(TableId.of("app", "t")).column("id", ColumnType.INTEGER);
        StringBuilder create = new StringBuilder("CREATE TABLE APP.T (ID INTEGER NOT NULL");
        create.append(statement.equals("MERGE") ? " PRIMARY KEY" : "");
        for (int i = 0; i < CASES.size(); i++) {
            builder.column("c" + i, CASES.get(i).source());
            create.append(", C" + i + " " + CASES.get(i).type().spelling);
        }
        db.execute(LuwType.translate(create + ")"));
        TableSchema source = builder.build();

        job().sendAll(
                        Stream.of(row(0, Case::first), row(1, each -> null), row(2, Case::second))
                                .map(row -> Change.of(source, RowKind.INSERT, row.toArray()))
                                .toList())
                .run();

        assertThat(db.query("SELECT * FROM APP.T ORDER BY ID"))
                .containsExactly(
                        row(0, Case::firstSent), row(1, each -> null), row(2, Case::secondSent));
        assertThat(luw.arrays())
                .isNotEmpty()
                .allSatisfy(
                        array -> {
                            assertThat(array.sql()).startsWith(statement);
                            assertThat(array.types().subList(1, array.types().size()))
                                    .isEqualTo(CASES.stream().map(Case::wire).toList());
                        });
    }

    /**
     * Here the sink knows no column types, and binds each null as the driver describes its marker.
     */
    @Test
    void ownStatementTakesEachType() {
        List<String> columns =
                CASES.stream()
                        .map(each -> "C_" + each.type() + " " + each.type().spelling)
                        .toList();
        db.execute(
                LuwType.translate(
                        "CREATE TABLE APP.T (ID INTEGER, " + String.join(", ", columns) + ")"));

        job().statement(
                        "INSERT INTO APP.T VALUES (?" + ", ?".repeat(CASES.size()) + ")",
                        row -> ((List<?>) row).toArray())
                .run(row(0, Case::first), row(1, each -> null));

        assertThat(db.query("SELECT * FROM APP.T ORDER BY ID"))
                .containsExactly(row(0, Case::firstSent), row(1, each -> null));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " PRIMARY KEY"})
    void decfloatTakesNanTheInfinitiesAndItsLongestText(String key) {
        db.execute(
                LuwType.translate(
                        "CREATE TABLE APP.T (ID INTEGER NOT NULL" + key + ", N DECFLOAT(34))"));
        TableSchema source =
                TableSchema.builder(TableId.of("app", "t"))
                        .column("id", ColumnType.INTEGER)
                        .column("n", ColumnType.DECIMAL)
                        .build();
        String longest = "-0.00000" + "1".repeat(34);
        List<Object> values =
                List.of(
                        Double.NaN,
                        Double.POSITIVE_INFINITY,
                        Float.NEGATIVE_INFINITY,
                        new BigDecimal(longest));

        job().sendAll(
                        IntStream.range(0, values.size())
                                .mapToObj(
                                        id -> Change.of(source, RowKind.INSERT, id, values.get(id)))
                                .toList())
                .run();

        assertThat(db.query("SELECT N FROM APP.T ORDER BY ID"))
                .flatMap(row -> row)
                .containsExactly("NaN", "Infinity", "-Infinity", longest);
    }

    @Test
    void nanForOwnDecfloatMarkerIsABadRowAndTheOthersAreWritten() {
        insertIntoDecfloat("?", new BigDecimal("1.5"), Double.NaN, new BigDecimal("2.5"));

        assertThat(luw.arrays()).flatMap(ArrayInput::types).containsOnly(WireType.DECFLOAT);
        assertThat(db.query("SELECT N FROM APP.T ORDER BY N"))
                .containsExactly(List.of("1.5"), List.of("2.5"));
        assertThat(db.query("SELECT ERROR FROM FLINK_DB2_DEAD_LETTERS"))
                .map(letter -> (String) letter.get(0))
                .singleElement()
                .asString()
                .contains("NaN is not a number here");
    }

    @Test
    void ownStatementSendsNanThroughACastFromText() {
        insertIntoDecfloat(
                "CAST(CAST(? AS VARCHAR(42)) AS DECFLOAT(34))", Double.NaN, new BigDecimal("1.5"));

        assertThat(db.query("SELECT N FROM APP.T ORDER BY N"))
                .containsExactly(List.of("1.5"), List.of("NaN"));
    }

    private void insertIntoDecfloat(String marker, Object... values) {
        db.execute(LuwType.translate("CREATE TABLE APP.T (N DECFLOAT(34))"));
        job().set(Db2SinkOptions.BAD_ROWS, BadRowPolicy.DEAD_LETTER)
                .statement(
                        "INSERT INTO APP.T VALUES (" + marker + ")", value -> new Object[] {value})
                .run(values);
    }
}
