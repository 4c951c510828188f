// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.kafka;

import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;

/**
 * Keeps where a job starts apart from what it does about deleted records, which Flink ties
 * together.
 */
final class StartOffsets implements OffsetsInitializer {
    private static final long serialVersionUID = 1L;

    private final OffsetsInitializer offsets;
    private final boolean ofGroup;
    private final OffsetResetStrategy onLoss;

    StartOffsets(OffsetsInitializer offsets, boolean ofGroup, String onLoss) {
        this.offsets = offsets;
        this.ofGroup = ofGroup;
        this.onLoss = OffsetResetStrategy.valueOf(onLoss.toUpperCase(Locale.ROOT));
    }

    @Override
    public Map<TopicPartition, Long> getPartitionOffsets(
            Collection<TopicPartition> partitions, PartitionOffsetsRetriever kafka) {
        if (!ofGroup) {
            return offsets.getPartitionOffsets(partitions, kafka);
        }
        // A group that has no offset for a partition has read nothing of it.
        Map<TopicPartition, Long> found =
                new HashMap<>(
                        onLoss == OffsetResetStrategy.LATEST
                                ? kafka.endOffsets(partitions)
                                : kafka.beginningOffsets(partitions));
        found.putAll(kafka.committedOffsets(partitions));
        return found;
    }

    @Override
    public OffsetResetStrategy getAutoOffsetResetStrategy() {
        return onLoss;
    }
}
