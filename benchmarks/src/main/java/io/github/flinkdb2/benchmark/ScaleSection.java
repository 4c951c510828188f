// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import static org.apache.flink.util.Preconditions.checkState;

import io.github.flinkdb2.Db2SinkBuilder;
import io.github.flinkdb2.benchmark.OrderWorkload.Kind;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;

/** Measures the sink with more rows and more tables, in a separate JVM with a small heap. */
final class ScaleSection {
    private static final String HEAP = "-Xmx512m";
    private static final int GROWTH = 10;

    /** The URL is passed in the environment, since it can hold a password. */
    private static final String URL_VARIABLE = "DB2_URL";

    private final BenchmarkOptions settings;
    private final Report report =
            new Report(new PrintStream(System.out, true, StandardCharsets.UTF_8));
    private final BenchmarkDatabase database;
    private final FlinkJobRunner flink;

    private ScaleSection(
            BenchmarkOptions settings, BenchmarkDatabase database, FlinkJobRunner flink) {
        this.settings = settings;
        this.database = database;
        this.flink = flink;
    }

    static void fork(BenchmarkOptions settings, Report report)
            throws IOException, InterruptedException {
        List<String> arguments = new ArrayList<>();
        arguments.add("--username=" + settings.username);
        arguments.add("--rows=" + settings.rows);
        arguments.add("--repetitions=" + settings.repetitions);
        arguments.add("--tables=" + settings.tables);
        settings.sinkOptions.forEach((key, value) -> arguments.add("--set=" + key + "=" + value));
        List<String> options = List.of(HEAP, "-XX:+UseParallelGC", "-XX:+ExitOnOutOfMemoryError");
        ProcessBuilder command =
                ServerProcess.java(options, ScaleSection.class.getName(), arguments);
        command.environment().compute(URL_VARIABLE, (name, inherited) -> settings.url);
        Process child = command.start();
        try (BufferedReader lines = child.inputReader(StandardCharsets.UTF_8)) {
            lines.lines().forEach(report::line);
        }
        checkState(child.waitFor() == 0, "The run in a small heap failed. Its error is above.");
    }

    public static void main(String[] arguments) throws Exception {
        BenchmarkOptions settings = CommandLine.populateCommand(new BenchmarkOptions(), arguments);
        settings.url = System.getenv(URL_VARIABLE);
        try (FlinkJobRunner flink = new FlinkJobRunner();
                BenchmarkDatabase database =
                        BenchmarkDatabase.open(settings.mainDatabase(), settings)) {
            new ScaleSection(settings, database, flink).run();
        }
    }

    private void run() throws Exception {
        report.heading("Scale");
        report.paragraph(database.title + ". Flink and the sink run with `" + HEAP + "`.");
        growRows();
        report.startTable(
                "Skewed changes",
                "Tables",
                "Seconds",
                "Most connections",
                "Most open statements on one connection");
        reportJdbcResources(1);
        reportJdbcResources(settings.tables);
        report.endTable();
    }

    private void growRows() throws Exception {
        RunSeries few = new RunSeries();
        RunSeries many = new RunSeries();
        load(2 * fewRows());
        for (int round = 0; round < settings.repetitions; round++) {
            few.add(load(fewRows()));
            many.add(load(GROWTH * fewRows()));
        }
        report.startTable("Initial load, rows", "Seconds", "Changes/s", "Slowest to fastest");
        for (RunSeries series : List.of(few, many)) {
            report.row(
                    Report.whole(series.median(Measurement::changes)),
                    Report.hundredths(series.median(Measurement::seconds)),
                    Report.whole(series.rate()),
                    Report.range(series));
        }
        report.endTable();
        double growth = many.median(Measurement::seconds) / few.median(Measurement::seconds);
        report.paragraph(
                "Ten times the rows take " + Report.hundredths(growth) + " times as long.");
    }

    private int fewRows() {
        return Math.max(settings.rows / 5, 1);
    }

    private Measurement load(int rows) throws Exception {
        try (Trial trial = new Trial(database, OrderWorkload.of(Kind.LOAD, rows))) {
            Contender sink =
                    flink.contender(new Db2SinkSetup(Contender.Id.SINK, settings.sinkOptions));
            return trial.measure(Contender.Id.SINK.title, sink, RunLength.ofChanges(rows));
        }
    }

    private void reportJdbcResources(int tables) throws Exception {
        try (Trial trial = new Trial(database, new OrderWorkload(Kind.SKEWED, fewRows(), tables))) {
            for (Contender.Id id : List.of(Contender.Id.SINK, Contender.Id.SINK_XA)) {
                JdbcResourceCounter counter = JdbcResourceCounter.startCounting();
                String name = id.title;
                Contender sink =
                        flink.contender(
                                new Db2SinkSetup(
                                        id, settings.sinkOptions, ScaleSection::connectCounted));
                Measurement run = trial.measure(name, sink, RunLength.ofChanges(4 * fewRows()));
                report.row(
                        name,
                        Report.whole(tables),
                        Report.hundredths(run.seconds()),
                        Report.whole(counter.peakConnections()),
                        Report.whole(counter.peakStatements()));
            }
        }
    }

    private static void connectCounted(Db2SinkBuilder<?> sink, DatabaseLogin login) {
        sink.setDataSource(() -> JdbcResourceCounter.dataSource(login))
                .setXaDataSource(() -> JdbcResourceCounter.xaDataSource(login))
                // A sink with a URL has this many by default.
                .set(
                        Db2SinkOptions.FLUSH_CONNECTIONS,
                        Db2SinkOptions.FLUSH_CONNECTIONS.defaultValue());
    }
}
