// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.github.flinkdb2.testkit.EmbeddedDb2;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BenchmarkTest {
    private static final int ROWS = 300;

    @Test
    void tinyRunReportsEveryContenderAndRatio(@TempDir Path folder) throws Exception {
        Path page =
                Files.writeString(
                        folder.resolve("page.md"),
                        "Above\n<!-- results: begin -->\nStale\n<!-- results: end -->\nBelow\n");

        int exitCode =
                Main.run(
                        "--sections=throughput,scale",
                        "--databases=delayed",
                        "--workloads=skewed",
                        "--contenders=sink,sink_xa,sink_staged,sink_dead_letter,jdbc,jdbc_tuned,loop",
                        "--rows=" + ROWS,
                        "--repetitions=1",
                        "--batch-sizes=200",
                        "--seconds=0",
                        "--tables=7",
                        "--output=" + folder.resolve("out"),
                        "--update=" + page);

        assertThat(exitCode).isZero();
        assertThat(Files.readString(page))
                .startsWith("Above")
                .endsWith("Below\n")
                .doesNotContain("Stale")
                .contains(
                        Arrays.stream(Contender.Id.values())
                                .map(id -> "| Skewed changes | " + id.title)
                                .toList())
                .containsPattern("Ten times the rows take \\d+\\.\\d\\d times")
                .containsPattern("XA \\| 7 \\| [\\d.]+ \\| [1-9] \\| ([7-9]|\\d\\d) \\|");
        assertRatiosFollowFromSpeeds(Files.readString(page), speedsIn(folder.resolve("out")));
        assertThat(
                        DocumentBuilderFactory.newInstance()
                                .newDocumentBuilder()
                                .parse(folder.resolve(ThroughputChart.FILE_NAME).toFile())
                                .getElementsByTagName("path")
                                .getLength())
                .isEqualTo(Contender.Id.values().length);
    }

    /** Each run fails if it leaves a wrong row. */
    @Test
    void theOtherInputsReachTheTables(@TempDir Path folder) throws Exception {
        assertThat(
                        Main.run(
                                "--sections=throughput",
                                "--databases=stand_in",
                                "--workloads=load,parallel,json,documents",
                                "--contenders=sink,jdbc_tuned",
                                "--rows=" + ROWS,
                                "--repetitions=1",
                                "--batch-sizes=200",
                                "--seconds=0",
                                "--output=" + folder))
                .isZero();

        assertThat(speedsIn(folder))
                .hasSize(8)
                .containsKeys("stand_in,load,sink", "stand_in,json,jdbc_tuned");
    }

    private static Map<String, Double> speedsIn(Path folder) throws IOException {
        List<String> lines = Files.readAllLines(folder.resolve("results.csv"));
        assertThat(lines.get(0)).isEqualTo("database,workload,contender,median");
        return lines.stream()
                .skip(1)
                .collect(
                        Collectors.toMap(
                                line -> line.substring(0, line.lastIndexOf(',')),
                                line -> Double.valueOf(line.substring(line.lastIndexOf(',') + 1))));
    }

    private static void assertRatiosFollowFromSpeeds(String page, Map<String, Double> speeds) {
        String row =
                page.lines()
                        .dropWhile(line -> !line.startsWith("| Ratio"))
                        .skip(2)
                        .findFirst()
                        .orElseThrow();
        double[] ratios =
                Arrays.stream(row.split(" ?\\| ?"))
                        .skip(2)
                        .mapToDouble(Double::parseDouble)
                        .toArray();
        double[] expected =
                Stream.of(
                                "sink/jdbc_tuned",
                                "sink/jdbc",
                                "sink/loop",
                                "sink_xa/sink",
                                "sink_staged/sink",
                                "sink_dead_letter/sink")
                        .map(pair -> pair.split("/"))
                        .mapToDouble(
                                pair ->
                                        speeds.get("delayed,skewed," + pair[0])
                                                / speeds.get("delayed,skewed," + pair[1]))
                        .toArray();
        assertThat(ratios).hasSameSizeAs(expected);
        for (int i = 0; i < expected.length; i++) {
            // Both the speeds and the ratios are printed rounded.
            assertThat(ratios[i]).isCloseTo(expected[i], within(0.01 + expected[i] / 50));
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "DELETE FROM %s WHERE ID = (SELECT MAX(ID) FROM %1$s) | Faulty lost the row",
                "UPDATE %s SET PRICE = PRICE + 0.01 WHERE ID = (SELECT MAX(ID) FROM %1$s) | Faulty"
                        + " left PRICE of the row",
                "INSERT INTO %s (ID) VALUES (%d) | where it must not be"
            })
    void wrongFinalRowFailsTheRun(String damage, String message) throws Exception {
        OrderWorkload workload = OrderWorkload.of(OrderWorkload.Kind.SKEWED, ROWS);
        RunLength length = RunLength.ofChanges(ROWS);
        try (EmbeddedDb2 db = EmbeddedDb2.inMemory()) {
            BenchmarkOptions settings = new BenchmarkOptions();
            settings.url = db.url();
            try (Trial trial =
                    new Trial(
                            BenchmarkDatabase.open(BenchmarkDatabase.Id.URL, settings), workload)) {
                assertThat(trial.measure("Loop", new PlainLoop(), length).changes())
                        .isEqualTo(ROWS);
                Contender faulty =
                        (given, time) -> {
                            Measurement run = new PlainLoop().run(given, time);
                            int deleted =
                                    IntStream.range(0, ROWS)
                                            .filter(
                                                    key ->
                                                            given.expected.revisionOf(key)
                                                                    == OrderWorkload.ABSENT)
                                            .findFirst()
                                            .orElseThrow();
                            db.execute(
                                    String.format(
                                            Locale.ROOT, damage, Orders.qualifiedName(0), deleted));
                            return run;
                        };
                assertThatThrownBy(() -> trial.measure("Faulty", faulty, length))
                        .hasMessageContaining(message);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void bothDecodersGiveTheRowBeforeAndAfter(boolean withSchema) throws Exception {
        DecodingBenchmark benchmark = new DecodingBenchmark();
        benchmark.withSchema = withSchema;
        benchmark.open();

        assertThat(benchmark.db2Sink()).hasSize(2);
        assertThat(benchmark.flinkFormat()).hasSize(2);
    }
}
