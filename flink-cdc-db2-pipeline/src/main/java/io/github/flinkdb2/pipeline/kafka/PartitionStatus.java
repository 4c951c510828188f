// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.kafka;

import org.apache.flink.annotation.Internal;

/** How far the pipeline's consumer group has got in one partition. */
@Internal
public final class PartitionStatus {
    public final String topic;
    public final int partition;

    /** The next offset to read, or -1 if none has been committed. */
    public final long offset;

    public final long recordsBehind;

    /** The age of the oldest record that no checkpoint holds yet. */
    public final long lagMillis;

    /** The records that Kafka has deleted before they were read. */
    public final long recordsLost;

    PartitionStatus(
            String topic,
            int partition,
            long offset,
            long recordsBehind,
            long lagMillis,
            long recordsLost) {
        this.topic = topic;
        this.partition = partition;
        this.offset = offset;
        this.recordsBehind = recordsBehind;
        this.lagMillis = lagMillis;
        this.recordsLost = recordsLost;
    }
}
