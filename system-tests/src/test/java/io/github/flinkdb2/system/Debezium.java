// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.system;

import io.apicurio.registry.utils.converter.avro.AvroData;
import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.debezium.transforms.ExtractNewRecordState;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.transforms.Transformation;
import org.awaitility.Awaitility;

/**
 * Debezium's PostgreSQL connector. It writes each event three times: to json.*, avro.* and flat.*.
 */
final class Debezium implements AutoCloseable {
    private final JsonConverter json = new JsonConverter();
    private final AvroData avro = new AvroData(100);
    private final Transformation<SourceRecord> flatten = new ExtractNewRecordState<>();
    private final KafkaBroker kafka;
    private final Registry registry;
    private final DebeziumEngine<ChangeEvent<SourceRecord, SourceRecord>> engine;
    private final Set<String> values = ConcurrentHashMap.newKeySet();

    Debezium(Postgres postgres, KafkaBroker kafka, Registry registry) {
        this.kafka = kafka;
        this.registry = registry;
        json.configure(Map.of("replace.null.with.default", "false"), false);
        flatten.configure(
                Map.of(
                        "delete.tombstone.handling.mode",
                        "tombstone",
                        "replace.null.with.default",
                        "false"));
        Properties settings = new Properties();
        settings.putAll(
                Map.of(
                        "name",
                        "test",
                        "connector.class",
                        "io.debezium.connector.postgresql.PostgresConnector",
                        "offset.storage",
                        "org.apache.kafka.connect.storage.MemoryOffsetBackingStore",
                        "topic.prefix",
                        "pg",
                        "plugin.name",
                        "pgoutput",
                        "database.hostname",
                        "127.0.0.1",
                        "database.port",
                        Integer.toString(postgres.port),
                        "database.user",
                        "postgres",
                        "database.dbname",
                        "postgres",
                        "column.propagate.source.type",
                        ".*"));
        engine =
                DebeziumEngine.create(Connect.class)
                        .using(settings)
                        .notifying(event -> publish(event.value()))
                        .build();
        new Thread(engine, "debezium").start();
    }

    private void publish(SourceRecord event) {
        try {
            String table = event.topic().substring("pg.".length());
            kafka.send(
                    "json." + table,
                    null,
                    toJson(event.keySchema(), event.key()),
                    toJson(event.valueSchema(), event.value()));
            kafka.send(
                    "avro." + table,
                    null,
                    toAvro(event.keySchema(), event.key()),
                    toAvro(event.valueSchema(), event.value()));
            SourceRecord flat = flatten.apply(event);
            if (flat != null) {
                kafka.send(
                        "flat." + table,
                        null,
                        toJson(flat.keySchema(), flat.key()),
                        toJson(flat.valueSchema(), flat.value()));
            }
            values.add(String.valueOf(event.value()));
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private byte[] toJson(Schema schema, Object value) {
        return json.fromConnectData("", schema, value);
    }

    private byte[] toAvro(Schema schema, Object value) throws IOException {
        if (value == null) {
            return null;
        }
        org.apache.avro.Schema type = avro.fromConnectSchema(schema);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Encoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
        new GenericDatumWriter<>(type).write(avro.fromConnectData(schema, value), out);
        return registry.frame("AVRO", type.toString(), bytes.toByteArray());
    }

    /** Waits until an event with this text is in Kafka. */
    void await(String text) {
        Awaitility.await()
                .atMost(Program.PATIENCE)
                .until(() -> values.stream().anyMatch(value -> value.contains(text)));
    }

    @Override
    public void close() throws IOException {
        engine.close();
    }
}
