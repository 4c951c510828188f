// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import static org.apache.flink.util.Preconditions.checkState;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.decode.debezium.DebeziumJson;
import io.github.flinkdb2.decode.debezium.DebeziumJsonBuilder;
import java.io.IOException;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.debezium.DebeziumJsonDeserializationSchema;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.DataType;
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
        events =
                IntStream.range(0, EVENTS)
                        .mapToObj(id -> DebeziumEvents.update(id, withSchema))
                        .toList();
        // Flink's format is told every column's type, so the decoder is told what events omit.
        DebeziumJsonBuilder builder =
                DebeziumJson.builder().setOptions(Map.of("decimal.handling.mode", "string"));
        for (Orders.Field field : Orders.FIELDS) {
            if (!withSchema || field.jdbcType() == Types.DECIMAL) {
                String type = field.jdbcType() == Types.TIMESTAMP ? "DATETIME(6)" : field.db2Type();
                builder.setColumnType(".*", field.name(), type);
            }
        }
        decoder = builder.buildForBytes();
        decoder.open(new NoCatalog());
        DataType type = Orders.rowOf(DecodingBenchmark::typeForFlink);
        format =
                new DebeziumJsonDeserializationSchema(
                        type,
                        new ArrayList<>(),
                        InternalTypeInfo.of(type.getLogicalType()),
                        withSchema,
                        false,
                        TimestampFormat.SQL);
        format.open(null);
        checkBothReadTheRow();
    }

    /** Flink's format cannot turn Debezium's epoch numbers into times, so it reads numbers. */
    private static DataType typeForFlink(Orders.Field field) {
        return switch (field.jdbcType()) {
            case Types.DATE -> DataTypes.INT();
            case Types.TIMESTAMP -> DataTypes.BIGINT();
            default -> field.flinkType();
        };
    }

    private void checkBothReadTheRow() throws Exception {
        Change ours = (Change) db2Sink().get(decoded.size() - 1);
        next = 0;
        RowData theirs = flinkFormat().get(1);
        @Nullable Object[] expected = Orders.values(0, 1);
        RowData expectedRow = Orders.toRowData(RowKind.UPDATE_AFTER, expected);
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
