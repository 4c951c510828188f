// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.decode.debezium.DebeziumJson;
import io.github.flinkdb2.decode.debezium.DebeziumJsonBuilder;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Date;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.debezium.DebeziumJsonDeserializationSchema;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Updates of {@link Orders} as Debezium's MySQL connector writes them. Decimals travel as text,
 * since Flink's format cannot read the binary ones.
 */
final class DebeziumEvents {
    private static final ObjectMapper JSON = new ObjectMapper();

    private static final String IMAGE = "image";

    /** Each template's fields after the key and the revision, up to its closing brace. */
    private static final List<byte[]> IMAGE_ENDS =
            IntStream.range(0, Orders.TEMPLATES).mapToObj(DebeziumEvents::imageEnd).toList();

    /** An event's text around its two row images. */
    private final List<byte[]> frame;

    DebeziumEvents(boolean withSchema) {
        frame =
                Stream.of(frameOf(withSchema).split('"' + IMAGE + '"'))
                        .map(DebeziumEvents::utf8)
                        .toList();
    }

    /** Flink's format is told every column's type, so the decoder is told what events omit. */
    static ChangeDecoder<byte[]> ourDecoder(boolean withSchema) {
        DebeziumJsonBuilder builder =
                DebeziumJson.builder().setOptions(Map.of("decimal.handling.mode", "string"));
        for (Orders.Field field : Orders.FIELDS) {
            if (!withSchema || field.jdbcType() == Types.DECIMAL) {
                String type = field.jdbcType() == Types.TIMESTAMP ? "DATETIME(6)" : field.db2Type();
                builder.setColumnType(".*", field.name(), type);
            }
        }
        return builder.buildForBytes();
    }

    static DebeziumJsonDeserializationSchema flinkFormat(boolean withSchema) {
        DataType type = Orders.rowOf(DebeziumEvents::typeForFlink);
        return new DebeziumJsonDeserializationSchema(
                type,
                new ArrayList<>(),
                InternalTypeInfo.of(type.getLogicalType()),
                withSchema,
                false,
                TimestampFormat.SQL);
    }

    /** Flink's format cannot turn Debezium's epoch numbers into times, so it reads numbers. */
    private static DataType typeForFlink(Orders.Field field) {
        return switch (field.jdbcType()) {
            case Types.DATE -> DataTypes.INT();
            case Types.TIMESTAMP -> DataTypes.BIGINT();
            default -> field.flinkType();
        };
    }

    /**
     * Joins bytes that were made beforehand, since a contender pays for the time that this takes.
     */
    byte[] update(long id, int revision) {
        byte[][] parts = {
            frame.get(0), imageStart(id, 0), IMAGE_ENDS.get(Orders.templateOf(id, 0)),
            frame.get(1), imageStart(id, revision), IMAGE_ENDS.get(Orders.templateOf(id, revision)),
            frame.get(2)
        };
        ByteBuffer event =
                ByteBuffer.allocate(Arrays.stream(parts).mapToInt(part -> part.length).sum());
        for (byte[] part : parts) {
            event.put(part);
        }
        return event.array();
    }

    private static byte[] imageStart(long id, int revision) {
        return utf8("{\"ID\":" + id + ",\"REVISION\":" + revision + ",");
    }

    private static byte[] imageEnd(int template) {
        return utf8(
                image(Orders.template(template))
                        .remove(List.of("ID", "REVISION"))
                        .toString()
                        .substring(1));
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static String frameOf(boolean withSchema) {
        ObjectNode payload = JSON.createObjectNode().put("before", IMAGE).put("after", IMAGE);
        long millis = 1_736_000_000_000L;
        ObjectNode source =
                payload.putObject("source")
                        .put("version", "1.9.8.Final")
                        .put("connector", "mysql")
                        .put("name", "shop")
                        .put("ts_ms", millis)
                        .put("snapshot", "false")
                        .put("db", Orders.SCHEMA)
                        .putNull("sequence")
                        .put("table", Orders.tableName(0))
                        .put("server_id", 1L)
                        .putNull("gtid")
                        .put("file", "binlog.000042")
                        .put("pos", 400_000L)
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
        return event.toString();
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
