// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import io.github.flinkdb2.benchmark.BenchmarkOptions.Section;
import io.github.flinkdb2.mysqld.MySqlProcess;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import jdk.jfr.Recording;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.runtime.util.Hardware;
import picocli.CommandLine;

/** Runs the chosen sections. It fails if a contender leaves a wrong row in a table. */
@CommandLine.Command
final class Main implements Callable<Integer> {
    @CommandLine.Mixin private final BenchmarkOptions settings = new BenchmarkOptions();

    public static void main(String[] arguments) {
        System.exit(run(arguments));
    }

    static int run(String... arguments) {
        return new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments);
    }

    @Override
    public Integer call() throws Exception {
        if (settings.rows < 1 || settings.repetitions < 1 || settings.tables < 1) {
            System.err.println("--rows, --repetitions and --tables must be at least 1.");
            return CommandLine.ExitCode.USAGE;
        }
        Path results = Files.createDirectories(settings.output).resolve("results.md");
        Path chart = settings.output.resolve(ThroughputChart.FILE_NAME);
        Files.deleteIfExists(chart);
        try (PrintStream file = new PrintStream(results.toFile(), StandardCharsets.UTF_8);
                Recording recording =
                        new Recording(jdk.jfr.Configuration.getConfiguration("profile"))) {
            if (settings.profile) {
                recording.start();
            }
            runSections(new Report(System.out, file), new ThroughputChart(chart));
            if (settings.profile) {
                recording.dump(settings.output.resolve("client.jfr"));
            }
        }
        if (settings.page != null) {
            ResultsPage.update(settings.page, results, chart);
        }
        return CommandLine.ExitCode.OK;
    }

    private void runSections(Report report, ThroughputChart chart) throws Exception {

        report.paragraph(
                String.format(
                        Locale.ROOT,
                        "Run on %d cores (%s, %s) with %d GiB, Java %s and Flink %s. Load average"
                            + " at the start: %.1f. Keys per workload: %,d. Runs per contender: %d."
                            + " Sink options: %s.",
                        Runtime.getRuntime().availableProcessors(),
                        System.getProperty("os.name"),
                        System.getProperty("os.arch"),
                        Math.round(Hardware.getSizeOfPhysicalMemory() / (double) (1 << 30)),
                        System.getProperty("java.version"),
                        EnvironmentInformation.getVersion(),
                        ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage(),
                        settings.rows,
                        settings.repetitions,
                        settings.sinkOptions.isEmpty()
                                ? "defaults"
                                : settings.sinkOptions.keySet() + " changed"));
        ResultsCsv csv = new ResultsCsv(settings.output.resolve("results.csv"));
        ThroughputSection throughput = new ThroughputSection(settings, report, chart, csv);
        Set<Section> sections = settings.sections;
        if (sections.contains(Section.THROUGHPUT) || sections.contains(Section.CHECKPOINTS)) {
            throughput.run();
        }
        if (sections.contains(Section.DECODING)) {
            DecodingSection.run(settings, report);
        }
        if (sections.contains(Section.SCALE)) {
            ScaleSection.fork(settings, report);
        }
        if (sections.contains(Section.SYNC) || sections.contains(Section.MANY_TABLES)) {
            runFromMySql(report, csv, throughput);
        }
    }

    private void runFromMySql(Report report, ResultsCsv csv, ThroughputSection throughput)
            throws Exception {
        Optional<Path> mysqld = MySqlProcess.findProgram();
        if (mysqld.isEmpty()) {
            report.paragraph("db2-sync was not measured, since mysqld is not on the PATH.");
            return;
        }
        try (SourceDatabase mysql = new SourceDatabase(mysqld.get())) {
            if (settings.sections.contains(Section.SYNC)) {
                new SyncSection(settings, mysql, throughput::bestBatchSize).run(report, csv);
            }
            // It creates thousands of tables, so it stays off a user's server.
            if (settings.sections.contains(Section.MANY_TABLES) && settings.url == null) {
                new ManyTablesSection(settings, mysql).run(report);
            }
        }
    }
}
