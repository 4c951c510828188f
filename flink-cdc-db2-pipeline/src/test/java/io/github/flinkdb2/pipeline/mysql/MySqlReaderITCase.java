// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.flinkdb2.options.SchemaChangeBehavior;
import io.github.flinkdb2.pipeline.config.PipelineFile;
import io.github.flinkdb2.pipeline.testing.Running;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlBinlogSplit;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplit;
import org.apache.flink.cdc.connectors.mysql.table.StartupMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.groups.SourceReaderMetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Drives the reader by hand, to take a checkpoint where a job would only by chance. */
class MySqlReaderITCase extends MySqlTestBase {
    private final List<String> seen = new ArrayList<>();
    private final Map<Object, Counter> counters = new HashMap<>();

    private static <T> T stub(Class<T> type, java.lang.reflect.InvocationHandler handler) {
        return type.cast(
                Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private SourceReaderMetricGroup metrics() {
        SourceReaderMetricGroup unregistered =
                UnregisteredMetricsGroup.createSourceReaderMetricGroup();
        return stub(
                SourceReaderMetricGroup.class,
                (proxy, method, arguments) -> {
                    if (arguments != null
                            && arguments.length == 2
                            && arguments[1] instanceof Counter counter) {
                        counters.put(arguments[0], counter);
                    }
                    return method.invoke(unregistered, arguments);
                });
    }

    private MySqlSettings settings() throws IOException {
        Path file =
                pipeline("  scan.startup.mode: latest-offset\n  debezium.max.batch.size: 1\n", "");
        return new MySqlSettings(
                PipelineFile.read(file, Map.of()).section("source"),
                List.of(),
                SchemaChangeBehavior.LENIENT);
    }

    private List<MySqlSplit> fromNow() throws IOException, SQLException {
        MySqlBinlogSplit latest =
                new MySqlBinlogSplit(
                        "binlog-split",
                        BinlogOffset.ofLatest(),
                        BinlogOffset.ofNonStopping(),
                        List.of(),
                        Map.of(),
                        0);
        try (MySqlSession session = new MySqlSession(settings())) {
            return List.of(BinlogBaseline.take(session).applyTo(latest, StartupMode.LATEST_OFFSET));
        }
    }

    /** Reads from the splits until an event is the last one, and gives the state at that moment. */
    @SuppressWarnings("unchecked")
    private List<MySqlSplit> readUntil(List<MySqlSplit> splits, String last) throws Exception {
        SourceReaderContext context =
                stub(
                        SourceReaderContext.class,
                        (proxy, method, arguments) ->
                                switch (method.getName()) {
                                    case "metricGroup" -> metrics();
                                    case "getConfiguration" -> new Configuration();
                                    case "getIndexOfSubtask" -> 0;
                                    default -> null;
                                });
        ReaderOutput<MySqlEvent> output =
                stub(
                        ReaderOutput.class,
                        (proxy, method, arguments) -> {
                            if (method.getName().equals("collect")
                                    && !arguments[0]
                                            .toString()
                                            .endsWith("before null after null")) {
                                seen.add(arguments[0].toString().replace("app.t ", ""));
                            }
                            return method.getName().equals("createOutputForSplit") ? proxy : null;
                        });
        try (MySqlReader reader = new MySqlReader(settings(), context)) {
            reader.addSplits(splits);
            reader.start();
            await().atMost(Running.PATIENCE)
                    .pollInSameThread()
                    .pollInterval(Duration.ofMillis(2))
                    .untilAsserted(
                            () -> {
                                reader.pollNext(output);
                                assertThat(seen).last().isEqualTo(last);
                            });
            return reader.snapshotState(1);
        }
    }

    @Test
    void countsWhatItDoesNotFollow() throws Exception {
        sql(
                "CREATE TABLE t (id INT PRIMARY KEY); CREATE TABLE a LIKE t; CREATE TABLE b LIKE t;"
                        + " CREATE TABLE keyless (n INT)");
        List<MySqlSplit> start = fromNow();
        sql(
                "RENAME TABLE a TO c; DROP TABLE b, c; INSERT INTO keyless VALUES (1), (2), (3);"
                        + " INSERT INTO t VALUES (1)");

        readUntil(start, "before null after [1]");

        assertThat(
                        Stream.of(
                                        "numRenamedTables",
                                        "numDroppedTables",
                                        "numKeylessChangesSkipped")
                                .map(name -> counters.get(name).getCount()))
                .containsExactly(1L, 2L, 3L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCheckpointInTheMiddleOfAKeyChangeLosesNeitherHalf(boolean gtids) throws Exception {
        mysql.useGtids(gtids);
        sql("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2)");
        List<MySqlSplit> start = fromNow();
        sql("UPDATE t SET id = id + 10 ORDER BY id; INSERT INTO t VALUES (99)");

        List<MySqlSplit> checkpoint = readUntil(start, "before [2] after null");
        seen.clear();
        readUntil(checkpoint, "before null after [99]");

        assertThat(seen)
                .containsExactly(
                        "before [2] after null",
                        "before null after [12]",
                        "before null after [99]");
    }
}
