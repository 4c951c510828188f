// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.kafka.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Writes the Connect schema that an Avro schema was made from, as Connect's JSON has it. */
final class ConnectSchemas {
    private static final Map<Schema.Type, String> TYPES =
            Map.of(
                    Schema.Type.BOOLEAN,
                    "boolean",
                    Schema.Type.INT,
                    "int32",
                    Schema.Type.LONG,
                    "int64",
                    Schema.Type.FLOAT,
                    "float",
                    Schema.Type.DOUBLE,
                    "double",
                    Schema.Type.BYTES,
                    "bytes",
                    Schema.Type.FIXED,
                    "bytes",
                    Schema.Type.ARRAY,
                    "array",
                    Schema.Type.MAP,
                    "map",
                    Schema.Type.RECORD,
                    "struct");

    /** For schemas that have only Avro's name for a logical type. */
    private static final Map<String, String> LOGICAL_NAMES =
            Map.of(
                    "decimal",
                    "org.apache.kafka.connect.data.Decimal",
                    "date",
                    "io.debezium.time.Date",
                    "time-millis",
                    "io.debezium.time.Time",
                    "time-micros",
                    "io.debezium.time.MicroTime",
                    "timestamp-millis",
                    "io.debezium.time.Timestamp",
                    "timestamp-micros",
                    "io.debezium.time.MicroTimestamp",
                    "timestamp-nanos",
                    "io.debezium.time.NanoTimestamp",
                    "local-timestamp-millis",
                    "io.debezium.time.Timestamp",
                    "local-timestamp-micros",
                    "io.debezium.time.MicroTimestamp");

    /** The envelope and its rows. Structs below them are stored as JSON, and may be recursive. */
    private static final int DESCRIBED_LEVELS = 2;

    private ConnectSchemas() {}

    static void write(Schema schema, JsonGenerator json) throws IOException {
        json.writeStartObject();
        writeAttributes(schema, 0, json);
        json.writeEndObject();
    }

    private static void writeAttributes(Schema declared, int level, JsonGenerator json)
            throws IOException {
        Schema schema = withoutNull(declared);
        json.writeStringField(
                "type",
                Objects.requireNonNullElse(
                        schema.getProp("connect.type"),
                        TYPES.getOrDefault(schema.getType(), "string")));
        json.writeBooleanField("optional", declared.isNullable());
        json.writeStringField("name", nameOf(schema));
        writeParameters(schema, json);
        if (schema.getType() == Schema.Type.ARRAY) {
            json.writeObjectFieldStart("items");
            writeAttributes(schema.getElementType(), DESCRIBED_LEVELS, json);
            json.writeEndObject();
        } else if (schema.getType() == Schema.Type.RECORD && level < DESCRIBED_LEVELS) {
            json.writeArrayFieldStart("fields");
            for (Schema.Field field : schema.getFields()) {
                json.writeStartObject();
                json.writeStringField("field", field.name());
                writeAttributes(field.schema(), level + 1, json);
                writeDefault(withoutNull(field.schema()), json);
                json.writeEndObject();
            }
            json.writeEndArray();
        }
    }

    private static Schema withoutNull(Schema schema) {
        List<Schema> types =
                !schema.isUnion()
                        ? List.of()
                        : schema.getTypes().stream()
                                .filter(type -> type.getType() != Schema.Type.NULL)
                                .collect(Collectors.toList());
        return types.size() == 1 ? types.get(0) : schema;
    }

    private static @Nullable String nameOf(Schema schema) {
        String name = schema.getProp("connect.name");
        if (name != null || schema.getType() == Schema.Type.RECORD) {
            return name != null ? name : schema.getFullName();
        }
        return LOGICAL_NAMES.get(String.valueOf(schema.getProp("logicalType")));
    }

    private static void writeParameters(Schema schema, JsonGenerator json) throws IOException {
        Object given = schema.getObjectProp("connect.parameters");
        Map<?, ?> parameters = given instanceof Map ? (Map<?, ?>) given : Map.of();
        if (parameters.isEmpty() && "decimal".equals(schema.getProp("logicalType"))) {
            parameters =
                    Map.of(
                            "scale",
                            Objects.requireNonNullElse(schema.getObjectProp("scale"), 0),
                            "connect.decimal.precision",
                            Objects.requireNonNullElse(schema.getObjectProp("precision"), 0));
        }
        json.writeObjectFieldStart("parameters");
        for (Map.Entry<?, ?> parameter : parameters.entrySet()) {
            json.writeStringField(
                    String.valueOf(parameter.getKey()), String.valueOf(parameter.getValue()));
        }
        json.writeEndObject();
    }

    private static void writeDefault(Schema schema, JsonGenerator json) throws IOException {
        Object value = schema.getObjectProp("connect.default");
        if (value instanceof String && schema.getType() == Schema.Type.BYTES) {
            // Avro writes each byte of a default as one character.
            json.writeBinaryField(
                    "default", ((String) value).getBytes(StandardCharsets.ISO_8859_1));
        } else if (value instanceof String || value instanceof Number || value instanceof Boolean) {
            json.writeObjectField("default", value);
        }
    }
}
