// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.examples;

import io.github.flinkdb2.Db2Sink;
import io.github.flinkdb2.decode.debezium.DebeziumJson;
import io.github.flinkdb2.decode.debezium.DebeziumRecord;
import io.github.flinkdb2.kafka.DebeziumKafka;
import java.util.regex.Pattern;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Writes all of Debezium's topics for one database to Db2, exactly once. A third argument names
 * Kafka's servers.
 */
public final class KafkaTopics {
    private KafkaTopics() {}

    public static void main(String[] args) throws Exception {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        addTo(env, args);
        env.execute("Kafka to Db2");
    }

    public static void addTo(StreamExecutionEnvironment env, String... args) {
        Login login = new Login(args);
        String servers = args.length > 2 ? args[2] : "localhost:9092";

        // snippet-start: kafka
        KafkaSource<DebeziumRecord> topics =
                KafkaSource.<DebeziumRecord>builder()
                        .setBootstrapServers(servers)
                        .setTopicPattern(Pattern.compile("shop\\..*"))
                        .setStartingOffsets(OffsetsInitializer.earliest())
                        .setDeserializer(DebeziumKafka.json())
                        .build();

        env.enableCheckpointing(1_000);
        env.fromSource(topics, WatermarkStrategy.noWatermarks(), "Kafka")
                .sinkTo(
                        Db2Sink.<DebeziumRecord>builder()
                                .setUrl(login.url)
                                .setUsername(login.username)
                                .setPassword(login.password)
                                .setDecoder(DebeziumJson.builder().buildForRecords())
                                .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                                .setTransactionalIdPrefix("shop")
                                .build());
        // snippet-end
    }
}
