// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.replay;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.StatementBinder;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.decode.debezium.DebeziumRecord;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.pipeline.source.CheckResult;
import io.github.flinkdb2.pipeline.source.SyncSource;
import java.io.Serializable;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** The events of a replay. Its elements are their positions, and its decoder holds them. */
@Internal
public final class ReplaySource implements SyncSource<Long> {
    /** Some changes of an event, or the removal of a letter. */
    static final class Entry implements Serializable {
        private static final long serialVersionUID = 1L;

        private final byte @Nullable [] key;
        private final byte @Nullable [] value;
        private final @Nullable String origin;
        private final @Nullable String topic;
        private final BitSet changes;
        private final @Nullable LocalDateTime removedLetter;

        Entry(DebeziumRecord record, BitSet changes, @Nullable LocalDateTime removedLetter) {
            this.key = record.key;
            this.value = record.value;
            this.origin = record.origin;
            this.topic = record.topic;
            this.changes = changes;
            this.removedLetter = removedLetter;
        }

        DebeziumRecord record() {
            DebeziumRecord record = new DebeziumRecord(key, value, origin);
            record.topic = topic;
            return record;
        }
    }

    private final Decoder decoder;

    ReplaySource(ChangeDecoder<DebeziumRecord> events, List<Entry> entries) {
        decoder = new Decoder(events, entries);
    }

    @Override
    public SingleOutputStreamOperator<Long> addTo(StreamExecutionEnvironment env, SinkConfig sink) {
        return env.fromSequence(0, decoder.entries.size() - 1L).setParallelism(1);
    }

    @Override
    public ChangeDecoder<Long> decoder() {
        return decoder;
    }

    /** Gives the origin and the time of each letter to remove, right after its event. */
    public StatementBinder<Long> removals() {
        List<@Nullable Object @Nullable []> parameters = new ArrayList<>();
        decoder.entries.forEach(
                entry ->
                        parameters.add(
                                entry.removedLetter == null
                                        ? null
                                        : new Object[] {entry.origin, entry.removedLetter}));
        return position -> parameters.get(position.intValue());
    }

    @Override
    public List<CheckResult> check() {
        return List.of();
    }

    private static final class Decoder implements ChangeDecoder<Long> {
        private static final long serialVersionUID = 1L;

        final List<Entry> entries;
        private final ChangeDecoder<DebeziumRecord> events;

        Decoder(ChangeDecoder<DebeziumRecord> events, List<Entry> entries) {
            this.events = events;
            this.entries = entries;
        }

        @Override
        public void open(Context context) throws Exception {
            events.open(context);
        }

        @Override
        public void decode(Long position, Output out) throws Exception {
            Entry entry = entries.get(position.intValue());
            events.decode(
                    entry.record(),
                    new Output() {
                        private int index;

                        @Override
                        public void emit(Change change) {
                            if (entry.changes.get(index++)) {
                                // The other half of a change of key belongs to a row that is not
                                // replayed.
                                out.emit(
                                        change.getKind() == RowKind.UPDATE_BEFORE
                                                        && !entry.changes.get(index)
                                                ? asDelete(change)
                                                : change);
                            }
                        }

                        @Override
                        public void declare(TableSchema schema) {}

                        @Override
                        public void truncate(TableId table) {}
                    });
        }

        private static Change asDelete(Change change) {
            @Nullable Object[] values = new Object[change.getSchema().getColumns().size()];
            Arrays.setAll(values, change::getValue);
            return Change.of(change.getSchema(), RowKind.DELETE, values)
                    .withSourceTime(change.getSourceTime());
        }

        @Override
        public @Nullable String originOf(Long position) {
            return entries.get(position.intValue()).origin;
        }

        @Override
        public String textOf(Long position) {
            return events.textOf(entries.get(position.intValue()).record());
        }
    }
}
