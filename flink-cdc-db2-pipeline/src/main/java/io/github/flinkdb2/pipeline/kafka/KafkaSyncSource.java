// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.kafka;

import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.decode.debezium.DebeziumRecord;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.kafka.internal.RecordDeserializer;
import io.github.flinkdb2.pipeline.config.Transform;
import io.github.flinkdb2.pipeline.config.YamlSection;
import io.github.flinkdb2.pipeline.events.EventSettings;
import io.github.flinkdb2.pipeline.events.EventSource;
import io.github.flinkdb2.pipeline.source.CheckResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.common.TopicPartition;

/** {@code source: type: kafka}. Each subtask reads some of the partitions. */
@Internal
public final class KafkaSyncSource implements EventSource {
    private static final Pattern ORIGIN = Pattern.compile("(([\\w.-]+)-\\d+)@\\d+");

    private final EventSettings events;
    private final KafkaSettings settings;
    private final RecordDeserializer deserializer;

    public KafkaSyncSource(YamlSection source, List<Transform> transforms, String pipelineName) {
        events = new EventSettings(source, KafkaSettings.KEYS, transforms);
        settings = new KafkaSettings(source, pipelineName);
        deserializer = new RecordDeserializer(events.avro, events.readsKeys);
    }

    @Override
    public SingleOutputStreamOperator<DebeziumRecord> addTo(
            StreamExecutionEnvironment env, SinkConfig sink) {
        return env.fromSource(
                settings.source(deserializer), WatermarkStrategy.noWatermarks(), "Kafka");
    }

    @Override
    public ChangeDecoder<DebeziumRecord> decoder() {
        return events.decoder;
    }

    @Override
    public List<CheckResult> check() {
        List<CheckResult> results = new ArrayList<>(events.check());
        try {
            List<TopicPartition> partitions = KafkaCluster.ask(settings, KafkaCluster::partitions);
            Set<String> found =
                    partitions.stream().map(TopicPartition::topic).collect(Collectors.toSet());
            results.add(
                    CheckResult.ok(
                            String.format(
                                    "Kafka has %s matching topics, with %s partitions",
                                    found.size(), partitions.size())));
            settings.topics.stream()
                    .filter(topic -> !found.contains(topic))
                    .forEach(
                            topic ->
                                    results.add(
                                            CheckResult.failed(
                                                    "Kafka has no topic "
                                                            + topic
                                                            + " that this user may see",
                                                    "Correct topic, or use topic-pattern to wait"
                                                            + " for it.")));
            if (found.isEmpty() && settings.topics.isEmpty()) {
                String problem = "No topic matches topic-pattern, which must match a whole name";
                results.add(
                        settings.isBounded()
                                ? CheckResult.failed(problem, "Correct it.")
                                : CheckResult.warning(problem + ". The job waits for one."));
            }
        } catch (Db2SinkException e) {
            results.add(CheckResult.failed(String.valueOf(e.getMessage())));
        }
        return results;
    }

    public List<PartitionStatus> status() {
        return KafkaCluster.ask(settings, KafkaCluster::status);
    }

    @Override
    public boolean owns(String origin) {
        return settings.selects(topicOf(origin));
    }

    private static String topicOf(String origin) {
        Matcher parts = ORIGIN.matcher(origin);
        return parts.matches() ? parts.group(2) : "";
    }

    @Override
    public DebeziumRecord recordOf(String origin, String letter) {
        DebeziumRecord record = events.recordOf(origin, letter);
        record.topic = topicOf(origin);
        return record;
    }

    @Override
    public void scan(Set<String> origins, Consumer<DebeziumRecord> eachEvent) {
        Set<String> topics =
                origins.stream().map(KafkaSyncSource::topicOf).collect(Collectors.toSet());
        KafkaCluster.ask(
                settings,
                kafka ->
                        kafka.readAll(
                                topics, record -> eachEvent.accept(deserializer.read(record))));
    }

    @Override
    public boolean areOrdered(String origin, String otherOrigin) {
        return otherOrigin.startsWith(origin.substring(0, origin.indexOf('@') + 1));
    }
}
