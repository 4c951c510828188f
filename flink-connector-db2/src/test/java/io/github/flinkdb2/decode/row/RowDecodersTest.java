// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.row;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.decode.Decoding;
import io.github.flinkdb2.error.BadInputException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeutils.base.IntSerializer;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RawValueData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.StructuredType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.types.RowUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class RowDecodersTest {
    private static final TableId TABLE = TableId.of("db", "t");
    private static final RowType ID_AND_NAME = type("id INT NOT NULL, name STRING");

    private static RowType type(String fields) {
        return (RowType)
                LogicalTypeParser.parse(
                        "ROW<" + fields + ">", RowDecodersTest.class.getClassLoader());
    }

    static Stream<Arguments> types() {
        LocalDateTime gap = LocalDateTime.of(2024, 3, 10, 2, 30);
        Instant instant = Instant.ofEpochSecond(-1, 5);
        StringData a = StringData.fromString("é\"");
        return Stream.of(
                Arguments.of("BOOLEAN", true, true, "BOOLEAN", "true"),
                Arguments.of("TINYINT", (byte) -1, (byte) -1, "SMALLINT", "-1"),
                Arguments.of("SMALLINT", (short) 2, (short) 2, "SMALLINT", "2"),
                Arguments.of("INT", 3, 3, "INTEGER", "3"),
                Arguments.of("BIGINT", 4L, 4L, "BIGINT", "4"),
                Arguments.of("FLOAT", 0.1f, 0.1f, "REAL", "0.1"),
                Arguments.of("DOUBLE", 0.1, 0.1, "DOUBLE", "0.1"),
                Arguments.of(
                        "DECIMAL(38,2)",
                        DecimalData.fromBigDecimal(new BigDecimal("1.50"), 38, 2),
                        new BigDecimal("1.50"),
                        "DECIMAL(38,2)",
                        "1.50"),
                Arguments.of("CHAR(2)", a, "é\"", "STRING(2)", "é\""),
                Arguments.of("STRING", a, "é\"", "STRING", "é\""),
                Arguments.of("BINARY(1)", new byte[] {-1}, new byte[] {-1}, "BYTES(1)", "ff"),
                Arguments.of("BYTES", new byte[0], new byte[0], "BYTES", ""),
                Arguments.of("DATE", -1, java.sql.Date.valueOf("1969-12-31"), "DATE", "1969-12-31"),
                Arguments.of(
                        "TIME(3)", 1001, LocalTime.of(0, 0, 1, 1_000_000), "TIME", "00:00:01.001"),
                Arguments.of(
                        "TIMESTAMP(0)",
                        TimestampData.fromLocalDateTime(gap),
                        gap,
                        "TIMESTAMP(0)",
                        "2024-03-10T02:30"),
                Arguments.of(
                        "TIMESTAMP_LTZ(9)",
                        TimestampData.fromInstant(instant),
                        instant,
                        "INSTANT(9)",
                        "1969-12-31T23:59:59.000000005Z"),
                Arguments.of("INTERVAL YEAR TO MONTH", 14, Period.of(1, 2, 0), "INTEGER", "14"),
                Arguments.of(
                        "INTERVAL DAY TO SECOND(3)",
                        1500L,
                        Duration.ofMillis(1500),
                        "BIGINT",
                        "1500"),
                Arguments.of("NULL", null, null, "NULL", "null"),
                Arguments.of(
                        "ARRAY<INT NOT NULL>",
                        new GenericArrayData(new int[] {1, 2}),
                        new int[] {1, 2},
                        "TEXT",
                        "[1,2]"),
                Arguments.of(
                        "ARRAY<BYTES>",
                        new GenericArrayData(new Object[] {new byte[] {1}, null}),
                        new byte[][] {{1}, null},
                        "TEXT",
                        "[\"AQ==\",null]"),
                Arguments.of(
                        "MULTISET<STRING>",
                        new GenericMapData(Map.of(a, 2)),
                        Map.of("é\"", 2),
                        "TEXT",
                        "{\"é\\\"\":2}"),
                Arguments.of(
                        "MAP<DATE,DOUBLE>",
                        new GenericMapData(Map.of(0, Double.NaN)),
                        Map.of(LocalDate.EPOCH, Double.NaN),
                        "TEXT",
                        "{\"1970-01-01\":\"NaN\"}"),
                Arguments.of(
                        "ROW<t TIMESTAMP, n INT>",
                        GenericRowData.of(TimestampData.fromLocalDateTime(gap), null),
                        named(List.of("t", "n"), gap, null),
                        "TEXT",
                        "{\"t\":\"2024-03-10T02:30:00\",\"n\":null}"));
    }

    private static Row named(List<String> names, Object... values) {
        LinkedHashMap<String, Integer> positions = new LinkedHashMap<>();
        names.forEach(name -> positions.put(name, positions.size()));
        return RowUtils.createRowWithNamedPositions(RowKind.INSERT, values, positions);
    }

    @ParameterizedTest
    @MethodSource("types")
    void eachTypeGivesTheSameFromRowDataAndRow(
            String type, Object internal, Object external, String columnType, String value) {
        Decoding<RowData> rowData =
                new Decoding<>(RowDecoders.forRowData(TABLE, type("c " + type)));
        Decoding<Row> row = new Decoding<>(RowDecoders.forRow(TABLE, type("c " + type)));
        for (Change change :
                List.of(rowData.one(GenericRowData.of(internal)), row.one(Row.of(external)))) {
            assertThat(change.getSchema().getColumns().get(0).getType()).hasToString(columnType);
            assertThat(Decoding.text(change.getValue(0))).isEqualTo(value);
        }
        assertThat(rowData.one(new GenericRowData(1)).getValue(0)).isNull();
        assertThat(row.one(new Row(1)).getValue(0)).isNull();
    }

    @Test
    void aStructuredValueGivesAJsonObject() {
        RowType type =
                RowType.of(
                        StructuredType.newBuilder(Object.class)
                                .attributes(
                                        List.of(
                                                new StructuredType.StructuredAttribute(
                                                        "x", new IntType())))
                                .build());
        assertThat(
                        new Decoding<>(RowDecoders.forRowData(TABLE, type))
                                .one(GenericRowData.of(GenericRowData.of(1)))
                                .getValue(0))
                .isEqualTo("{\"x\":1}");
    }

    @Test
    void aRawValueGivesTheBytesOfItsSerializer() {
        RowType type =
                RowType.of(DataTypes.RAW(Integer.class, IntSerializer.INSTANCE).getLogicalType());
        assertThat(
                        new Decoding<>(RowDecoders.forRowData(TABLE, type))
                                .show(GenericRowData.of(RawValueData.fromObject(258))))
                .containsExactly("+I[00000102]");
    }

    @ParameterizedTest
    @EnumSource(RowKind.class)
    void kindKeyAndNullabilityAreKept(RowKind kind) {
        Change rowData =
                new Decoding<>(RowDecoders.forRowData(TABLE, ID_AND_NAME, "id"))
                        .one(GenericRowData.ofKind(kind, 1, null));
        Change row =
                new Decoding<>(RowDecoders.forRow(TABLE, ID_AND_NAME, "id"))
                        .one(Row.ofKind(kind, 1, null));
        assertThat(List.of(rowData, row))
                .allSatisfy(
                        change -> {
                            assertThat(change.getKind()).isEqualTo(kind);
                            assertThat(change.getSchema())
                                    .hasToString(
                                            "db.t [id INTEGER NOT NULL, name STRING] key [id]");
                        });
    }

    @Test
    void aChangeOutlivesTheRowThatIsReused() {
        byte[] memory = {'a'};
        GenericRowData row = GenericRowData.of(1, BinaryStringData.fromBytes(memory));
        Change change = new Decoding<>(RowDecoders.forRowData(TABLE, ID_AND_NAME)).one(row);
        memory[0] = 'b';
        row.setField(0, 2);
        assertThat(Decoding.valuesOf(change)).containsExactly(1, "a");
    }

    @Test
    void namedRowsAreReadByNameAndMayLeaveColumnsOut() {
        Decoding<Row> decoding = new Decoding<>(RowDecoders.forRow(TABLE, ID_AND_NAME));
        Row row = Row.withNames();
        row.setField("id", 1);
        assertThat(decoding.show(row)).containsExactly("+I[1, ABSENT]");
        assertThat(decoding.show(named(List.of("name", "id"), "a", 1))).containsExactly("+I[1, a]");
        assertThat(decoding.show(named(List.of("f0", "f1"), 1, "a"))).containsExactly("+I[1, a]");

        row.setField("nmae", "a");
        assertThatThrownBy(() -> decoding.decode(row))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("nmae");
    }

    @Test
    void rowsOfAnotherTypeAreRefusedByName() {
        Decoding<Row> row = new Decoding<>(RowDecoders.forRow(TABLE, ID_AND_NAME));
        Decoding<RowData> rowData = new Decoding<>(RowDecoders.forRowData(TABLE, ID_AND_NAME));
        assertThatThrownBy(() -> row.decode(Row.of(1))).hasMessageContaining("has 1 fields");
        assertThatThrownBy(() -> row.decode(Row.of(1, new Object())))
                .hasMessageContaining("column name: a java.lang.Object");
        assertThatThrownBy(() -> rowData.decode(GenericRowData.of(1)))
                .hasMessageContaining("has 1 fields");
        assertThatThrownBy(() -> rowData.decode(GenericRowData.of(1, 2)))
                .hasMessageContaining("column name");
        assertThatThrownBy(() -> RowDecoders.forRow(TABLE, ID_AND_NAME, "ID"))
                .hasMessageContaining("key column ID");
    }
}
