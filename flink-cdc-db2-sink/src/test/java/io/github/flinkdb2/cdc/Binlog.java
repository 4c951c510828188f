// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static org.apache.flink.util.Preconditions.checkState;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.cdc.common.event.ChangeEvent;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;
import org.apache.flink.cdc.common.utils.SchemaUtils;
import org.apache.flink.cdc.runtime.typeutils.EventTypeInfo;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;

/**
 * A log of events that one source subtask reads as Flink CDC's MySQL source would: after a restart
 * it goes back to its checkpoint, and sends a table's schema of that time ahead of the table's next
 * event.
 */
final class Binlog implements AutoCloseable {
    private static final Map<UUID, Binlog> ALL = new ConcurrentHashMap<>();

    private final UUID id = UUID.randomUUID();
    private final List<ChangeEvent> events = new ArrayList<>();
    private CompletableFuture<Void> changed = new CompletableFuture<>();
    private boolean ended;
    private boolean crashDue;
    private volatile int read = -1;

    Binlog() {
        ALL.put(id, this);
    }

    synchronized void add(ChangeEvent event) {
        events.add(event);
        wake();
    }

    synchronized void end() {
        ended = true;
        wake();
    }

    synchronized void crashReader() {
        crashDue = true;
        wake();
    }

    synchronized boolean isRead() {
        return !crashDue && read == events.size();
    }

    private void wake() {
        changed.complete(null);
        changed = new CompletableFuture<>();
    }

    synchronized DataStream<Event> stream(StreamExecutionEnvironment env) {
        read = -1;
        return env.fromSource(new Positions(id, ended), WatermarkStrategy.noWatermarks(), "binlog")
                .uid("binlog")
                .flatMap(new Events(id), new EventTypeInfo())
                .uid("events");
    }

    private synchronized Schema schemaBefore(int position, TableId table) {
        Schema schema = null;
        for (ChangeEvent event : events.subList(0, position)) {
            if (event instanceof SchemaChangeEvent change && event.tableId().equals(table)) {
                schema = SchemaUtils.applySchemaChangeEvent(schema, change);
            }
        }
        return schema;
    }

    private synchronized ChangeEvent get(int position) {
        return events.get(position);
    }

    @Override
    public void close() {
        ALL.remove(id);
    }

    private static final class Events implements FlatMapFunction<Long, Event> {
        private final UUID id;
        private final Set<TableId> described = new HashSet<>();

        Events(UUID id) {
            this.id = id;
        }

        @Override
        public void flatMap(Long position, Collector<Event> out) {
            Binlog log = ALL.get(id);
            ChangeEvent event = log.get(position.intValue());
            if (described.add(event.tableId()) && !(event instanceof CreateTableEvent)) {
                out.collect(
                        new CreateTableEvent(
                                event.tableId(),
                                log.schemaBefore(position.intValue(), event.tableId())));
            }
            out.collect(event);
        }
    }

    /** Borrows the splits and the state of Flink's number source. Only the first split is read. */
    private static final class Positions extends NumberSequenceSource {
        private final UUID id;
        private final boolean bounded;

        Positions(UUID id, boolean bounded) {
            super(0, Integer.MAX_VALUE);
            this.id = id;
            this.bounded = bounded;
        }

        @Override
        public Boundedness getBoundedness() {
            return bounded ? Boundedness.BOUNDED : Boundedness.CONTINUOUS_UNBOUNDED;
        }

        @Override
        public SourceReader<Long, NumberSequenceSplit> createReader(SourceReaderContext context) {
            return ALL.get(id).new Reader(context.getIndexOfSubtask() == 0);
        }
    }

    private final class Reader
            implements SourceReader<Long, NumberSequenceSource.NumberSequenceSplit> {
        private final boolean reading;
        private int position;

        Reader(boolean reading) {
            this.reading = reading;
        }

        @Override
        public InputStatus pollNext(ReaderOutput<Long> output) {
            boolean more;
            synchronized (Binlog.this) {
                if (reading && crashDue) {
                    crashDue = false;
                    read = -1;
                    throw new IllegalStateException("The test crashed the source.");
                }
                more = reading && position < events.size();
                if (!more) {
                    read = reading ? position : read;
                    return ended ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
                }
            }
            output.collect((long) position++);
            return InputStatus.MORE_AVAILABLE;
        }

        @Override
        public CompletableFuture<Void> isAvailable() {
            synchronized (Binlog.this) {
                boolean due = ended || (reading && (crashDue || position < events.size()));
                return due ? CompletableFuture.completedFuture(null) : changed;
            }
        }

        @Override
        public List<NumberSequenceSource.NumberSequenceSplit> snapshotState(long checkpointId) {
            return reading
                    ? List.of(
                            new NumberSequenceSource.NumberSequenceSplit(
                                    "binlog", position, Integer.MAX_VALUE))
                    : List.of();
        }

        @Override
        public void addSplits(List<NumberSequenceSource.NumberSequenceSplit> splits) {
            checkState(reading, "The split was restored to another subtask.");
            position = (int) splits.get(0).from();
        }

        @Override
        public void start() {
            read = reading ? -1 : read;
        }

        @Override
        public void notifyNoMoreSplits() {}

        @Override
        public void close() {}
    }
}
