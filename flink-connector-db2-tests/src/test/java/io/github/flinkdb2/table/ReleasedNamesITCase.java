// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.Db2Sink;
import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.decode.debezium.DebeziumJson;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.support.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * The builders, Flink SQL and a running sink still know the names in {@code tools/released}. Each
 * line of a list of options holds settings that are valid together.
 */
class ReleasedNamesITCase {
    @RegisterExtension final TestDatabase db = new TestDatabase();

    private static List<String> released(String... lists) throws IOException {
        List<String> lines = new ArrayList<>();
        for (String list : lists) {
            lines.addAll(Files.readAllLines(Path.of("../tools/released", list + ".txt")));
        }
        assertThat(lines).isNotEmpty();
        return lines;
    }

    private static Map<String, String> settings(String line) {
        return Stream.of(line.split(", "))
                .map(setting -> setting.split(": ", 2))
                .collect(Collectors.toMap(setting -> setting[0], setting -> setting[1]));
    }

    @Test
    void theSinkBuilderAcceptsEveryOption() throws IOException {
        assertThat(released("sink-options"))
                .allSatisfy(
                        line -> assertThatCode(() -> buildSink(line)).doesNotThrowAnyException());
        assertThatThrownBy(() -> buildSink("sink.unknown: 1")).hasMessageContaining("sink.unknown");
    }

    private void buildSink(String line) {
        Db2Sink.<String>builder()
                .setUrl(db.url())
                .setOptions(settings(line))
                .setDecoder(DebeziumJson.ofString())
                .build();
    }

    @Test
    void theDebeziumJsonBuilderAcceptsEveryOption() throws IOException {
        assertThat(released("debezium-json-options"))
                .allSatisfy(
                        line ->
                                assertThatCode(() -> buildDecoder(line))
                                        .doesNotThrowAnyException());
        assertThatThrownBy(() -> buildDecoder("unknown.mode: 1"))
                .hasMessageContaining("unknown.mode");
    }

    private static void buildDecoder(String line) {
        DebeziumJson.builder().setOptions(settings(line)).buildForString();
    }

    @Test
    void flinkSqlAcceptsEveryOption() throws IOException {
        SqlSession sql = new SqlSession(db);

        assertThat(released("sink-options", "flink-sql-options"))
                .allSatisfy(
                        line -> assertThatCode(() -> plan(sql, line)).doesNotThrowAnyException());
        assertThatThrownBy(() -> plan(sql, "sink.unknown: 1"))
                .hasStackTraceContaining("Unknown option 'sink.unknown'");
    }

    private static void plan(SqlSession sql, String line) {
        String[] options =
                settings(line).entrySet().stream()
                        .map(option -> "'%s' = '%s'".formatted(option.getKey(), option.getValue()))
                        .toArray(String[]::new);
        sql.tables.executeSql("DROP TABLE IF EXISTS orders");
        sql.declare("orders", "id INT, PRIMARY KEY (id) NOT ENFORCED", options);
        sql.tables.explainSql("INSERT INTO orders VALUES (1)");
    }

    @Test
    void aJobRegistersEveryMetric() throws IOException {
        TableSchema orders =
                TableSchema.builder(TableId.of("shop", "orders"))
                        .column("id", ColumnType.INTEGER)
                        .primaryKey("id")
                        .build();
        try (SinkJob job = new SinkJob(db).exactlyOnce()) {
            job.run(Change.of(orders, RowKind.INSERT, 1));

            // The name follows the subtask's index. Flink may replace the dots in a table's name.
            assertThat(job.metricNames())
                    .map(name -> name.replaceFirst(".*\\.0\\.", "").replace("SHOP_", "SHOP."))
                    .containsAll(released("sink-metrics", "debezium-json-metrics"));
        }
    }
}
