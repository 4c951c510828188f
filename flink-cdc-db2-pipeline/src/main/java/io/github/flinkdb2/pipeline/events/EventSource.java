// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.events;

import io.github.flinkdb2.decode.debezium.DebeziumRecord;
import io.github.flinkdb2.pipeline.source.SyncSource;
import java.io.IOException;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.flink.annotation.Internal;

/** A source of events in one of the formats of {@link EventSettings}, which can be read again. */
@Internal
public interface EventSource extends SyncSource<DebeziumRecord> {
    /** Whether an event with this origin is one of this source's. */
    boolean owns(String origin);

    /** The event that a dead letter of this source holds. */
    DebeziumRecord recordOf(String origin, String letter);

    /** Reads all events that the source still has of the same tables as these. */
    void scan(Set<String> origins, Consumer<DebeziumRecord> eachEvent) throws IOException;

    /** Whether {@link #scan} gives these two events in the order in which they happened. */
    boolean areOrdered(String origin, String otherOrigin);
}
