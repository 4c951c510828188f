// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.github.flinkdb2.testkit.EmbeddedDb2;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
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
                        "--sections=throughput,checkpoints,scale",
                        "--databases=delayed",
                        "--workloads=skewed",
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
                .containsPattern("Exactly-once runs at \\d+\\.\\d\\d times")
                .containsPattern("Ten times the rows take \\d+\\.\\d\\d times")
                .containsPattern("exactly-once \\| 7 \\| [\\d.]+ \\| [1-9] \\| ([7-9]|\\d\\d) \\|");
        assertRatiosFollowFromSpeeds(Files.readString(page));
        assertThat(
                        DocumentBuilderFactory.newInstance()
                                .newDocumentBuilder()
                                .parse(folder.resolve(ThroughputChart.FILE_NAME).toFile())
                                .getElementsByTagName("path")
                                .getLength())
                .isEqualTo(Contender.Id.values().length);
    }

    private static void assertRatiosFollowFromSpeeds(String page) {
        List<String[]> rows =
                page.lines()
                        .map(line -> line.split(" ?\\| ?"))
                        .filter(
                                cells ->
                                        cells.length > 3
                                                && cells[1].equals("Skewed changes")
                                                && !cells[2].equals("Tables"))
                        .toList();
        double[] speeds =
                rows.stream()
                        .limit(5)
                        .mapToDouble(cells -> Double.parseDouble(cells[3].replace(",", "")))
                        .toArray();
        double[] ratios =
                Arrays.stream(rows.get(5)).skip(2).mapToDouble(Double::parseDouble).toArray();
        double[] expected = {
            speeds[0] / speeds[2],
            speeds[0] / speeds[3],
            speeds[0] / speeds[4],
            speeds[1] / speeds[0]
        };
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
        int[] revisions = workload.finalRevisions();
        int deleted =
                IntStream.range(0, ROWS)
                        .filter(key -> revisions[key] == OrderWorkload.ABSENT)
                        .findFirst()
                        .orElseThrow();
        try (EmbeddedDb2 db = EmbeddedDb2.inMemory()) {
            BenchmarkOptions settings = new BenchmarkOptions();
            settings.url = db.url();
            try (Trial trial =
                    new Trial(
                            BenchmarkDatabase.open(BenchmarkDatabase.Id.URL, settings), workload)) {
                assertThat(trial.measure("Loop", new PlainLoop()).changes()).isEqualTo(4L * ROWS);
                Contender faulty =
                        given -> {
                            Measurement run = new PlainLoop().run(given);
                            db.execute(
                                    String.format(
                                            Locale.ROOT, damage, Orders.qualifiedName(0), deleted));
                            return run;
                        };
                assertThatThrownBy(() -> trial.measure("Faulty", faulty))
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
