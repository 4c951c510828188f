// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.kafka.internal;

import io.github.flinkdb2.decode.debezium.DebeziumRecord;
import io.github.flinkdb2.internal.config.RecentlyUsed;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.avro.AvroRuntimeException;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Reads a schema registry's wire format: a zero byte, a schema's id, and Avro's binary encoding.
 */
@Internal
public final class AvroRecords implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int HEADER_BYTES = 5;
    private static final int MAX_CACHED_SCHEMAS = 10_000;

    private final SchemaRegistry registry;
    private transient @Nullable Map<Integer, ConnectJson> schemas;

    public AvroRecords(SchemaRegistry registry) {
        this.registry = registry;
    }

    public SchemaRegistry registry() {
        return registry;
    }

    /**
     * Converts the record in place. It throws only if the registry fails, which no bad row may
     * hide.
     */
    public DebeziumRecord toJson(DebeziumRecord record) {
        record.key = toJson(record.key, false, record.origin);
        record.value = toJson(record.value, true, record.origin);
        return record;
    }

    /** Bytes that do not fit their schema stay as they are, and so become a bad row. */
    private byte @Nullable [] toJson(
            byte @Nullable [] bytes, boolean withSchema, @Nullable String origin) {
        if (bytes == null || bytes.length < HEADER_BYTES || bytes[0] != 0) {
            return bytes;
        }
        if (schemas == null) {
            schemas = new RecentlyUsed<>(MAX_CACHED_SCHEMAS);
        }
        int id = ByteBuffer.wrap(bytes).getInt(1);
        ConnectJson schema =
                schemas.computeIfAbsent(
                        id,
                        unknown -> new ConnectJson(registry.schemaOf(id, String.valueOf(origin))));
        try {
            return schema.convert(bytes, HEADER_BYTES, withSchema);
        } catch (IOException
                | AvroRuntimeException
                | IndexOutOfBoundsException
                | UnsupportedOperationException damaged) {
            return bytes;
        }
    }
}
