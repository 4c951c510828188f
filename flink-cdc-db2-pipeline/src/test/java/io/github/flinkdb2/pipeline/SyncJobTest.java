// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.SchemaChangeBehavior;
import io.github.flinkdb2.pipeline.config.ConfigException;
import io.github.flinkdb2.pipeline.testing.Shop;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How a pipeline file is read. */
class SyncJobTest {
    private static final String JSON = "source:\n  type: debezium-json\n  path: events\n";
    private static final String MYSQL =
            "source:\n"
                    + "  type: mysql\n"
                    + "  hostname: localhost\n"
                    + "  username: u\n"
                    + "  password: p\n"
                    + "  tables: shop.\\.*\n";
    private static final String SINK =
            "sink:\n  type: db2\n  url: jdbc:db2://localhost:50000/SAMPLE\n  username: me\n";
    private static final String VALID = JSON + SINK + "  password: x\n";

    @TempDir Path folder;

    private SyncJob<?> read(String yaml) throws IOException {
        return SyncJob.read(
                Files.writeString(folder.resolve("job.yaml"), yaml),
                Map.of("SECRET", "a$1\\b: #c"),
                new Configuration());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "007",
                "yes",
                "1e3",
                "null",
                "~",
                "0x1F",
                "1.10",
                "2024-01-01",
                "pa$$word",
                "${x}",
                "Grüße"
            })
    void aValueStaysAsTyped(String password) throws IOException {
        assertThat(
                        read(JSON + SINK + "  password: " + password)
                                .sinkConfig()
                                .get(Db2SinkOptions.PASSWORD))
                .isEqualTo(password);
    }

    @Test
    void aVariableIsNotReadAsYaml() throws IOException {
        assertThat(
                        read(JSON + SINK + "  password: <${env:SECRET}>")
                                .sinkConfig()
                                .get(Db2SinkOptions.PASSWORD))
                .isEqualTo("<a$1\\b: #c>");
    }

    @Test
    void readsAFileFromWindowsWithNestedKeys() throws IOException {
        String yaml =
                "\uFEFF---\n"
                        + VALID
                        + "  properties:\n"
                        + "    sslConnection: true\n"
                        + "route:\n"
                        + "pipeline:\n"
                        + "  parallelism: 3\n"
                        + "  schema.change.behavior: IGNORE\n"
                        + "  local-time-zone: Asia/Tokyo\n";

        SyncJob<?> job = read(yaml.replace("\n", "\r\n"));

        assertThat(job.sinkConfig().get(Db2SinkOptions.PROPERTIES))
                .containsEntry("sslConnection", "true");
        assertThat(job.sinkConfig().get(Db2SinkOptions.SCHEMA_CHANGE_BEHAVIOR))
                .isEqualTo(SchemaChangeBehavior.IGNORE);
        assertThat(job.sinkConfig().timeZone()).isEqualTo(ZoneId.of("Asia/Tokyo"));
        assertThat(job.flinkOptions().get(CoreOptions.DEFAULT_PARALLELISM)).isEqualTo(3);
    }

    @Test
    void anEmbeddedDatabaseIsBesideTheFile() throws IOException {
        assertThat(
                        read(JSON + "sink:\n  type: db2\n  url: jdbc:db2-embedded:out/db")
                                .sinkConfig()
                                .get(Db2SinkOptions.URL))
                .isEqualTo("jdbc:db2-embedded:" + folder.resolve("out/db"));
    }

    @Test
    void theMySqlExampleIsValid() {
        SyncJob<?> job =
                SyncJob.read(
                        Shop.ROOT.resolve("examples/mysql/shop.yaml"),
                        Map.of("MYSQL_PASSWORD", "a", "DB2_PASSWORD", "b"),
                        new Configuration());

        assertThat(job.sinkConfig().isExactlyOnce()).isTrue();
    }

    @Test
    void oneServerIdServesAnyParallelism() throws IOException {
        SyncJob<?> job =
                read(
                        MYSQL
                                + "  server-id: 5400\n"
                                + SINK
                                + "  password: x\npipeline:\n  parallelism: 3");

        assertThat(job.flinkOptions().get(CoreOptions.DEFAULT_PARALLELISM)).isEqualTo(3);
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                Arguments.of("", 1, "empty"),
                Arguments.of(JSON, 1, "needs 'sink'"),
                Arguments.of(VALID + "routes:\n  - a: b", 9, "'route'"),
                Arguments.of(VALID + "  sink.delivery-garantee: x", 9, "sink.delivery-guarantee"),
                Arguments.of(VALID + "  sink.max-retries: many", 9, "whole number"),
                Arguments.of(
                        VALID + "  sink.delivery-guarantee: exactly-once",
                        5,
                        "sink.transactional-id-prefix"),
                Arguments.of(VALID + "  username: you", 9, "line 7"),
                Arguments.of(JSON + "  pth: x\n" + SINK, 4, "'path'"),
                Arguments.of(JSON + "  decimal.handling.mode: exact\n" + SINK, 4, "exact"),
                Arguments.of(
                        JSON.replace("debezium-json", "pulsar") + SINK,
                        2,
                        "debezium-json, kafka, mysql"),
                Arguments.of(JSON + SINK + "  password: ${env:UNSET}", 8, "UNSET is not set"),
                Arguments.of(JSON + SINK + "  password: #hunter2", 8, "single quotes"),
                Arguments.of(JSON + SINK + "  password: !hunter2", 8, "single quotes"),
                Arguments.of(JSON + SINK + "  password: *hunter2", 8, "single quotes"),
                Arguments.of(JSON + SINK + "  password: @hunter2", 8, "single quotes"),
                Arguments.of(JSON + SINK + "\tpassword: hunter2", 8, "Indent with spaces"),
                Arguments.of(VALID + "route:\n  source-table: a", 10, "is a list"),
                Arguments.of(
                        VALID + "route:\n  - source-table: shop.(a\n    sink-table: B",
                        10,
                        "not a pattern"),
                Arguments.of(
                        VALID + "route:\n  - source-table: shop.a\n    sink-table: ${tabel_name}",
                        11,
                        "${table_name}"),
                Arguments.of(
                        VALID + "transform:\n  - source-table: a\n    filter: id > 1",
                        11,
                        "copies all rows"),
                Arguments.of(VALID + "pipeline:\n  parallelism: 0", 10, "from 1"),
                Arguments.of(
                        VALID + "pipeline:\n  schema.change.behavior: evolve", 10, "type mysql"),
                Arguments.of(
                        MYSQL + SINK + "pipeline:\n  schema.change.behavior: try_evolve",
                        12,
                        "lenient"),
                Arguments.of(VALID + "pipeline: " + "[".repeat(100_000), 9, "levels deep"),
                Arguments.of(MYSQL + "  server-id: 9-1\n" + SINK, 7, "range"),
                Arguments.of(MYSQL + "  server-time-zone: China\n" + SINK, 7, "China"),
                Arguments.of(
                        MYSQL + "  scan.startup.mode: timestamp\n" + SINK,
                        2,
                        "scan.startup.timestamp-millis"),
                Arguments.of(MYSQL + "  scan.startup.timestamp-millis: 1\n" + SINK, 7, "no effect"),
                Arguments.of(
                        MYSQL + "  debezium.column.mask.with.3.chars: a\n" + SINK,
                        7,
                        "not supported"),
                Arguments.of(MYSQL + "  table.exclude: a\n" + SINK, 7, "'tables.exclude'"));
    }

    @ParameterizedTest(name = "{2}")
    @MethodSource("mistakes")
    void aMistakeIsToldWithItsLine(String yaml, int line, String hint) {
        assertThatThrownBy(() -> read(yaml))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("job.yaml:" + line + ": ", hint)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aFileThatIsTooLargeOrNotUtf8IsRefused() throws IOException {
        assertThatThrownBy(() -> read(VALID + "#".repeat(1 << 20))).hasMessageContaining("1 MiB");
        Path latin1 =
                Files.writeString(
                        folder.resolve("latin1.yaml"),
                        JSON + SINK + "  password: Grüße",
                        StandardCharsets.ISO_8859_1);
        assertThatThrownBy(() -> SyncJob.read(latin1, Map.of(), new Configuration()))
                .hasMessageContaining("UTF-8");
    }
}
