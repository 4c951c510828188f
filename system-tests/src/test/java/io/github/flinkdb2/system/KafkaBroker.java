// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * A real broker in a process of its own. New topics have three partitions. A second port asks for a
 * login.
 */
final class KafkaBroker implements AutoCloseable {
    static final String PASSWORD = "kafka-s3cret";

    final String servers = "127.0.0.1:" + Program.freePort();
    final String serversWithLogin = "127.0.0.1:" + Program.freePort();
    final Admin admin;
    private final Program broker;
    private final KafkaProducer<byte[], byte[]> producer;

    KafkaBroker(Path folder) throws IOException {
        String id = "A" + Uuid.randomUuid().toString().substring(1);
        Path settings =
                Files.writeString(
                        folder.resolve("kafka.properties"),
                        """
                        process.roles=broker,controller
                        node.id=1
                        controller.quorum.voters=1@%3$s
                        controller.listener.names=CONTROLLER
                        listeners=PLAINTEXT://%1$s,SASL_PLAINTEXT://%2$s,CONTROLLER://%3$s
                        listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
                        sasl.enabled.mechanisms=PLAIN
                        listener.name.sasl_plaintext.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_sync="%5$s";
                        log.dirs=%4$s
                        num.partitions=3
                        offsets.topic.replication.factor=1
                        offsets.topic.num.partitions=1
                        """
                                .formatted(
                                        servers,
                                        serversWithLogin,
                                        "127.0.0.1:" + Program.freePort(),
                                        folder.resolve("kafka"),
                                        PASSWORD));
        Program.java(
                        folder,
                        "kafka.tools.StorageTool",
                        "format",
                        "--cluster-id=" + id,
                        "-c",
                        settings)
                .endsWith(0);
        broker = Program.java(folder, "kafka.Kafka", settings);
        admin = Admin.create(Map.of("bootstrap.servers", servers));
        broker.until(() -> assertThat(admin.describeCluster().clusterId().get()).isEqualTo(id));
        producer =
                new KafkaProducer<>(
                        Map.of(
                                "bootstrap.servers",
                                servers,
                                "compression.type",
                                "snappy",
                                "linger.ms",
                                "0"),
                        new ByteArraySerializer(),
                        new ByteArraySerializer());
    }

    void create(String topic, int partitions) throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1))).all().get();
    }

    void send(String topic, Integer partition, byte[] key, byte[] value) throws Exception {
        producer.send(new ProducerRecord<>(topic, partition, key, value)).get();
    }

    /** Sends an insert or update of a row of shop.TABLE, in Debezium's JSON without a schema. */
    void send(String table, Integer partition, String op, int id, String name) throws Exception {
        String value =
                """
                {"op":"%s","source":{"db":"shop","table":"%s"},"after":{"id":%s,"name":"%s"}}\
                """
                        .formatted(op, table.replaceFirst(".*\\.", ""), id, name);
        send(
                table,
                partition,
                ("{\"id\":" + id + "}").getBytes(StandardCharsets.UTF_8),
                value.getBytes(StandardCharsets.UTF_8));
    }

    /** How many records of the topics with this prefix the group has not committed. */
    long behind(String group, String prefix) throws Exception {
        Map<TopicPartition, OffsetSpec> partitions = new HashMap<>();
        admin.describeTopics(
                        admin.listTopics().names().get().stream()
                                .filter(topic -> topic.startsWith(prefix))
                                .toList())
                .allTopicNames()
                .get()
                .forEach(
                        (topic, found) ->
                                found.partitions()
                                        .forEach(
                                                each ->
                                                        partitions.put(
                                                                new TopicPartition(
                                                                        topic, each.partition()),
                                                                OffsetSpec.latest())));
        Map<TopicPartition, OffsetAndMetadata> done =
                admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get();
        long behind = 0;
        for (Map.Entry<TopicPartition, ListOffsetsResult.ListOffsetsResultInfo> end :
                admin.listOffsets(partitions).all().get().entrySet()) {
            behind +=
                    end.getValue().offset()
                            - done.getOrDefault(end.getKey(), new OffsetAndMetadata(0)).offset();
        }
        return behind;
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
        admin.close(Duration.ZERO);
        broker.close();
    }
}
