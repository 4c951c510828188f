// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.kafka;

import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdb2.decode.debezium.DebeziumRecord;
import io.github.flinkdb2.kafka.internal.RecordDeserializer;
import io.github.flinkdb2.pipeline.config.ValueParsers;
import io.github.flinkdb2.pipeline.config.YamlSection;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceBuilder;
import org.apache.flink.connector.kafka.source.KafkaSourceOptions;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.util.TimeUtils;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** What to read from Kafka, under the option names of Flink's Kafka connector. */
final class KafkaSettings {
    private static final String PROPERTIES = "properties.";
    private static final String DISCOVERY = "scan.topic-partition-discovery.interval";
    private static final String START = "scan.startup.";
    private static final String END = "scan.bounded.";
    private static final Pattern SPECIFIC_OFFSET =
            Pattern.compile("partition:(\\d{1,9}),offset:(\\d{1,18})");

    static final List<String> KEYS =
            List.of(
                    "topic",
                    "topic-pattern",
                    PROPERTIES + "bootstrap.servers",
                    PROPERTIES + "*",
                    DISCOVERY,
                    START + "mode",
                    START + "specific-offsets",
                    START + "timestamp-millis",
                    END + "mode",
                    END + "specific-offsets",
                    END + "timestamp-millis");

    /** It is empty if there is a pattern. */
    final List<String> topics;

    final Properties properties = new Properties();
    private final @Nullable Pattern pattern;
    private final OffsetsInitializer start;
    private final @Nullable OffsetsInitializer end;
    private final Duration discoveryInterval;

    KafkaSettings(YamlSection source, String pipelineName) {
        topics =
                source.get("topic", text -> ValueParsers.names().apply(text.replace(';', ',')))
                        .orElse(List.of());
        pattern = source.get("topic-pattern", Pattern::compile).orElse(null);
        if (topics.isEmpty() == (pattern == null)) {
            throw source.error(
                    "A source of the type kafka needs either 'topic' or 'topic-pattern'.");
        }
        source.require(PROPERTIES + ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG);
        properties.put(ConsumerConfig.GROUP_ID_CONFIG, pipelineName);
        properties.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        properties.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false");
        // Any other value would pass over records that Kafka has deleted before they were read.
        properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        source.get(
                PROPERTIES + ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                ValueParsers.oneOf("none", "earliest", "latest"));
        source.get(
                PROPERTIES + ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, ValueParsers.oneOf("false"));
        properties.putAll(source.withPrefix(PROPERTIES));

        String startMode =
                source.get(
                                START + "mode",
                                ValueParsers.oneOf(
                                        "earliest-offset",
                                        "latest-offset",
                                        "group-offsets",
                                        "timestamp",
                                        "specific-offsets"))
                        .orElse("earliest-offset");
        start =
                new StartOffsets(
                        offsets(source, START, startMode),
                        startMode.equals("group-offsets"),
                        properties.getProperty(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG));
        end =
                source.get(
                                END + "mode",
                                ValueParsers.oneOf(
                                        "unbounded",
                                        "latest-offset",
                                        "group-offsets",
                                        "timestamp",
                                        "specific-offsets"))
                        .filter(mode -> !mode.equals("unbounded"))
                        .map(mode -> offsets(source, END, mode))
                        .orElse(null);
        discoveryInterval =
                source.get(DISCOVERY, TimeUtils::parseDuration).orElse(Duration.ofSeconds(30));
        checkUsed(source, START, startMode);
        checkUsed(source, END, source.get(END + "mode").orElse(""));
    }

    private static void checkUsed(YamlSection source, String prefix, String mode) {
        Map.of("timestamp-millis", "timestamp", "specific-offsets", "specific-offsets")
                .forEach(
                        (key, itsMode) -> {
                            if (source.get(prefix + key).isPresent()
                                    && !mode.equalsIgnoreCase(itsMode)) {
                                throw source.error(
                                        prefix + key,
                                        prefix
                                                + key
                                                + " has no effect unless you set "
                                                + prefix
                                                + "mode to "
                                                + itsMode
                                                + ".");
                            }
                        });
    }

    private OffsetsInitializer offsets(YamlSection source, String prefix, String mode) {
        switch (mode) {
            case "earliest-offset":
                return OffsetsInitializer.earliest();
            case "latest-offset":
                return OffsetsInitializer.latest();
            case "group-offsets":
                // A default group could hold the offsets of another pipeline.
                source.require(PROPERTIES + ConsumerConfig.GROUP_ID_CONFIG);
                return OffsetsInitializer.committedOffsets();
            case "timestamp":
                return OffsetsInitializer.timestamp(
                        source.require(
                                prefix + "timestamp-millis",
                                ValueParsers.number(0, Long.MAX_VALUE)));
            default:
                return OffsetsInitializer.offsets(
                        source.require(prefix + "specific-offsets", this::specificOffsets));
        }
    }

    private Map<TopicPartition, Long> specificOffsets(String text) {
        checkArgument(topics.size() == 1, "Specific offsets need exactly one topic.");
        Map<TopicPartition, Long> offsets = new HashMap<>();
        for (String entry : text.replaceAll("\\s", "").split(";")) {
            Matcher parts = SPECIFIC_OFFSET.matcher(entry);
            checkArgument(
                    parts.matches(), "Write them as partition:0,offset:42;partition:1,offset:300.");
            offsets.put(
                    new TopicPartition(topics.get(0), Integer.parseInt(parts.group(1))),
                    Long.valueOf(parts.group(2)));
        }
        return offsets;
    }

    boolean selects(String topic) {
        return pattern == null ? topics.contains(topic) : pattern.matcher(topic).matches();
    }

    boolean isBounded() {
        return end != null;
    }

    KafkaSource<DebeziumRecord> source(RecordDeserializer deserializer) {
        KafkaSourceBuilder<DebeziumRecord> builder =
                KafkaSource.<DebeziumRecord>builder()
                        .setProperties(properties)
                        .setDeserializer(deserializer)
                        .setStartingOffsets(start);
        builder = pattern == null ? builder.setTopics(topics) : builder.setTopicPattern(pattern);
        if (end != null) {
            return builder.setBounded(end).build();
        }
        return builder.setProperty(
                        KafkaSourceOptions.PARTITION_DISCOVERY_INTERVAL_MS.key(),
                        Long.toString(discoveryInterval.toMillis()))
                .build();
    }
}
