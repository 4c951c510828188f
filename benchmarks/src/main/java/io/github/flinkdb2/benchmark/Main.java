// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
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
        for (BenchmarkOptions.Section section : settings.sections) {
            switch (section) {
                case THROUGHPUT -> new ThroughputSection(settings, report, chart).run();
                case CHECKPOINTS -> CheckpointSection.run(settings, report);
                case DECODING -> DecodingSection.run(settings, report);
                case SCALE -> ScaleSection.fork(settings, report);
            }
        }
    }
}
