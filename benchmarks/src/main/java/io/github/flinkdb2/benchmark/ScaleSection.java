// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import static java.util.Objects.requireNonNull;
import static org.apache.flink.util.Preconditions.checkState;

import io.github.flinkdb2.Db2Sink;
import io.github.flinkdb2.Db2SinkBuilder;
import io.github.flinkdb2.benchmark.Report.Verdict;
import io.github.flinkdb2.benchmark.Workload.Kind;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.table.data.RowData;
import picocli.CommandLine;

/** More rows and more tables, in a JVM of its own with a small heap. */
final class ScaleSection {
    private static final String HEAP = "-Xmx512m";
    private static final int GROWTH = 10;
    private static final int MAX_TIME_GROWTH = 11;

    /** About where IBM's driver runs out of handles on one connection. */
    private static final int DRIVER_STATEMENT_LIMIT = 1_344;

    /** In the environment, since a URL can hold a password. */
    private static final String URL_VARIABLE = "DB2_URL";

    private final Settings settings;
    private final Report report =
            new Report(new PrintStream(System.out, true, StandardCharsets.UTF_8));
    private final Database database;
    private final Flink flink;
    private final List<Verdict> verdicts = new ArrayList<>();

    private ScaleSection(Settings settings, Database database, Flink flink) {
        this.settings = settings;
        this.database = database;
        this.flink = flink;
    }

    static void fork(Settings settings, Report report) throws IOException, InterruptedException {
        List<String> arguments =
                new ArrayList<>(
                        List.of(
                                "--username=" + settings.username,
                                "--rows=" + settings.rows,
                                "--repetitions=" + settings.repetitions,
                                "--tables=" + settings.tables));
        settings.sinkOptions.forEach((key, value) -> arguments.add("--set=" + key + "=" + value));
        ProcessBuilder command =
                ServerProcess.java(
                        List.of(HEAP, "-XX:+UseParallelGC", "-XX:+ExitOnOutOfMemoryError"),
                        ScaleSection.class.getName(),
                        arguments);
        command.environment().compute(URL_VARIABLE, (name, inherited) -> settings.url);
        Process child = command.start();
        try (BufferedReader lines = child.inputReader(StandardCharsets.UTF_8)) {
            lines.lines().forEach(report::line);
        }
        checkState(child.waitFor() == 0, "The run in a small heap failed. Its error is above.");
    }

    public static void main(String[] arguments) throws Exception {
        Settings settings = CommandLine.populateCommand(new Settings(), arguments);
        settings.url = System.getenv(URL_VARIABLE);
        try (Flink flink = new Flink();
                Database database = Database.open(settings.mainDatabase(), settings)) {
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
                "Most open statements on one");
        Map<DeliveryGuarantee, Handles> one = countHandles(1);
        Map<DeliveryGuarantee, Handles> many = countHandles(settings.tables);
        one.forEach((guarantee, few) -> judge(guarantee, few, requireNonNull(many.get(guarantee))));
        report.endTable();
        report.verdicts(verdicts);
    }

    private void growRows() throws Exception {
        Series few = new Series();
        Series many = new Series();
        load(GROWTH * settings.rows);
        for (int round = 0; round < settings.repetitions; round++) {
            few.add(load(settings.rows));
            many.add(load(GROWTH * settings.rows));
        }
        report.startTable("Initial load, rows", "Seconds", "Changes/s", "Slowest to fastest");
        for (Series series : List.of(few, many)) {
            report.row(
                    Report.whole(series.median(Measurement::changes)),
                    Report.ratio(series.median(Measurement::seconds)),
                    Report.whole(series.rate()),
                    Report.range(series));
        }
        report.endTable();
        double growth = many.median(Measurement::seconds) / few.median(Measurement::seconds);
        verdicts.add(
                new Verdict(
                        "Time for ten times the rows",
                        Report.ratio(growth),
                        "at most " + MAX_TIME_GROWTH,
                        growth <= MAX_TIME_GROWTH));
    }

    private Measurement load(int rows) throws Exception {
        try (Trial trial = new Trial(database, Workload.of(Kind.LOAD, rows))) {
            return trial.measure(
                    Contender.Id.SINK.title,
                    flink.streaming(settings.sink(DeliveryGuarantee.AT_LEAST_ONCE)));
        }
    }

    private void judge(DeliveryGuarantee guarantee, Handles one, Handles many) {
        String measure = Report.whole(settings.tables) + " tables, " + guarantee + ": ";
        verdicts.add(
                new Verdict(
                        measure + "connections",
                        Report.whole(many.peakConnections()),
                        "at most " + one.peakConnections() + ", as for one table",
                        many.peakConnections() <= one.peakConnections()));
        verdicts.add(
                new Verdict(
                        measure + "open statements",
                        Report.whole(many.peakStatements()),
                        "below " + Report.whole(DRIVER_STATEMENT_LIMIT),
                        many.peakStatements() < DRIVER_STATEMENT_LIMIT));
    }

    private Map<DeliveryGuarantee, Handles> countHandles(int tables) throws Exception {
        Map<DeliveryGuarantee, Handles> counts = new LinkedHashMap<>();
        try (Trial trial = new Trial(database, new Workload(Kind.SKEWED, settings.rows, tables))) {
            for (DeliveryGuarantee guarantee :
                    List.of(DeliveryGuarantee.AT_LEAST_ONCE, DeliveryGuarantee.EXACTLY_ONCE)) {
                Handles handles = Handles.startCounting();
                String name = "Db2Sink, " + guarantee;
                Measurement run = trial.measure(name, flink.streaming(countedSink(guarantee)));
                report.row(
                        name,
                        Report.whole(tables),
                        Report.ratio(run.seconds()),
                        Report.whole(handles.peakConnections()),
                        Report.whole(handles.peakStatements()));
                counts.put(guarantee, handles);
            }
        }
        return counts;
    }

    private Flink.Ending countedSink(DeliveryGuarantee guarantee) {
        Login login = database.login;
        Db2SinkBuilder<RowData> builder =
                Db2Sink.<RowData>builder()
                        .setDataSource(() -> Handles.dataSource(login))
                        .setXaDataSource(() -> Handles.xaDataSource(login));
        return (changes, trial) ->
                settings.sink(guarantee).attach(changes, trial.workload, builder);
    }
}
