// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import io.github.flinkdb2.benchmark.Contender.Id;
import io.github.flinkdb2.benchmark.Report.Verdict;
import io.github.flinkdb2.benchmark.Workload.Kind;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.connector.base.DeliveryGuarantee;

/** Every contender on every workload and database. */
final class ThroughputSection {
    /** How many runs each contender gets on a fresh server, for the JIT compilers of both sides. */
    private static final int FIRST_WARM_UP_ROUNDS = 3;

    private final Settings settings;
    private final Report report;
    private final Chart chart;
    private final List<Verdict> verdicts = new ArrayList<>();

    ThroughputSection(Settings settings, Report report, Chart chart) {
        this.settings = settings;
        this.report = report;
        this.chart = chart;
    }

    void run() throws Exception {
        try (Flink flink = new Flink()) {
            for (Database.Id id :
                    settings.url == null ? settings.databases : Set.of(Database.Id.URL)) {
                List<Kind> kinds =
                        settings.workloads.stream()
                                .filter(
                                        kind ->
                                                id == Database.Id.URL
                                                        || (kind == Kind.INSERTS)
                                                                == (id == Database.Id.DERBY))
                                .toList();
                if (!kinds.isEmpty()) {
                    try (Database database = Database.open(id, settings)) {
                        runOn(database, kinds, flink);
                    }
                }
            }
        }
        report.paragraph("![Changes per second of each contender](" + Chart.FILE_NAME + ")");
    }

    private void runOn(Database database, List<Kind> kinds, Flink flink) throws Exception {
        report.heading(database.title);
        report.startTable(
                "Workload",
                "Contender",
                "Changes/s",
                "Slowest to fastest",
                "Client CPU, µs/change",
                "Server CPU, µs/change",
                "Round trips");
        verdicts.clear();
        for (Kind kind : kinds) {
            try (Trial trial = new Trial(database, Workload.of(kind, settings.rows))) {
                Map<Id, Contender> contenders = contenders(flink, settings.batchSizes.get(0));
                trial.interleave(
                        contenders,
                        kind == kinds.get(0)
                                ? Math.min(FIRST_WARM_UP_ROUNDS, settings.repetitions)
                                : 1);
                int batchSize =
                        contenders.containsKey(Id.JDBC_TUNED) ? bestBatchSize(trial, flink) : 0;
                Map<Id, Series> results =
                        trial.interleave(contenders(flink, batchSize), settings.repetitions);
                results.forEach(
                        (id, series) ->
                                report.row(
                                        kind.title,
                                        id.title
                                                + (id == Id.JDBC_TUNED
                                                        ? " (" + Report.whole(batchSize) + " rows)"
                                                        : ""),
                                        Report.whole(series.rate()),
                                        Report.range(series),
                                        Report.tenths(
                                                series.median(Measurement::clientMicrosPerChange)),
                                        Report.tenths(
                                                series.median(Measurement::serverMicrosPerChange)),
                                        Report.whole(series.median(Measurement::roundTrips))));
                chart.add(kind.title + ": " + database.title, results);
                judge(database.id, kind, results);
            }
        }
        report.endTable();
        report.verdicts(verdicts);
    }

    private Map<Id, Contender> contenders(Flink flink, int batchSize) {
        Map<Id, Contender> contenders = new EnumMap<>(Id.class);
        for (Id id : settings.contenders) {
            contenders.put(
                    id,
                    switch (id) {
                        case SINK ->
                                flink.contender(settings.sink(DeliveryGuarantee.AT_LEAST_ONCE));
                        case SINK_XA ->
                                flink.contender(settings.sink(DeliveryGuarantee.EXACTLY_ONCE));
                        case JDBC ->
                                flink.contender(
                                        new FlinkJdbcEnding(FlinkJdbcEnding.DEFAULT_BATCH_SIZE));
                        case JDBC_TUNED -> flink.contender(new FlinkJdbcEnding(batchSize));
                        case LOOP -> new PlainLoop();
                    });
        }
        return contenders;
    }

    private int bestBatchSize(Trial trial, Flink flink) throws Exception {
        NavigableMap<Double, Integer> byRate = new TreeMap<>();
        for (int size : settings.batchSizes) {
            byRate.put(
                    trial.measure(
                                    "Flink JDBC, batches of " + size,
                                    flink.contender(new FlinkJdbcEnding(size)))
                            .rate(),
                    size);
        }
        return byRate.lastEntry().getValue();
    }

    private void judge(Database.Id database, Kind kind, Map<Id, Series> results) {
        if (kind == Kind.LOAD || kind == Kind.UNIFORM || kind == Kind.INSERTS) {
            compare(kind, results, Id.SINK, Id.LOOP, 0.9);
        }
        compare(kind, results, Id.SINK, Id.JDBC_TUNED, 1.5);
        if (kind == Kind.SKEWED && database == Database.Id.DELAYED) {
            compare(kind, results, Id.SINK, Id.JDBC, 5);
        }
        compare(kind, results, Id.SINK_XA, Id.SINK, 0.9);
    }

    private void compare(Kind kind, Map<Id, Series> results, Id subject, Id other, double target) {
        Series ours = results.get(subject);
        Series theirs = results.get(other);
        if (ours != null && theirs != null) {
            verdicts.add(
                    Verdict.atLeast(
                            kind.title + ": " + subject.title + " / " + other.title,
                            ours.rate() / theirs.rate(),
                            target));
        }
    }
}
