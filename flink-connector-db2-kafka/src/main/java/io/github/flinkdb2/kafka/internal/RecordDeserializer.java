// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.kafka.internal;

import io.github.flinkdb2.decode.debezium.DebeziumRecord;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Passes on each record with its key and place. Bad ones are left for the sink to judge. */
@Internal
public final class RecordDeserializer implements KafkaRecordDeserializationSchema<DebeziumRecord> {
    private static final long serialVersionUID = 1L;

    private final @Nullable AvroRecords avro;
    private final boolean readsKeys;

    public RecordDeserializer(@Nullable AvroRecords avro, boolean readsKeys) {
        this.avro = avro;
        this.readsKeys = readsKeys;
    }

    @Override
    public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<DebeziumRecord> out) {
        out.collect(read(record));
    }

    public DebeziumRecord read(ConsumerRecord<byte[], byte[]> record) {
        String origin = record.topic() + "-" + record.partition() + "@" + record.offset();
        DebeziumRecord event =
                new DebeziumRecord(readsKeys ? record.key() : null, record.value(), origin);
        event.topic = record.topic();
        return avro == null ? event : avro.toJson(event);
    }

    @Override
    public TypeInformation<DebeziumRecord> getProducedType() {
        return DebeziumRecord.typeInformation();
    }
}
