// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline;

import io.github.flinkdb2.Db2SinkBuilder;
import io.github.flinkdb2.internal.admin.SinkInspector;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.options.BadRowPolicy;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.pipeline.config.ConfigException;
import io.github.flinkdb2.pipeline.config.PipelineFile;
import io.github.flinkdb2.pipeline.config.TablePattern;
import io.github.flinkdb2.pipeline.config.Transform;
import io.github.flinkdb2.pipeline.config.ValueParsers;
import io.github.flinkdb2.pipeline.config.YamlSection;
import io.github.flinkdb2.pipeline.file.JsonFileSource;
import io.github.flinkdb2.pipeline.kafka.KafkaSyncSource;
import io.github.flinkdb2.pipeline.mysql.MySqlSyncSource;
import io.github.flinkdb2.pipeline.replay.ReplaySource;
import io.github.flinkdb2.pipeline.source.SyncSource;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A pipeline file, checked and ready to be added to a Flink environment. */
@Internal
public final class SyncJob<T> {
    private static final int MAX_PARALLELISM = 1 << 15;

    /** The sources, by their {@code type} in a pipeline file. */
    private static final Map<String, SyncSource.Factory> SOURCES =
            Map.of(
                    "debezium-json",
                    (file, transforms, options) ->
                            new JsonFileSource(file.section("source"), transforms),
                    "kafka",
                    (file, transforms, options) ->
                            new KafkaSyncSource(
                                    file.section("source"),
                                    transforms,
                                    options.get(PipelineOptions.NAME)),
                    "mysql",
                    (file, transforms, options) ->
                            new MySqlSyncSource(
                                    file,
                                    transforms,
                                    SinkSettings.evolves(file),
                                    options.get(CoreOptions.DEFAULT_PARALLELISM)));

    private final PipelineFile file;
    private final List<Transform> transforms;
    private final SyncSource<T> source;
    private final Db2SinkBuilder<T> sink;
    private final Configuration flinkOptions;

    private SyncJob(
            SyncSource<T> source,
            PipelineFile file,
            List<Transform> transforms,
            Configuration flinkOptions,
            Collection<String> ignoredSinkKeys) {
        this.file = file;
        this.transforms = transforms;
        this.source = source;
        this.sink = SinkSettings.read(file, transforms, source.decoder(), ignoredSinkKeys);
        this.flinkOptions = flinkOptions;
    }

    /**
     * Reads a file, and connects to nothing.
     *
     * @param given Flink's options from elsewhere, which win over the file and the defaults
     * @throws io.github.flinkdb2.pipeline.config.ConfigException with the line of a mistake
     */
    public static SyncJob<?> read(Path path, Map<String, String> environment, Configuration given) {
        PipelineFile file = PipelineFile.read(path, environment);
        Configuration options = flinkOptions(file.section("pipeline"), given);
        List<Transform> transforms =
                file.list("transform").stream().map(Transform::of).collect(Collectors.toList());
        String[] types = SOURCES.keySet().stream().sorted().toArray(String[]::new);
        SyncSource.Factory factory =
                file.section("source")
                        .require("type", ValueParsers.oneOf(types).andThen(SOURCES::get));
        SyncSource<?> source = factory.create(file, transforms, options);
        if (!(source instanceof MySqlSyncSource) && SinkSettings.evolves(file)) {
            throw file.section("pipeline")
                    .error(
                            "schema.change.behavior",
                            "evolve needs a source of the type mysql, as events do not tell a"
                                    + " renamed column from a dropped one. Use lenient.");
        }
        return new SyncJob<>(source, file, transforms, options, List.of());
    }

    /** The job that repairs some of this one's tables while it is stopped, and then ends. */
    public SyncJob<?> repairing(TablePattern tables) {
        Configuration options = flinkOptions();
        options.set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofSeconds(1));
        options.set(RestartStrategyOptions.RESTART_STRATEGY, "none");
        return new SyncJob<>(
                mysql("repair").repairing(tables),
                file,
                transforms,
                options,
                SinkSettings.NOT_FOR_REPAIRS);
    }

    /**
     * The job that sends dead letters again, and removes each by the statement. A bad one gets a
     * new letter.
     */
    public SyncJob<?> replaying(ReplaySource events, String removal) {
        Configuration options = flinkOptions();
        options.set(CoreOptions.DEFAULT_PARALLELISM, 1);
        options.set(RestartStrategyOptions.RESTART_STRATEGY, "none");
        SyncJob<Long> job =
                new SyncJob<>(events, file, transforms, options, SinkSettings.NOT_FOR_REPAIRS);
        job.sink
                .set(Db2SinkOptions.BAD_ROWS, BadRowPolicy.DEAD_LETTER)
                .set(Db2SinkOptions.FLUSH_INTERVAL, Duration.ZERO)
                .addStatementBesideDecoder(removal, events.removals());
        return job;
    }

    /** The source, for a command that works only with MySQL. */
    public MySqlSyncSource mysql(String command) {
        if (!(source instanceof MySqlSyncSource)) {
            throw new ConfigException(command + " needs a source of the type mysql.");
        }
        return (MySqlSyncSource) source;
    }

    private static Configuration flinkOptions(YamlSection pipeline, Configuration given) {
        pipeline.allowOnly(
                List.of(
                        "name",
                        "parallelism",
                        "schema.change.behavior",
                        "local-time-zone",
                        MySqlSyncSource.STATUS_TABLE));
        Configuration options = new Configuration();
        options.set(PipelineOptions.NAME, pipeline.get("name").orElse("db2-sync"));
        options.set(PipelineOptions.GENERIC_TYPES, false);
        options.set(PipelineOptions.OBJECT_REUSE, true);
        options.set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofSeconds(10));
        // Restarts are limited, so that an unreachable server fails the job after some minutes.
        options.set(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay");
        options.set(RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_ATTEMPTS, 12);
        options.set(
                RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_RESET_BACKOFF_THRESHOLD,
                Duration.ofMinutes(10));
        pipeline.get("parallelism", ValueParsers.integer(1, MAX_PARALLELISM))
                .ifPresent(count -> options.set(CoreOptions.DEFAULT_PARALLELISM, count));
        options.addAll(given);
        return options;
    }

    public Configuration flinkOptions() {
        return new Configuration(flinkOptions);
    }

    public SyncSource<T> source() {
        return source;
    }

    public SinkConfig sinkConfig() {
        return sink.buildConfig();
    }

    /** Logs in to Db2, without the retries of a running job. */
    public SinkInspector connectToDb2() {
        return SinkInspector.connect(sinkConfig());
    }

    /** The uids are fixed, so that a checkpoint can be restored after the file has changed. */
    public void addTo(StreamExecutionEnvironment env) {
        source.addTo(env, sinkConfig())
                .uid("db2-sync-source")
                .sinkTo(sink.build())
                .name("Db2")
                .uid("db2-sync-sink");
    }
}
