// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import java.util.List;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;

/** Runs {@link DecodingBenchmark} under JMH. */
final class DecodingSection {
    private DecodingSection() {}

    static void run(BenchmarkOptions settings, Report report) throws RunnerException {
        report.heading("Debezium JSON");
        report.startTable(
                "Events",
                "Decoder",
                "Events/s",
                "Slowest to fastest",
                "Relative to Flink's format");
        for (boolean withSchema : List.of(true, false)) {
            String events = withSchema ? "With a schema" : "Without a schema";
            Statistics ours = measure("db2Sink", withSchema, settings.repetitions);

            Statistics theirs = measure("flinkFormat", withSchema, settings.repetitions);
            addRow(report, events, "DebeziumJson", ours, theirs);
            addRow(report, events, "Flink's debezium-json", theirs, theirs);
        }
        report.endTable();
    }

    private static Statistics measure(String method, boolean withSchema, int iterations)
            throws RunnerException {
        Options options =
                new OptionsBuilder()
                        .include(DecodingBenchmark.class.getName() + "." + method)
                        .param("withSchema", String.valueOf(withSchema))
                        .forks(1)
                        .jvmArgs("-Xms1g", "-Xmx1g", "-XX:+UseParallelGC")
                        .warmupIterations(2 * iterations)
                        .warmupTime(TimeValue.seconds(1))
                        .measurementIterations(iterations)
                        .measurementTime(TimeValue.seconds(1))
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build();
        return new Runner(options).runSingle().getPrimaryResult().getStatistics();
    }

    private static void addRow(
            Report report, String events, String decoder, Statistics rates, Statistics baseline) {
        report.row(
                events,
                decoder,
                Report.whole(median(rates)),
                Report.range(rates.getMin(), rates.getMax()),
                Report.hundredths(median(rates) / median(baseline)));
    }

    private static double median(Statistics rates) {
        return rates.getPercentile(50);
    }
}
