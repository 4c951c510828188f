// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.decode.Decoding;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Replays the captures of a real MySQL into maps, which must end as MySQL's tables did. */
class ShopCaptureTest {
    private static final Map<String, List<String>> KEYS =
            Map.of(
                    "shop.customers",
                    List.of("id"),
                    "shop.all_types",
                    List.of("id"),
                    "shop.order_items",
                    List.of("order_id", "line"),
                    "shop.tags",
                    List.of("item", "tag"));
    private static final String STRING_MODE =
            "decimal.handling.mode=string bigint.unsigned.handling.mode=long";

    @ParameterizedTest
    @ValueSource(strings = {"with-schema", "with-source-types"})
    void aSchemaIsAllThatIsNeeded(String capture) throws IOException {
        assertEndsAsMySql(capture, new Decoding<>(DebeziumJson.ofString())::decode);
        Decoding<byte[]> bytes = new Decoding<>(DebeziumJson.ofBytes());
        assertEndsAsMySql(capture, line -> bytes.decode(line.getBytes(StandardCharsets.UTF_8)));
    }

    @ParameterizedTest
    @CsvSource({
        "no-schema,,with-schema",
        "no-schema,,with-source-types",
        "no-schema-decimal-string," + STRING_MODE + ",with-schema",
        "no-schema-decimal-string," + STRING_MODE + ",with-source-types"
    })
    void existingTablesGiveEventsWithoutASchemaTheirMeaning(
            String capture, String options, String createdFrom) throws IOException {
        Map<String, ColumnType> existing = columnTypes(createdFrom);
        Decoding<String> decoding =
                new Decoding<>(
                        Events.builder(options).buildForString(),
                        (table, column) -> existing.get(table.getTable() + "." + column));
        assertEndsAsMySql(capture, decoding::decode);
    }

    @ParameterizedTest
    @CsvSource({"no-schema,", "no-schema-decimal-string," + STRING_MODE})
    void declaredTypesGiveEventsWithoutASchemaTheirMeaning(String capture, String options)
            throws IOException {
        DebeziumJsonBuilder builder =
                Events.builder(options)
                        .setOptions(Map.of("column-types.shop.order_items.price", "DECIMAL(10,2)"));
        for (String declaration :
                "ubig BIGINT UNSIGNED; dec_small DECIMAL(6,2); dec_wide decimal(31, 10); bit16 BIT(16); bin VARBINARY(8); blb BLOB; dt DATE; tm TIME; dtm DATETIME; dtm3 DATETIME(3); dtm6 DATETIME(6); ts TIMESTAMP(6); d DOUBLE"
                        .split("; ")) {
            builder.setColumnType(
                    "shop\\.all_.*", declaration.split(" ")[0], declaration.split(" ", 2)[1]);
        }
        assertEndsAsMySql(capture, new Decoding<>(builder.buildForString())::decode);
    }

    @Test
    void propagatedSourceTypesGiveExactColumnTypes() throws IOException {
        assertThat(
                        columnTypes("with-source-types").entrySet().stream()
                                .filter(column -> column.getKey().startsWith("all_types."))
                                .map(
                                        column ->
                                                column.getKey().substring("all_types.".length())
                                                        + " "
                                                        + column.getValue())
                                .collect(Collectors.joining(", ")))
                .isEqualTo(
                        "id INTEGER, flag SMALLINT, tiny SMALLINT, mid INTEGER, uint BIGINT, big"
                            + " BIGINT, ubig DECIMAL(20,0), f REAL, d DOUBLE, dec_small"
                            + " DECIMAL(6,2), dec_wide DECIMAL(31,10), bit1 BOOLEAN, bit16 INTEGER,"
                            + " ch STRING(4), vc STRING(10), txt TEXT, bin BYTES(8), blb BLOB, dt"
                            + " DATE, tm TIME, dtm TIMESTAMP(0), dtm3 TIMESTAMP(3), dtm6"
                            + " TIMESTAMP(6), ts INSTANT(6), yr SMALLINT, en STRING(7), st"
                            + " STRING(3), js TEXT");
    }

