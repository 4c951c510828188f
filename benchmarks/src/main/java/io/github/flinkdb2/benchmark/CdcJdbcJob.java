// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import java.util.Properties;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.connectors.mysql.table.StartupOptions;
import org.apache.flink.cdc.debezium.table.RowDataDebeziumDeserializeSchema;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;

/** What a user would write without db2-sync: Flink CDC's source into Flink's JDBC connector. */
final class CdcJdbcJob {
    /** The same as db2-sync's default. */
    private static final long CHECKPOINT_MILLIS = 10_000;

    private static final int CHUNK_ROWS = 50_000;

    private CdcJdbcJob() {}

    /** Takes MySQL's port and the batch size, and to skip the copy a binlog file and an offset. */
    public static void main(String[] arguments) throws Exception {
        // At its default of 500 ms, Debezium's queue makes the source sleep during each chunk.
        Properties debezium = new Properties();
        debezium.setProperty("poll.interval.ms", "5");
        MySqlSource<RowData> source =
                MySqlSource.<RowData>builder()
                        .hostname(ServerProcess.LOOPBACK)
                        .port(Integer.parseInt(arguments[0]))
                        .username(SourceDatabase.USER)
                        .password(SourceDatabase.PASSWORD)
                        .serverTimeZone("UTC")
                        .splitSize(CHUNK_ROWS)
                        .debeziumProperties(debezium)
                        .databaseList(Orders.SCHEMA)
                        .tableList(Orders.qualifiedName(0))
                        .startupOptions(
                                arguments.length == 2
                                        ? StartupOptions.initial()
                                        : StartupOptions.specificOffset(
                                                arguments[2], Long.parseLong(arguments[3])))
                        .deserializer(
                                RowDataDebeziumDeserializeSchema.newBuilder()
                                        .setPhysicalRowType(Orders.ROW_TYPE)
                                        .setResultTypeInfo(InternalTypeInfo.of(Orders.ROW_TYPE))
                                        .build())
                        .build();
        StreamExecutionEnvironment env =
                StreamExecutionEnvironment.createLocalEnvironment(
                        1,
                        FlinkJobRunner.onLoopback()
                                .set(RestartStrategyOptions.RESTART_STRATEGY, "none"));
        env.enableCheckpointing(CHECKPOINT_MILLIS);
        DatabaseLogin login =
                new DatabaseLogin(
                        System.getenv(SyncProcess.URL_VARIABLE),
                        System.getenv(SyncProcess.USER_VARIABLE),
                        System.getenv(BenchmarkOptions.PASSWORD_VARIABLE));
        new FlinkJdbcSetup(Integer.parseInt(arguments[1]))
                .attach(
                        env.fromSource(source, WatermarkStrategy.noWatermarks(), "MySQL"),
                        login,
                        1,
                        false);
        env.execute();
    }
}
