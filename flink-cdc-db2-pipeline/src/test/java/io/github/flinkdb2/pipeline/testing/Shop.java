// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.flinkdb2.testkit.EmbeddedDb2;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The shop example, and the rows that it must end in. */
public final class Shop {
    public static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
    public static final Path FOLDER = ROOT.resolve("examples/shop");
    public static final String KEYS =
            """
            transform:
              - source-table: shop.customers, shop.all_types
                primary-keys: id
              - source-table: shop.order_items
                primary-keys: order_id, line
              - source-table: shop.tags
                primary-keys: [item, tag]
            """;

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Map<String, String> ORDER =
            Map.of(
                    "shop.all_types",
                    "ID",
                    "shop.customers",
                    "ID",
                    "shop.order_items",
                    "ORDER_ID, LINE",
                    "shop.tags",
                    "ITEM, TAG");

    public static String read(String name) throws IOException {
        return Files.readString(FOLDER.resolve(name));
    }

    public static void assertEndState(EmbeddedDb2 db2) throws IOException {
        JsonNode expected = JSON.readTree(read("expected.json"));
        assertThat(expected.size()).isEqualTo(ORDER.size());
        for (Map.Entry<String, JsonNode> table : expected.properties()) {
            JsonNode rows = table.getValue();
            for (Map.Entry<String, JsonNode> first : rows.get(0).properties()) {
                String column = first.getKey();
                List<List<Object>> actual =
                        db2.query(
                                "SELECT \"%s\" FROM %s ORDER BY %s"
                                        .formatted(
                                                column, table.getKey(), ORDER.get(table.getKey()))
                                        .toUpperCase(Locale.ROOT));
                assertThat(actual).as(table.getKey()).hasSize(rows.size());
                for (int i = 0; i < rows.size(); i++) {
                    assertSame(
                            actual.get(i).get(0),
                            rows.get(i).get(column).textValue(),
                            table.getKey() + "." + column);
                }
            }
        }
    }

    private static void assertSame(
            @Nullable Object actual, @Nullable String expected, String column) throws IOException {
        if (expected == null || actual == null) {
            assertThat(actual).as(column).isEqualTo(expected);
        } else if (actual instanceof Number) {
            assertThat(new BigDecimal(actual.toString())).as(column).isEqualByComparingTo(expected);
        } else if (actual instanceof Boolean flag) {
            assertThat(flag ? "1" : "0").as(column).isEqualTo(expected);
        } else if (actual instanceof LocalDateTime) {
            assertThat(actual)
                    .as(column)
                    .isEqualTo(LocalDateTime.parse(expected.replace(' ', 'T')));
        } else if (actual instanceof LocalTime) {
            assertThat(actual).as(column).isEqualTo(LocalTime.parse(expected));
        } else if (column.endsWith(".js")) {
            assertThat(JSON.readTree((String) actual))
                    .as(column)
                    .isEqualTo(JSON.readTree(expected));
        } else {
            assertThat(Db2Rows.text(actual)).as(column).isEqualTo(expected);
        }
    }

    private Shop() {}
}