    @Test
    void mySqlsDecimalWithNoPrecisionIsAnUnsignedBigint() throws IOException {
        assertThat(columnTypes("with-schema"))
                .containsEntry("all_types.ubig", ColumnType.decimal(20, 0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"no-schema", "no-schema-decimal-string"})
    void tablesCreatedFromPlainTypesDecodeTheSameAfterARestart(String capture) throws IOException {
        Map<String, ColumnType> created = columnTypes(capture);
        DebeziumJsonBuilder builder =
                Events.builder(capture.endsWith("string") ? STRING_MODE : null);
        Decoding<String> first = new Decoding<>(builder.buildForString());
        Decoding<String> restarted =
                new Decoding<>(
                        builder.buildForString(),
                        (table, column) -> created.get(table.getTable() + "." + column));
        for (String line : Events.capture(capture)) {
            assertThat(restarted.show(line)).isEqualTo(first.show(line));
        }
    }

    private static Map<String, ColumnType> columnTypes(String capture) throws IOException {
        Map<String, ColumnType> types = new LinkedHashMap<>();
        Decoding<String> decoding = new Decoding<>(DebeziumJson.ofString());
        for (String line : Events.capture(capture)) {
            TableSchema schema = decoding.decode(line).get(0).getSchema();
            schema.getColumns()
                    .forEach(
                            column ->
                                    types.put(
                                            schema.getId().getTable() + "." + column.getName(),
                                            column.getType()));
        }
        return types;
    }

    private static void assertEndsAsMySql(String capture, Function<String, List<Change>> decoder)
            throws IOException {
        Map<String, Map<List<String>, Map<String, String>>> tables = new HashMap<>();
        for (String line : Events.capture(capture)) {
            for (Change change : decoder.apply(line)) {
                Map<String, String> row = new HashMap<>();
                List<Column> columns = change.getSchema().getColumns();
                for (int i = 0; i < columns.size(); i++) {
                    if (change.getValue(i) != null) {
                        row.put(
                                columns.get(i).getName(),
                                asMySqlText(change.getValue(i), columns.get(i).getName()));
                    }
                }
                String table = change.getSchema().getId().toString();
                boolean remove =
                        change.getKind() == RowKind.DELETE
                                || change.getKind() == RowKind.UPDATE_BEFORE;
                tables.computeIfAbsent(table, name -> new HashMap<>())
                        .compute(
                                KEYS.get(table).stream().map(row::get).toList(),
                                (key, old) -> remove ? null : row);
            }
        }
        Map<String, List<Map<String, String>>> expected =
                new ObjectMapper()
                        .readValue(
                                Path.of("../examples/shop/expected.json").toFile(),
                                new TypeReference<>() {});
        assertThat(tables.keySet()).isEqualTo(expected.keySet());
        expected.forEach(
                (table, rows) -> {
                    rows.forEach(row -> row.values().removeIf(Objects::isNull));
                    assertThat(tables.get(table).values())
                            .containsExactlyInAnyOrderElementsOf(rows);
                });
    }

    private static String asMySqlText(Object value, String column) {
        if (value instanceof Instant instant) {
            return asMySqlText(LocalDateTime.ofInstant(instant, ZoneOffset.UTC), column);
        }
        if (value instanceof LocalDateTime time) {
            String fraction = Map.of("dtm", "", "dtm3", ".SSS").getOrDefault(column, ".SSSSSS");
            return time.format(DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss" + fraction));
        }
        if (value instanceof LocalTime time) {
            return time.format(DateTimeFormatter.ISO_LOCAL_TIME);
        }
        if (value instanceof Boolean flag) {
            return flag ? "1" : "0";
        }
        return value instanceof Double
                ? value.toString().replace(".0E", "e")
                : Decoding.text(value);
    }
}
