// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import io.github.flinkdb2.testkit.EmbeddedDriver;
import java.io.IOException;
import java.sql.Types;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.connector.jdbc.JdbcExecutionOptions;
import org.apache.flink.connector.jdbc.core.table.JdbcConnectorOptions;
import org.apache.flink.connector.jdbc.core.table.sink.JdbcOutputFormatBuilder;
import org.apache.flink.connector.jdbc.db2.database.dialect.Db2Dialect;
import org.apache.flink.connector.jdbc.internal.JdbcOutputFormat;
import org.apache.flink.connector.jdbc.internal.JdbcOutputSerializer;
import org.apache.flink.connector.jdbc.internal.options.InternalJdbcConnectionOptions;
import org.apache.flink.connector.jdbc.internal.options.JdbcDmlOptions;
import org.apache.flink.formats.json.debezium.DebeziumJsonDeserializationSchema;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;

/**
 * Flink's JDBC connector: the output format that its SQL sink builds, with its Db2 dialect.
 *
 * <p>That connector writes one table per sink. Here one operator holds a format for each table, so
 * the connector does not pay for routing rows to 200 sinks.
 */
record FlinkJdbcSetup(int batchSize) implements FlinkJobRunner.SinkSetup {
    static final int DEFAULT_BATCH_SIZE =
            JdbcConnectorOptions.SINK_BUFFER_FLUSH_MAX_ROWS.defaultValue();

    @Override
    public void attachToRows(DataStream<RowData> changes, Trial trial) {
        attach(
                changes,
                trial.database.login,
                trial.workload.tables,
                trial.workload.kind == OrderWorkload.Kind.INSERTS);
    }

    @Override
    public void attachToEvents(DataStream<byte[]> events, Trial trial) {
        attachToRows(
                events.flatMap(new EventParser(), InternalTypeInfo.of(Orders.ROW_TYPE)), trial);
    }

    void attach(DataStream<RowData> changes, DatabaseLogin login, int tables, boolean insertOnly) {
        List<JdbcOutputFormat<RowData, ?, ?>> formats = new ArrayList<>();
        for (int table = 0; table < tables; table++) {
            formats.add(format(login, table, insertOnly));
        }
        changes.flatMap(new Writer(formats)).uid("jdbc");
    }

    private JdbcOutputFormat<RowData, ?, ?> format(
            DatabaseLogin login, int table, boolean insertOnly) {
        Db2Dialect dialect = new Db2Dialect();
        String name = Orders.qualifiedName(table);

        String[] key = insertOnly ? new String[0] : new String[] {Orders.KEY};
        InternalJdbcConnectionOptions.Builder connection =
                InternalJdbcConnectionOptions.builder()
                        .setDBUrl(login.url())
                        .setUsername(login.username())
                        .setPassword(login.password())
                        .setDialect(dialect)
                        .setTableName(name);
        if (login.url().startsWith(BenchmarkDatabase.EMBEDDED_URL_PREFIX)) {
            connection.setDriverName(EmbeddedDriver.class.getName());
        }
        JdbcDmlOptions dml =
                JdbcDmlOptions.builder()
                        .withDialect(dialect)
                        .withTableName(name)
                        .withFieldNames(Orders.ROW_TYPE.getFieldNames().toArray(String[]::new))
                        .withKeyFields(key)
                        .build();
        Duration interval = JdbcConnectorOptions.SINK_BUFFER_FLUSH_INTERVAL.defaultValue();
        JdbcExecutionOptions execution =
                JdbcExecutionOptions.builder()
                        .withBatchSize(batchSize)
                        .withBatchIntervalMs(interval.toMillis())
                        .build();
        DataType[] types =
                Orders.FIELDS.stream().map(Orders.Field::flinkType).toArray(DataType[]::new);
        return new JdbcOutputFormatBuilder()
                .setJdbcOptions(connection.build())
                .setJdbcDmlOptions(dml)
                .setJdbcExecutionOptions(execution)
                .setFieldDataTypes(types)
                .build();
    }

    /** Flink's format, followed by the conversions of times that a query would have to add. */
    private static final class EventParser extends RichFlatMapFunction<byte[], RowData> {
        private static final long serialVersionUID = 1L;
        private final DebeziumJsonDeserializationSchema format = DebeziumEvents.flinkFormat(true);
        private final List<RowData> rows = new ArrayList<>();
        private final int[] times =
                IntStream.range(0, Orders.FIELDS.size())
                        .filter(i -> Orders.FIELDS.get(i).jdbcType() == Types.TIMESTAMP)
                        .toArray();

        @Override
        public void open(OpenContext context) throws Exception {
            format.open(null);
        }

        @Override
        public void flatMap(byte[] event, Collector<RowData> out) throws IOException {
            rows.clear();
            format.deserialize(event, new ListCollector<>(rows));
            GenericRowData after = (GenericRowData) rows.get(rows.size() - 1);
            for (int column : times) {
                long micros = after.getLong(column);
                after.setField(
                        column,
                        TimestampData.fromEpochMillis(micros / 1000, (int) (micros % 1000) * 1000));
            }
            out.collect(after);
        }
    }

    /** Makes the calls that the connector's own sink function makes. */
    private static final class Writer extends RichFlatMapFunction<RowData, Boolean>
            implements CheckpointedFunction {
        private static final long serialVersionUID = 1L;
        private final List<JdbcOutputFormat<RowData, ?, ?>> formats;

        Writer(List<JdbcOutputFormat<RowData, ?, ?>> formats) {
            this.formats = formats;
        }

        @Override
        public void open(OpenContext context) throws IOException {
            boolean reuse = getRuntimeContext().isObjectReuseEnabled();
            for (JdbcOutputFormat<RowData, ?, ?> format : formats) {
                format.open(JdbcOutputSerializer.of(new RowDataSerializer(Orders.ROW_TYPE), reuse));
            }
        }

        @Override
        public void flatMap(RowData row, Collector<Boolean> nothing) throws IOException {
            // Flink SQL's planner drops these in front of a sink that has a key.
            if (row.getRowKind() != RowKind.UPDATE_BEFORE) {
                formats.get(OrderWorkload.tableOf(row.getLong(0), formats.size())).writeRecord(row);
            }
        }

        @Override
        public void initializeState(FunctionInitializationContext context) {}

        @Override
        public void snapshotState(FunctionSnapshotContext context) throws IOException {
            for (JdbcOutputFormat<RowData, ?, ?> format : formats) {
                format.flush();
            }
        }

        @Override
        public void close() {
            formats.forEach(JdbcOutputFormat::close);
        }
    }
}
