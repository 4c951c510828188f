// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.options.SchemaChangeBehavior;
import io.github.flinkdb2.pipeline.config.ConfigException;
import io.github.flinkdb2.pipeline.config.NamedKey;
import io.github.flinkdb2.pipeline.config.YamlSection;
import io.github.flinkdb2.pipeline.source.CheckResult;
import io.github.flinkdb2.pipeline.source.SourceContent;
import io.github.flinkdb2.pipeline.source.SyncSource;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** {@code source: type: mysql}. */
@Internal
public final class MySqlSyncSource implements SyncSource<MySqlEvent> {
    private static final String DRIVER = "com.mysql.cj.jdbc.Driver";

    private final MySqlSettings settings;

    public MySqlSyncSource(
            YamlSection source,
            List<NamedKey> namedKeys,
            SchemaChangeBehavior behavior,
            int parallelism) {
        try {
            Class.forName(DRIVER);
        } catch (ClassNotFoundException e) {
            throw new ConfigException(
                    "MySQL's driver is missing. Put mysql-connector-j.jar in the lib folder of"
                            + " Flink, on every machine.",
                    e);
        }
        settings = new MySqlSettings(source, namedKeys, behavior);
        settings.checkServerIds(parallelism);
    }

    @Override
    public SingleOutputStreamOperator<MySqlEvent> addTo(StreamExecutionEnvironment env) {
        return env.fromSource(
                new MySqlEventSource(settings),
                WatermarkStrategy.noWatermarks(),
                "MySQL",
                MySqlEventSerializer.TYPE);
    }

    @Override
    public ChangeDecoder<MySqlEvent> decoder() {
        return new MySqlEvent.Decoder();
    }

    @Override
    public List<CheckResult> check() {
        return MySqlChecks.run(settings);
    }

    @Override
    public Optional<SourceContent> openContent() throws SQLException {
        return Optional.of(new MySqlContent(settings));
    }
}
