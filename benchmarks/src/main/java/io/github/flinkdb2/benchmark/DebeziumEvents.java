// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Date;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Updates of {@link Orders} as Debezium's MySQL connector writes them. Decimals travel as text,
 * since Flink's format cannot read the binary ones.
 */
final class DebeziumEvents {
    private static final ObjectMapper JSON = new ObjectMapper();

    private DebeziumEvents() {}

    static byte[] update(long id, boolean withSchema) {
        ObjectNode payload = JSON.createObjectNode();
        payload.set("before", image(Orders.values(id, 0)));
        payload.set("after", image(Orders.values(id, 1)));
        long millis = 1_736_000_000_000L + id;
        ObjectNode source =
                payload.putObject("source")
                        .put("version", "1.9.8.Final")
                        .put("connector", "mysql")
                        .put("name", "shop")
                        .put("ts_ms", millis)
                        .put("snapshot", "false")
                        .put("db", "shop")
                        .putNull("sequence")
                        .put("table", "orders")
                        .put("server_id", 1L)
                        .putNull("gtid")
                        .put("file", "binlog.000042")
                        .put("pos", 400 * id)
                        .put("row", 0L)
                        .put("thread", 7L)
                        .putNull("query");
        payload.put("op", "u").put("ts_ms", millis).putNull("transaction");
        ObjectNode event = payload;
        if (withSchema) {
            event = JSON.createObjectNode();
            event.set("schema", envelope(source));
            event.set("payload", payload);
        }
        return event.toString().getBytes(StandardCharsets.UTF_8);
    }

    private static ObjectNode image(@Nullable Object[] values) {
        ObjectNode image = JSON.createObjectNode();
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            if (value instanceof Timestamp time) {
                Instant instant = time.toLocalDateTime().toInstant(ZoneOffset.UTC);
                value = ChronoUnit.MICROS.between(Instant.EPOCH, instant);
            } else if (value instanceof Date day) {
                value = day.toLocalDate().toEpochDay();
            } else if (value instanceof BigDecimal number) {
                value = number.toPlainString();
            }
            image.set(Orders.FIELDS.get(i).name(), JSON.valueToTree(value));
        }
        return image;
    }

    private static ObjectNode envelope(ObjectNode source) {
        ObjectNode envelope = JSON.createObjectNode().put("type", "struct");
        ArrayNode parts = envelope.putArray("fields");
        for (String image : List.of("before", "after")) {
            ArrayNode columns = struct(parts, "shop.shop.orders.Value", image);
            for (Orders.Field field : Orders.FIELDS) {
                ObjectNode column =
                        columns.addObject()
                                .put("type", connectType(field))
                                .put("optional", !field.name().equals(Orders.KEY));
                if (field.jdbcType() == Types.TIMESTAMP) {
                    column.put("name", "io.debezium.time.MicroTimestamp").put("version", 1);
                } else if (field.jdbcType() == Types.DATE) {
                    column.put("name", "io.debezium.time.Date").put("version", 1);
                }
                column.put("field", field.name());
            }
        }
        ArrayNode origin = struct(parts, "io.debezium.connector.mysql.Source", "source");
        for (Map.Entry<String, JsonNode> each : source.properties()) {
            field(origin, each.getValue().isNumber() ? "int64" : "string", each.getKey());
        }
        field(parts, "string", "op");
        field(parts, "int64", "ts_ms");
        ArrayNode transaction = struct(parts, "event.block", "transaction");
        field(transaction, "string", "id");
        field(transaction, "int64", "total_order");
        field(transaction, "int64", "data_collection_order");
        return envelope.put("optional", false).put("name", "shop.shop.orders.Envelope");
    }

    private static String connectType(Orders.Field field) {
        return switch (field.jdbcType()) {
            case Types.BIGINT, Types.TIMESTAMP -> "int64";
            case Types.INTEGER, Types.DATE -> "int32";
            case Types.DOUBLE -> "double";
            default -> "string";
        };
    }

    private static ArrayNode struct(ArrayNode parent, String name, String field) {
        ObjectNode struct = parent.addObject().put("type", "struct");
        ArrayNode fields = struct.putArray("fields");
        struct.put("optional", true).put("name", name).put("field", field);
        return fields;
    }

    private static void field(ArrayNode parent, String type, String name) {
        parent.addObject().put("type", type).put("optional", true).put("field", name);
    }
}
