// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.kafka;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.error.Db2SinkException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Looks at the pipeline's topics from outside of the job. It commits nothing. */
final class KafkaCluster implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(15);
    private static final Duration POLL = Duration.ofMillis(200);

    private final KafkaSettings settings;
    private final KafkaConsumer<byte[], byte[]> consumer;

    private KafkaCluster(KafkaSettings settings) {
        this.settings = settings;
        Properties properties = new Properties();
        properties.put(
                ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, Long.toString(TIMEOUT.toMillis()));
        properties.putAll(settings.properties);
        properties.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
        properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        consumer =
                new KafkaConsumer<>(
                        properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** Connects for the work, and turns Kafka's errors into one that holds no password. */
    static <R> R ask(KafkaSettings settings, Function<KafkaCluster, R> work) {
        try (KafkaCluster kafka = new KafkaCluster(settings)) {
            return work.apply(kafka);
        } catch (KafkaException e) {
            Throwable cause = e;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            // The parser of a JAAS configuration quotes from it.
            boolean ofJaas =
                    Arrays.stream(cause.getStackTrace())
                            .anyMatch(call -> call.getClassName().endsWith("JaasConfig"));
            String servers =
                    settings.properties.getProperty(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG);
            throw new Db2SinkException(
                    ofJaas
                            ? "properties.sasl.jaas.config is not a JAAS entry. Write it as: MODULE"
                                    + " required username=\"NAME\" password=\"PASSWORD\";"
                            : "Kafka at "
                                    + servers
                                    + " cannot be read. Check properties.bootstrap.servers and the"
                                    + " security properties. "
                                    + cause.getMessage());
        }
    }

    /** The partitions of the selected topics that exist, in order. */
    List<TopicPartition> partitions() {
        return consumer.listTopics().entrySet().stream()
                .filter(topic -> settings.selects(topic.getKey()))
                .flatMap(topic -> topic.getValue().stream())
                .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                .sorted(
                        Comparator.comparing(TopicPartition::topic)
                                .thenComparing(TopicPartition::partition))
                .collect(Collectors.toList());
    }

    List<PartitionStatus> status() {
        List<TopicPartition> partitions = partitions();
        Map<TopicPartition, Long> first = consumer.beginningOffsets(partitions);
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
        Map<TopicPartition, OffsetAndMetadata> committed =
                consumer.committed(new HashSet<>(partitions));
        List<PartitionStatus> all = new ArrayList<>();
        for (TopicPartition partition : partitions) {
            OffsetAndMetadata done = committed.get(partition);
            long earliest = requireNonNull(first.get(partition));
            long end = requireNonNull(ends.get(partition));
            long from = done == null ? earliest : Math.max(earliest, done.offset());
            List<Long> times = new ArrayList<>();
            read(partition, from, end, record -> !times.add(record.timestamp()));
            // What follows may be only the markers of transactions.
            long behind = times.isEmpty() ? 0 : end - from;
            long lagMillis =
                    times.isEmpty() ? 0 : Math.max(0, System.currentTimeMillis() - times.get(0));
            all.add(
                    new PartitionStatus(
                            partition.topic(),
                            partition.partition(),
                            done == null ? -1 : done.offset(),
                            behind,
                            lagMillis,
                            done == null ? 0 : from - done.offset()));
        }
        return all;
    }

    /** Reads each partition of the topics to its present end, and returns how many there are. */
    int readAll(Set<String> topics, Consumer<ConsumerRecord<byte[], byte[]>> eachRecord) {
        List<TopicPartition> partitions =
                partitions().stream()
                        .filter(partition -> topics.contains(partition.topic()))
                        .collect(Collectors.toList());
        Map<TopicPartition, Long> first = consumer.beginningOffsets(partitions);
        consumer.endOffsets(partitions)
                .forEach(
                        (partition, end) ->
                                read(
                                        partition,
                                        requireNonNull(first.get(partition)),
                                        end,
                                        record -> {
                                            eachRecord.accept(record);
                                            return true;
                                        }));
        return partitions.size();
    }

    private void read(
            TopicPartition partition,
            long from,
            long end,
            Predicate<ConsumerRecord<byte[], byte[]>> wantsMore) {
        consumer.assign(List.of(partition));
        consumer.seek(partition, from);
        long progress = System.nanoTime();
        for (long position = from; position < end; ) {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                if (record.offset() >= end || !wantsMore.test(record)) {
                    return;
                }
            }
            if (consumer.position(partition) > position) {
                position = consumer.position(partition);
                progress = System.nanoTime();
            } else if (System.nanoTime() - progress > TIMEOUT.toNanos()) {
                throw new KafkaException("No records came from " + partition + ".");
            }
        }
    }

    @Override
    public void close() {
        consumer.close();
    }
}
