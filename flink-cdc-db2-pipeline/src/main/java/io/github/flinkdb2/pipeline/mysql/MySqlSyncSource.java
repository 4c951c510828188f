// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.internal.config.NameTemplate;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.pipeline.config.ConfigException;
import io.github.flinkdb2.pipeline.config.PipelineFile;
import io.github.flinkdb2.pipeline.config.TablePattern;
import io.github.flinkdb2.pipeline.config.Transform;
import io.github.flinkdb2.pipeline.mysql.sync.MySqlEventSource;
import io.github.flinkdb2.pipeline.mysql.sync.SyncOptions;
import io.github.flinkdb2.pipeline.mysql.sync.SyncPolicy;
import io.github.flinkdb2.pipeline.mysql.table.MySqlEvent;
import io.github.flinkdb2.pipeline.mysql.table.TableSelection;
import io.github.flinkdb2.pipeline.source.CheckResult;
import io.github.flinkdb2.pipeline.source.SyncSource;
import java.sql.SQLException;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** {@code source: type: mysql}. */
@Internal
public final class MySqlSyncSource implements SyncSource<MySqlEvent> {
    public static final String STATUS_TABLE = "status-table";

    private static final String DRIVER = "com.mysql.cj.jdbc.Driver";

    private final MySqlSettings settings;
    private final boolean evolves;
    private final String statusTable;
    private final int parallelism;
    private final @Nullable TablePattern toRepair;

    public MySqlSyncSource(
            PipelineFile file, List<Transform> transforms, boolean evolves, int parallelism) {
        try {
            Class.forName(DRIVER);
        } catch (ClassNotFoundException e) {
            throw new ConfigException(
                    "MySQL's driver is missing. Put the jar of com.mysql:mysql-connector-j in the"
                            + " lib folder of db2-sync, or in that of Flink on every machine.",
                    e);
        }
        settings = new MySqlSettings(file.section("source"), transforms);
        statusTable =
                file.section("pipeline")
                        .get(STATUS_TABLE, MySqlSyncSource::checkTableName)
                        .orElse("FLINK_DB2_SYNC_STATUS");
        this.evolves = evolves;
        this.parallelism = parallelism;
        toRepair = null;
    }

    private MySqlSyncSource(MySqlSyncSource pipeline, TablePattern toRepair) {
        settings = pipeline.settings;
        evolves = pipeline.evolves;
        statusTable = pipeline.statusTable;
        parallelism = pipeline.parallelism;
        this.toRepair = toRepair;
    }

    private static String checkTableName(String name) {
        NameTemplate.parse(name, 0);
        return name;
    }

    /** A source that repairs the tables and then ends. */
    public MySqlSyncSource repairing(TablePattern tables) {
        return new MySqlSyncSource(this, tables);
    }

    @Override
    public SingleOutputStreamOperator<MySqlEvent> addTo(
            StreamExecutionEnvironment env, SinkConfig sink) {
        SyncOptions options = toRepair == null ? settings.options : settings.options.forRepair();
        SyncPolicy policy = new SyncPolicy(sink, evolves, statusTable, parallelism, toRepair);
        return env.fromSource(
                        new MySqlEventSource(options, policy),
                        WatermarkStrategy.noWatermarks(),
                        "MySQL",
                        MySqlEventSerializer.TYPE)
                .setParallelism(1);
    }

    @Override
    public ChangeDecoder<MySqlEvent> decoder() {
        return new MySqlEvent.Decoder();
    }

    @Override
    public List<CheckResult> check() {
        return MySqlChecks.run(settings);
    }

    public MySqlContent openContent() throws SQLException {
        return new MySqlContent(settings.options, evolves);
    }

    public TableSelection selection() {
        return settings.options.selection;
    }

    public boolean evolves() {
        return evolves;
    }

    public String statusTable() {
        return statusTable;
    }
}
