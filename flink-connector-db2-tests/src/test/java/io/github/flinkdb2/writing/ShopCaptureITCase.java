// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.writing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.flinkdb2.decode.debezium.DebeziumJson;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.support.SinkJob;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays events captured from MySQL, and compares every value with MySQL's own final rows. */
class ShopCaptureITCase extends JobTestBase {
    private static final Path SHOP = Path.of("../examples/shop");

    @Test
    void runsInAJvmWhoseDefaultsWouldDamageValues() {
        assertThat(
                        ZoneId.systemDefault()
                                .getRules()
                                .getValidOffsets(LocalDateTime.parse("2024-03-10T02:30")))
                .as("offsets of the captured DATETIME")
                .isEmpty();
        assertThat("id".toUpperCase(Locale.getDefault())).isNotEqualTo("ID");
        assertThat(Charset.defaultCharset().newEncoder().canEncode("上海")).isFalse();
    }

    static Stream<Arguments> everyWayToRun() {
        return Stream.of(
                        "with-schema", "with-source-types", "no-schema", "no-schema-decimal-string")
                .flatMap(
                        capture ->
                                Stream.of(1, 4)
                                        .flatMap(
                                                writers ->
                                                        Stream.of(
                                                                        Delivery.AT_LEAST_ONCE,
                                                                        Delivery.XA)
                                                                .map(
                                                                        delivery ->
                                                                                Arguments.of(
                                                                                        capture,
                                                                                        writers,
                                                                                        delivery))));
    }

    @ParameterizedTest
    @MethodSource("everyWayToRun")
    void endsInTheRowsOfMySql(String capture, int writers, Delivery delivery) throws IOException {
        SinkJob job =
                job().parallelism(writers)
                        .delivery(delivery)
                        .checkpointEvery(Duration.ofMillis(100));
        if (capture.startsWith("no-schema")) {
            createTables();
        } else {
            job.sink(
                    sink ->
                            sink.setPrimaryKey("shop.order_items", "order_id", "line")
                                    .setPrimaryKey("shop.tags", "item", "tag")
                                    .setPrimaryKey(".*", "id"));
        }
        if (capture.endsWith("decimal-string")) {
            job.json(
                    DebeziumJson.builder()
                            .setOptions(Map.of("decimal.handling.mode", "string"))
                            .buildForString());
        }

        job.sendAll(Files.readAllLines(SHOP.resolve(capture + ".jsonl"))).run();

        Map<String, List<Map<String, String>>> expected =
                new ObjectMapper()
                        .readValue(
                                SHOP.resolve("expected.json").toFile(), new TypeReference<>() {});
        assertThat(tables("SHOP")).hasSameSizeAs(expected.keySet());
        expected.forEach(this::assertRows);
        assertThat(db.inDoubt()).isEmpty();
    }

    private void assertRows(String table, List<Map<String, String>> expected) {
        List<String> names = List.copyOf(expected.get(0).keySet());
        String columns =
                names.stream()
                        .map(name -> '"' + name.toUpperCase(Locale.ROOT) + '"')
                        .collect(Collectors.joining(", "));
        assertThat(db.query("SELECT * FROM " + table).get(0)).hasSameSizeAs(names);
        List<List<Object>> stored = db.query("SELECT " + columns + " FROM " + table);
        List<List<String>> wanted = new ArrayList<>();
        for (Map<String, String> row : expected) {
            List<String> values = new ArrayList<>();
            for (int i = 0; i < names.size(); i++) {
                int column = i;
                Object sample =
                        stored.stream()
                                .map(each -> each.get(column))
                                .filter(Objects::nonNull)
                                .findAny()
                                .orElse("");
                values.add(comparable(parseLike(sample, row.get(names.get(i)))));
            }
            wanted.add(values);
        }
        assertThat(
                        stored.stream()
                                .map(
                                        row ->
                                                row.stream()
                                                        .map(ShopCaptureITCase::comparable)
                                                        .toList()))
                .as(table)
                .containsExactlyInAnyOrderElementsOf(wanted);
    }

    private static Object parseLike(Object sample, String text) {
        if (text == null) {
            return null;
        } else if (sample instanceof Number || sample instanceof Boolean) {
            return new BigDecimal(text);
        } else if (sample instanceof LocalDateTime) {
            return LocalDateTime.parse(text.replace(' ', 'T'));
        }
        return sample instanceof LocalTime ? LocalTime.parse(text) : text;
    }

    private static String comparable(Object value) {
        if (value instanceof Boolean flag) {
            return flag ? "1" : "0";
        } else if (value instanceof Number) {
            return new BigDecimal(value.toString()).stripTrailingZeros().toString();
        }
        return value == null ? null : text(value);
    }

    private void createTables() {
        db.execute(
                "CREATE TABLE SHOP.CUSTOMERS (ID INT NOT NULL PRIMARY KEY, NAME VARCHAR(40) NOT"
                        + " NULL, NOTE VARCHAR(160), LEVEL INT DEFAULT 7, CITY VARCHAR(80))",
                "CREATE TABLE SHOP.ORDER_ITEMS (ORDER_ID BIGINT NOT NULL, QTY INT, LINE SMALLINT"
                        + " NOT NULL, PRICE DECIMAL(10,2), \"ORDER\" VARCHAR(32), PRIMARY KEY"
                        + " (ORDER_ID, LINE))",
                "CREATE TABLE SHOP.TAGS (ITEM INT NOT NULL, TAG VARCHAR(80) NOT NULL, PRIMARY KEY"
                        + " (ITEM, TAG))",
                """
                CREATE TABLE SHOP.ALL_TYPES (ID INT NOT NULL PRIMARY KEY, FLAG SMALLINT,
                  TINY SMALLINT, MID INT, UINT BIGINT, BIG BIGINT, UBIG DECIMAL(20,0), F REAL,
                  D DOUBLE, DEC_SMALL DECIMAL(6,2), DEC_WIDE DECIMAL(31,10), BIT1 BOOLEAN,
                  BIT16 INT, CH VARCHAR(16), VC VARCHAR(40), TXT CLOB(1M), BIN VARBINARY(8),
                  BLB BLOB(1M), DT DATE, TM TIME, DTM TIMESTAMP(0), DTM3 TIMESTAMP(3),
                  DTM6 TIMESTAMP(6), TS TIMESTAMP(6), YR SMALLINT, EN VARCHAR(28), ST VARCHAR(12),
                  JS CLOB(1M))
                """);
    }
}
