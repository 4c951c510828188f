// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import static org.apache.flink.util.Preconditions.checkState;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import java.io.IOException;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.formats.json.debezium.DebeziumJsonDeserializationSchema;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Decodes one Debezium update per operation, from UTF-8. It is public because JMH needs that. */
@State(Scope.Thread)
public class DecodingBenchmark {
    private static final int EVENTS = 1_000;

    @Param({"true", "false"})
    public boolean withSchema;

    private final List<Object> decoded = new ArrayList<>();
    private final List<RowData> rows = new ArrayList<>();
    private final ListCollector<RowData> collector = new ListCollector<>(rows);
    private final ChangeDecoder.Output output = new CollectingOutput(decoded);
    private List<byte[]> events = List.of();
    private int next;

    @SuppressWarnings("NullAway.Init")
    private ChangeDecoder<byte[]> decoder;

    @SuppressWarnings("NullAway.Init")
    private DebeziumJsonDeserializationSchema format;

    @Setup
    public void open() throws Exception {
        DebeziumEvents updates = new DebeziumEvents(withSchema);
        events = IntStream.range(0, EVENTS).mapToObj(id -> updates.update(id, 1)).toList();
        decoder = DebeziumEvents.ourDecoder(withSchema);
        decoder.open(new NoCatalog());
        format = DebeziumEvents.flinkFormat(withSchema);
        format.open(null);
        checkBothReadTheRow();
    }

    private void checkBothReadTheRow() throws Exception {
        Change ours = (Change) db2Sink().get(decoded.size() - 1);
        next = 0;
        RowData theirs = flinkFormat().get(1);
        @Nullable Object[] expected = Orders.values(0, 1);
        RowData expectedRow = Orders.row(RowKind.UPDATE_AFTER, 0, 1);
        for (int i = 0; i < expected.length; i++) {
            Orders.Field field = Orders.FIELDS.get(i);
            Object value =
                    expected[i] instanceof Timestamp time ? time.toLocalDateTime() : expected[i];
            checkState(
                    String.valueOf(value).equals(String.valueOf(ours.getValue(i))),
                    "The decoder misread %s as %s.",
                    field.name(),
                    ours.getValue(i));
            RowData.FieldGetter getter =
                    RowData.createFieldGetter(field.flinkType().getLogicalType(), i);
            if (field.jdbcType() != Types.TIMESTAMP) {
                boolean same =
                        Objects.equals(
                                getter.getFieldOrNull(expectedRow), getter.getFieldOrNull(theirs));
                checkState(same, "Flink's format misread %s.", field.name());
            }
        }
    }

    @Benchmark
    public List<Object> db2Sink() throws Exception {
        decoded.clear();
        decoder.decode(nextEvent(), output);
        return decoded;
    }

    @Benchmark
    public List<RowData> flinkFormat() throws IOException {
        rows.clear();
        format.deserialize(nextEvent(), collector);
        return rows;
    }

    private byte[] nextEvent() {
        byte[] event = events.get(next);
        next = (next + 1) % EVENTS;
        return event;
    }

    private record CollectingOutput(List<Object> found) implements ChangeDecoder.Output {
        @Override
        public void emit(Change change) {
            found.add(change);
        }

        @Override
        public void declare(TableSchema schema) {
            found.add(schema);
        }

        @Override
        public void truncate(TableId table) {
            found.add(table);
        }
    }

    private static final class NoCatalog implements ChangeDecoder.Context {
        @Override
        public Optional<ColumnType> targetType(TableId table, String column) {
            return Optional.empty();
        }

        @Override
        public MetricGroup metricGroup() {
            return new UnregisteredMetricsGroup();
        }
    }
}
