// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line. */
@Command(
        name = "benchmark",
        sortOptions = false,
        showDefaultValues = true,
        usageHelpWidth = 100,
        description =
                "Compares Db2Sink with Flink's JDBC connector and with plain JDBC. See"
                        + " docs/performance.md.")
final class BenchmarkOptions {
    enum Section {
        THROUGHPUT,
        CHECKPOINTS,
        DECODING,
        SCALE,
        SYNC,
        MANY_TABLES
    }

    static final String PASSWORD_VARIABLE = "DB2_PASSWORD";
    private static final String CHOICES = "Any of ${COMPLETION-CANDIDATES}, in either case.";

    @Option(
            names = "--url",
            description =
                    "A Db2 URL, instead of the local databases. The password is read from "
                            + PASSWORD_VARIABLE
                            + ". Tables are created and dropped in the schema "
                            + Orders.SCHEMA
                            + ".")
    @Nullable String url;

    @Option(names = "--username", description = "The user for --url.")
    String username = "db2inst1";

    @Option(names = "--sections", split = ",", paramLabel = "NAME", description = CHOICES)
    Set<Section> sections = EnumSet.allOf(Section.class);

    @Option(
            names = "--databases",
            split = ",",
            paramLabel = "NAME",
            description =
                    "For the throughput section. STAND_IN is the embedded test database, and"
                            + " DELAYED adds 1 ms to each of its round trips.")
    Set<BenchmarkDatabase.Id> databases =
            EnumSet.of(
                    BenchmarkDatabase.Id.STAND_IN,
                    BenchmarkDatabase.Id.DELAYED,
                    BenchmarkDatabase.Id.DERBY);

    @Option(
            names = "--workloads",
            split = ",",
            paramLabel = "NAME",
            description = "For the throughput section. " + CHOICES)
    Set<OrderWorkload.Kind> workloads = EnumSet.noneOf(OrderWorkload.Kind.class);

    @Option(
            names = "--contenders",
            split = ",",
            paramLabel = "NAME",
            description = "For the throughput section. " + CHOICES)
    Set<Contender.Id> contenders = EnumSet.noneOf(Contender.Id.class);

    @Option(names = "--rows", description = "The number of keys in a workload.")
    int rows = 500_000;

    @Option(names = "--repetitions", description = "The number of measured runs of each contender.")
    int repetitions = 3;

    @Option(
            names = "--batch-sizes",
            split = ",",
            paramLabel = "ROWS",
            description = "The batch sizes to try for Flink's JDBC connector.")
    List<Integer> batchSizes = List.of(2_000, 50_000, 200_000);

    @Option(
            names = "--seconds",
            description = "The minimum length of a run. With 0, a run has --rows changes.")
    int seconds = 10;

    @Option(
            names = "--tables",
            description =
                    "The number of tables in the scale section. The many_tables section has 2 and"
                            + " 10 times as many.")
    int tables = 1_000;

    @Option(
            names = "--db2-sync",
            paramLabel = "SCRIPT",
            description =
                    "The db2-sync to measure, such as that of another checkout. It must be built.")
    Path db2Sync = Path.of(System.getProperty("benchmark.root", ""), "bin", "db2-sync");

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "An option of Db2Sink.")
    Map<String, String> sinkOptions = new LinkedHashMap<>();

    @Option(
            names = "--profile",
            description = "Records JFR profiles of this JVM and of the H2 server.")
    boolean profile;

    @Option(
            names = "--output",
            paramLabel = "FOLDER",
            description =
                    "The folder for results.md, results.csv, throughput.svg and the profiles.")
    Path output = Path.of("target", "benchmark");

    @Option(
            names = "--update",
            paramLabel = "PAGE",
            description =
                    "Puts the results between the page's two markers, and the chart beside it.")
    @Nullable Path page;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    DatabaseLogin login() {
        return new DatabaseLogin(
                requireNonNull(url, "Give --url."),
                username,
                System.getenv().getOrDefault(PASSWORD_VARIABLE, ""));
    }

    /** Returns the database for the sections that run on only one database. */
    BenchmarkDatabase.Id mainDatabase() {
        return url == null ? BenchmarkDatabase.Id.STAND_IN : BenchmarkDatabase.Id.URL;
    }

    RunLength runLength() {
        return new RunLength(Duration.ofSeconds(seconds), seconds == 0 ? rows : 1);
    }
}
