// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.file;

import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.decode.debezium.DebeziumJson;
import io.github.flinkdb2.decode.debezium.DebeziumJsonBuilder;
import io.github.flinkdb2.decode.debezium.DebeziumJsonOptions;
import io.github.flinkdb2.decode.debezium.DebeziumRecord;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.pipeline.config.YamlSection;
import io.github.flinkdb2.pipeline.source.CheckResult;
import io.github.flinkdb2.pipeline.source.SyncSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * {@code source: type: debezium-json}: a file, or the files under a folder, read by one subtask.
 */
@Internal
public final class JsonFileSource implements SyncSource<DebeziumRecord> {
    private static final List<String> OWN_KEYS = List.of("type", "name", "path");

    private final Path path;
    private final ChangeDecoder<DebeziumRecord> decoder;
    private final MemorySize maxEventSize;

    public JsonFileSource(YamlSection source) {
        List<String> known = new ArrayList<>(OWN_KEYS);
        Stream.of(
                        DebeziumJsonOptions.DECIMAL_HANDLING_MODE,
                        DebeziumJsonOptions.BIGINT_UNSIGNED_HANDLING_MODE,
                        DebeziumJsonOptions.BINARY_HANDLING_MODE,
                        DebeziumJsonOptions.TIME_PRECISION_MODE,
                        DebeziumJsonOptions.UNAVAILABLE_VALUE_PLACEHOLDER,
                        DebeziumJsonOptions.CLAMP_TIMES,
                        DebeziumJsonOptions.DEFAULT_TABLE,
                        DebeziumJsonOptions.MAX_EVENT_SIZE)
                .forEach(option -> known.add(option.key()));
        known.add(DebeziumJsonOptions.COLUMN_TYPES.key() + ".*");
        source.allowOnly(known);
        DebeziumJsonBuilder builder = DebeziumJson.builder();
        source.forEachExcept(OWN_KEYS, (key, value) -> builder.setOptions(Map.of(key, value)));
        decoder = builder.buildForRecords();
        maxEventSize =
                source.get(DebeziumJsonOptions.MAX_EVENT_SIZE.key(), MemorySize::parse)
                        .orElse(DebeziumJsonOptions.MAX_EVENT_SIZE.defaultValue());
        path = source.require("path", source::resolve);
    }

    @Override
    public SingleOutputStreamOperator<DebeziumRecord> addTo(
            StreamExecutionEnvironment env, SinkConfig sink) {
        FileSource<DebeziumRecord> files =
                FileSource.forBulkFileFormat(
                                new EventLineFormat(maxEventSize.getBytes()),
                                org.apache.flink.core.fs.Path.fromLocalFile(path.toFile()))
                        .setSplitAssigner(NameOrderAssigner::new)
                        .build();
        return env.fromSource(files, WatermarkStrategy.noWatermarks(), "Debezium JSON")
                .setParallelism(1);
    }

    @Override
    public ChangeDecoder<DebeziumRecord> decoder() {
        return decoder;
    }

    @Override
    public List<CheckResult> check() {
        return List.of(
                Files.isReadable(path)
                        ? CheckResult.ok(path + " can be read")
                        : CheckResult.failed(
                                "There is no readable file or folder " + path,
                                "Correct path, which is relative to the pipeline file."));
    }
}
