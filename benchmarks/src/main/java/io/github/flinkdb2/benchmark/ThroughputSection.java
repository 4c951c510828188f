// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import io.github.flinkdb2.benchmark.Contender.Id;
import io.github.flinkdb2.benchmark.OrderWorkload.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Measures the contenders on each workload and database of the {@link RunPlan}. */
final class ThroughputSection {
    /** The dividend and the divisor of each ratio that is reported. */
    private static final List<List<Id>> RATIOS =
            List.of(
                    List.of(Id.SINK, Id.JDBC_TUNED),
                    List.of(Id.SINK, Id.JDBC),
                    List.of(Id.SINK, Id.LOOP),
                    List.of(Id.SINK_XA, Id.SINK),
                    List.of(Id.SINK_STAGED, Id.SINK),
                    List.of(Id.SINK_DEAD_LETTER, Id.SINK));

    private final BenchmarkOptions settings;
    private final RunPlan plan;
    private final Report report;
    private final ThroughputChart chart;
    private final ResultsCsv csv;
    private final Map<Kind, Integer> bestBatchSizes = new EnumMap<>(Kind.class);

    ThroughputSection(
            BenchmarkOptions settings, Report report, ThroughputChart chart, ResultsCsv csv) {
        this.settings = settings;
        this.plan = new RunPlan(settings);
        this.report = report;
        this.chart = chart;
        this.csv = csv;
    }

    void run() throws Exception {
        try (FlinkJobRunner flink = new FlinkJobRunner()) {
            for (BenchmarkDatabase.Id id : plan.databases()) {
                if (!plan.workloadsOn(id).isEmpty()) {
                    try (BenchmarkDatabase database = BenchmarkDatabase.open(id, settings)) {
                        runOn(database, flink);
                    }
                }
            }
        }
        report.paragraph(
                "![Changes per second of each contender](" + ThroughputChart.FILE_NAME + ")");
    }

    /**
     * The JDBC connector's best batch size on the main database, or a good one if none was tried.
     */
    int bestBatchSize(Kind kind) {
        return bestBatchSizes.getOrDefault(kind, 50_000);
    }

    private void runOn(BenchmarkDatabase database, FlinkJobRunner flink) throws Exception {
        report.heading(database.title);
        report.startTable(
                "Workload",
                "Contender",
                "Changes/s",
                "Slowest to fastest",
                "Client CPU, µs/change",
                "Server CPU, µs/change",
                "Peak heap, MB",
                "Round trips");
        Map<Kind, Map<Id, RunSeries>> measured = new LinkedHashMap<>();
        for (Kind kind : plan.workloadsOn(database.id)) {
            Map<Id, Integer> runs = plan.runsOf(database.id, kind);
            if (runs.isEmpty()) {
                continue;
            }
            try (Trial trial = new Trial(database, OrderWorkload.of(kind, settings.rows))) {
                warmUp(trial, flink, runs.keySet(), measured.isEmpty());
                int batchSize = runs.containsKey(Id.JDBC_TUNED) ? tune(trial, flink) : 0;
                Map<Id, RunSeries> results =
                        interleave(trial, runs, id -> contender(id, flink, batchSize));
                for (Map.Entry<Id, RunSeries> each : results.entrySet()) {
                    reportSeries(kind, each.getKey(), batchSize, each.getValue());
                    csv.add(database.id, kind, each.getKey(), each.getValue());
                }
                chart.add(kind.title + ": " + database.title, results);
                measured.put(kind, results);
            }
        }
        report.endTable();
        reportRatios(measured);
    }

    /**
     * A fresh server gets a run of each contender, so that both sides' JIT compilers can finish.
     */
    private void warmUp(Trial trial, FlinkJobRunner flink, Set<Id> contenders, boolean freshServer)
            throws Exception {
        for (Id id : contenders) {
            if (freshServer || id == Id.SINK) {
                trial.rehearse(
                        id.title + ", warm-up",
                        contender(id, flink, settings.batchSizes.get(0)),
                        freshServer && id == Id.SINK
                                ? settings.runLength()
                                : settings.runLength().shortened());
            }
        }
    }

    private int tune(Trial trial, FlinkJobRunner flink) throws Exception {
        NavigableMap<Double, Integer> byRate = new TreeMap<>();
        for (int size : settings.batchSizes) {
            Contender jdbc = contender(Id.JDBC_TUNED, flink, size);
            byRate.put(
                    trial.rehearse(
                                    "Flink JDBC, batches of " + size,
                                    jdbc,
                                    settings.runLength().shortened())
                            .rate(),
                    size);
        }
        int best = byRate.lastEntry().getValue();
        bestBatchSizes.putIfAbsent(trial.workload.kind, best);
        return best;
    }

    private Contender contender(Id id, FlinkJobRunner flink, int batchSize) {
        return switch (id) {
            case JDBC -> flink.contender(new FlinkJdbcSetup(FlinkJdbcSetup.DEFAULT_BATCH_SIZE));
            case JDBC_TUNED -> flink.contender(new FlinkJdbcSetup(batchSize));
            case LOOP -> new PlainLoop();
            default -> flink.contender(new Db2SinkSetup(id, settings.sinkOptions));
        };
    }

    /**
     * Runs the contenders in turn. Each round starts with another, so that the order favours none.
     */
    private Map<Id, RunSeries> interleave(
            Trial trial, Map<Id, Integer> runs, Function<Id, Contender> contenders)
            throws Exception {
        Map<Id, RunSeries> results = new EnumMap<>(Id.class);
        List<Id> order = new ArrayList<>(runs.keySet());
        for (int round = 0; round < settings.repetitions; round++) {
            for (Id id : order) {
                if (round < runs.getOrDefault(id, 0)) {
                    // Reading all rows takes a third of a run's time, so only first runs are
                    // checked.
                    Measurement run =
                            round == 0
                                    ? trial.measure(
                                            id.title, contenders.apply(id), settings.runLength())
                                    : trial.rehearse(
                                            id.title, contenders.apply(id), settings.runLength());
                    results.computeIfAbsent(id, first -> new RunSeries()).add(run);
                }
            }
            Collections.rotate(order, -1);
        }
        return results;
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
                Report.whole(series.median(Measurement::peakHeapBytes) / (1 << 20)),
                Report.whole(series.median(Measurement::roundTrips)));
    }

    private void reportRatios(Map<Kind, Map<Id, RunSeries>> measured) {
        List<List<Id>> known =
                RATIOS.stream()
                        .filter(
                                pair ->
                                        measured.values().stream()
                                                .anyMatch(
                                                        results ->
                                                                results.keySet().containsAll(pair)))
                        .toList();
        report.startTable(
                cells(
                        "Ratio of the speeds",
                        known,
                        pair -> pair.get(0).title + " / " + pair.get(1).title));
        measured.forEach(
                (kind, results) ->
                        report.row(
                                cells(
                                        kind.title,
                                        known,
                                        pair ->
                                                ratio(
                                                        results.get(pair.get(0)),
                                                        results.get(pair.get(1))))));
        report.endTable();
    }

    private static String[] cells(
            String first, List<List<Id>> pairs, Function<List<Id>, String> cell) {
        return Stream.concat(Stream.of(first), pairs.stream().map(cell)).toArray(String[]::new);
    }

    private static String ratio(@Nullable RunSeries dividend, @Nullable RunSeries divisor) {
        return dividend == null || divisor == null
                ? ""
                : Report.hundredths(dividend.rate() / divisor.rate());
    }
}
