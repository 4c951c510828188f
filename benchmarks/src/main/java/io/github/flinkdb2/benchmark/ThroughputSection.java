// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import static io.github.flinkdb2.benchmark.FlinkJdbcSetup.DEFAULT_BATCH_SIZE;
import static org.apache.flink.connector.base.DeliveryGuarantee.AT_LEAST_ONCE;
import static org.apache.flink.connector.base.DeliveryGuarantee.EXACTLY_ONCE;

import io.github.flinkdb2.benchmark.Contender.Id;
import io.github.flinkdb2.benchmark.OrderWorkload.Kind;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** Measures each chosen contender on each chosen workload and database. */
final class ThroughputSection {
    /** A fresh server gets more warm-up rounds, so that both sides' JIT compilers can finish. */
    private static final int FIRST_WARM_UP_ROUNDS = 3;

    private final BenchmarkOptions settings;
    private final Report report;
    private final ThroughputChart chart;

    ThroughputSection(BenchmarkOptions settings, Report report, ThroughputChart chart) {
        this.settings = settings;
        this.report = report;
        this.chart = chart;
    }

    void run() throws Exception {
        try (FlinkJobRunner flink = new FlinkJobRunner()) {
            for (BenchmarkDatabase.Id id :
                    settings.url == null ? settings.databases : Set.of(BenchmarkDatabase.Id.URL)) {
                List<Kind> kinds =
                        settings.workloads.stream().filter(kind -> runs(id, kind)).toList();
                if (!kinds.isEmpty()) {
                    try (BenchmarkDatabase database = BenchmarkDatabase.open(id, settings)) {
                        runOn(database, kinds, flink);
                    }
                }
            }
        }
        report.paragraph(
                "![Changes per second of each contender](" + ThroughputChart.FILE_NAME + ")");
    }

    /** Derby runs only plain inserts, the embedded database the rest, and a given database all. */
    private static boolean runs(BenchmarkDatabase.Id database, Kind kind) {
        return switch (database) {
            case DERBY -> kind == Kind.INSERTS;
            case STAND_IN, DELAYED -> kind != Kind.INSERTS;
            case URL -> true;
        };
    }

    private void runOn(BenchmarkDatabase database, List<Kind> kinds, FlinkJobRunner flink)
            throws Exception {
        report.heading(database.title);
        report.startTable(
                "Workload",
                "Contender",
                "Changes/s",
                "Slowest to fastest",
                "Client CPU, µs/change",
                "Server CPU, µs/change",
                "Round trips");
        Map<Kind, Map<Id, RunSeries>> measured = new LinkedHashMap<>();
        for (Kind kind : kinds) {
            try (Trial trial = new Trial(database, OrderWorkload.of(kind, settings.rows))) {
                Map<Id, Contender> contenders = contenders(flink, settings.batchSizes.get(0));
                int firstWarmUp = Math.min(FIRST_WARM_UP_ROUNDS, settings.repetitions);
                trial.interleave(contenders, kind == kinds.get(0) ? firstWarmUp : 1);
                int batchSize =
                        contenders.containsKey(Id.JDBC_TUNED) ? bestBatchSize(trial, flink) : 0;
                Map<Id, RunSeries> results =
                        trial.interleave(contenders(flink, batchSize), settings.repetitions);
                results.forEach((id, series) -> reportSeries(kind, id, batchSize, series));
                chart.add(kind.title + ": " + database.title, results);
                measured.put(kind, results);
            }
        }
        report.endTable();
        reportRatios(measured);
    }

    private void reportSeries(Kind kind, Id id, int batchSize, RunSeries series) {
        String tuning = id == Id.JDBC_TUNED ? " (" + Report.whole(batchSize) + " rows)" : "";
        report.row(
                kind.title,
                id.title + tuning,
                Report.whole(series.rate()),
                Report.range(series),
                Report.tenths(series.median(Measurement::clientMicrosPerChange)),
                Report.tenths(series.median(Measurement::serverMicrosPerChange)),
                Report.whole(series.median(Measurement::roundTrips)));
    }

    private Map<Id, Contender> contenders(FlinkJobRunner flink, int batchSize) {
        Map<Id, Contender> contenders = new EnumMap<>(Id.class);
        contenders.put(Id.SINK, flink.contender(settings.sink(AT_LEAST_ONCE)));
        contenders.put(Id.SINK_XA, flink.contender(settings.sink(EXACTLY_ONCE)));
        contenders.put(Id.JDBC, flink.contender(new FlinkJdbcSetup(DEFAULT_BATCH_SIZE)));
        contenders.put(Id.JDBC_TUNED, flink.contender(new FlinkJdbcSetup(batchSize)));
        contenders.put(Id.LOOP, new PlainLoop());
        contenders.keySet().retainAll(settings.contenders);
        return contenders;
    }

    private int bestBatchSize(Trial trial, FlinkJobRunner flink) throws Exception {
        NavigableMap<Double, Integer> byRate = new TreeMap<>();
        for (int size : settings.batchSizes) {
            Contender jdbc = flink.contender(new FlinkJdbcSetup(size));
            byRate.put(trial.measure("Flink JDBC, batches of " + size, jdbc).rate(), size);
        }
        return byRate.lastEntry().getValue();
    }

    private void reportRatios(Map<Kind, Map<Id, RunSeries>> measured) {
        report.paragraph("Ratios of the speeds above. Db2Sink stands for the at-least-once sink.");
        report.startTable(
                "Workload",
                "Db2Sink / Flink JDBC, defaults",
                "Db2Sink / Flink JDBC, tuned",
                "Db2Sink / Plain JDBC loop",
                "Exactly-once / at-least-once");
        measured.forEach(
                (kind, results) ->
                        report.row(
                                kind.title,
                                ratio(results, Id.SINK, Id.JDBC),
                                ratio(results, Id.SINK, Id.JDBC_TUNED),
                                ratio(results, Id.SINK, Id.LOOP),
                                ratio(results, Id.SINK_XA, Id.SINK)));
        report.endTable();
    }

    /** Returns an empty cell if the command line left out one of the two contenders. */
    private static String ratio(Map<Id, RunSeries> results, Id first, Id second) {
        RunSeries dividend = results.get(first);
        RunSeries divisor = results.get(second);
        return dividend == null || divisor == null
                ? ""
                : Report.hundredths(dividend.rate() / divisor.rate());
    }
}
