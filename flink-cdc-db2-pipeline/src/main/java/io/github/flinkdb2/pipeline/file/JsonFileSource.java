// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.file;

import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.decode.debezium.DebeziumRecord;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.pipeline.config.Transform;
import io.github.flinkdb2.pipeline.config.YamlSection;
import io.github.flinkdb2.pipeline.events.EventSettings;
import io.github.flinkdb2.pipeline.events.EventSource;
import io.github.flinkdb2.pipeline.source.CheckResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.enumerate.NonSplittingRecursiveEnumerator;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * {@code source: type: debezium-json}: a file, or the files under a folder, read by one subtask.
 */
@Internal
public final class JsonFileSource implements EventSource {
    private final Path path;
    private final EventSettings events;

    public JsonFileSource(YamlSection source, List<Transform> transforms) {
        events = new EventSettings(source, List.of("path"), transforms);
        path = source.require("path", source::resolve);
    }

    private org.apache.flink.core.fs.Path flinkPath() {
        return org.apache.flink.core.fs.Path.fromLocalFile(path.toFile());
    }

    @Override
    public SingleOutputStreamOperator<DebeziumRecord> addTo(
            StreamExecutionEnvironment env, SinkConfig sink) {
        FileSource<DebeziumRecord> files =
                FileSource.forBulkFileFormat(new EventFileFormat(events), flinkPath())
                        .setSplitAssigner(NameOrderAssigner::new)
                        .build();
        return env.fromSource(files, WatermarkStrategy.noWatermarks(), "Debezium JSON")
                .setParallelism(1);
    }

    @Override
    public ChangeDecoder<DebeziumRecord> decoder() {
        return events.decoder;
    }

    @Override
    public List<CheckResult> check() {
        List<CheckResult> results = new ArrayList<>(events.check());
        results.add(
                Files.isReadable(path)
                        ? CheckResult.ok(path + " can be read")
                        : CheckResult.failed(
                                "There is no readable file or folder " + path,
                                "Correct path, which is relative to the pipeline file."));
        return results;
    }

    @Override
    public boolean owns(String origin) {
        return origin.startsWith(flinkPath().getPath() + ":")
                || origin.startsWith(flinkPath().getPath() + "/");
    }

    @Override
    public DebeziumRecord recordOf(String origin, String letter) {
        return events.recordOf(origin, letter);
    }

    @Override
    public void scan(Set<String> origins, Consumer<DebeziumRecord> eachEvent) throws IOException {
        org.apache.flink.core.fs.Path[] roots = {flinkPath()};
        NameOrderAssigner files =
                new NameOrderAssigner(
                        Files.exists(path)
                                ? new NonSplittingRecursiveEnumerator().enumerateSplits(roots, 1)
                                : List.of());
        for (FileSourceSplit split : files.remainingSplits()) {
            try (EventFile file = new EventFileFormat(events).open(split.path())) {
                for (DebeziumRecord record; (record = file.next()) != null; ) {
                    eachEvent.accept(record);
                }
            }
        }
    }

    @Override
    public boolean areOrdered(String origin, String otherOrigin) {
        return true;
    }
}
