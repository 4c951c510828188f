// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.jspecify.annotations.Nullable;

/**
 * A Debezium event together with its record key and its origin. It is a Flink POJO, so it needs no
 * Kryo.
 */
@PublicEvolving
public final class DebeziumRecord {
    /** The record's key as JSON in UTF-8, with or without a schema. It names the key columns. */
    public byte @Nullable [] key;

    /** The event as JSON in UTF-8, or null for a tombstone. */
    public byte @Nullable [] value;

    /**
     * Where the event was read, such as {@code events.jsonl:12}. Error messages about the event
     * start with this text.
     */
    public @Nullable String origin;

    /** The Kafka topic, which gives the table of a flattened row that names none. */
    public @Nullable String topic;

    /** For Flink's serializer. */
    public DebeziumRecord() {}

    public DebeziumRecord(byte @Nullable [] key, byte @Nullable [] value, @Nullable String origin) {
        this.key = key;
        this.value = value;
        this.origin = origin;
    }

    public static TypeInformation<DebeziumRecord> typeInformation() {
        return org.apache.flink.api.common.typeinfo.Types.POJO(DebeziumRecord.class);
    }
}
