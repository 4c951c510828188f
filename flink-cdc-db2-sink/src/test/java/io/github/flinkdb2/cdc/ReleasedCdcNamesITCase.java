// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The sink that Flink CDC finds as {@code type: db2} still knows the names in {@code
 * tools/released}.
 */
class ReleasedCdcNamesITCase extends PipelineTestBase {

    private static List<String> released(String... lists) throws IOException {
        List<String> lines = new ArrayList<>();
        for (String list : lists) {
            lines.addAll(Files.readAllLines(Path.of("../tools/released", list + ".txt")));
        }
        return lines;
    }

    /** Flink CDC does not tell a sink the source table, so this sink refuses that column. */
    static Stream<String> options() throws IOException {
        return released("sink-options", "flink-cdc-options").stream()
                .filter(line -> !line.startsWith("sink.metadata.source-table-column:"));
    }

    @ParameterizedTest
    @MethodSource("options")
    void acceptsTheOption(String line) {
        pipeline.lenient();
        for (String setting : line.split(", ")) {
            String[] keyAndValue = setting.split(": ", 2);
            pipeline.sink.put(keyAndValue[0], keyAndValue[1]);
        }

        assertThatCode(this::compose).doesNotThrowAnyException();
    }

    @Test
    void aJobRegistersEveryMetric() throws Exception {
        flink.set(RestOptions.BIND_ADDRESS, "127.0.0.1")
                .set(JobManagerOptions.BIND_HOST, "127.0.0.1")
                .set(TaskManagerOptions.BIND_HOST, "127.0.0.1")
                .setString("metrics.reporter.names.factory.class", MetricNames.class.getName());
        pipeline.parallelism = 1;
        table("shop.orders", SourceTable.keyed()).grow();
        binlog.end();

        // A reporter belongs to a cluster, so this job runs on a cluster of its own.
        StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironment(flink);
        pipeline.compose(env, binlog);
        env.execute();

        // Flink may replace the dots in a table's name.
        assertThat(MetricNames.REGISTERED)
                .map(name -> name.replace("SHOP_", "SHOP."))
                .containsAll(released("sink-metrics", "flink-cdc-metrics"));
    }
}
