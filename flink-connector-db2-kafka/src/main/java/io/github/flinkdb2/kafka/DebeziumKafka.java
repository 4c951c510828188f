// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.kafka;

import io.github.flinkdb2.decode.debezium.DebeziumRecord;
import io.github.flinkdb2.kafka.internal.AvroRecords;
import io.github.flinkdb2.kafka.internal.RecordDeserializer;
import io.github.flinkdb2.kafka.internal.SchemaRegistry;
import java.util.Map;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;

/**
 * Deserializers for {@code KafkaSource}, whose records go to a decoder from {@code
 * DebeziumJson.builder().buildForRecords()}. They keep each record's key, which names the key
 * columns, and its place, which errors and dead letters give as {@code topic-partition@offset}.
 */
@PublicEvolving
public final class DebeziumKafka {
    private DebeziumKafka() {}

    /** For records in any of the JSON formats. */
    public static KafkaRecordDeserializationSchema<DebeziumRecord> json() {
        return new RecordDeserializer(null, true);
    }

    /**
     * For Avro in the wire format of Confluent's schema registry.
     *
     * @param registryOptions {@code url}, and either {@code basic-auth.user-info} or {@code
     *     bearer-auth.token} if the registry needs a login
     * @throws IllegalArgumentException if an option is wrong
     */
    public static KafkaRecordDeserializationSchema<DebeziumRecord> avro(
            Map<String, String> registryOptions) {
        return new RecordDeserializer(new AvroRecords(new SchemaRegistry(registryOptions)), true);
    }
}
