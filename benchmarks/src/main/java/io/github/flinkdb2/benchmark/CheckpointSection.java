// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import static java.util.Objects.requireNonNull;
import static org.apache.flink.connector.base.DeliveryGuarantee.AT_LEAST_ONCE;
import static org.apache.flink.connector.base.DeliveryGuarantee.EXACTLY_ONCE;

import io.github.flinkdb2.benchmark.Contender.Id;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;

/** Measures the cost of exactly-once in runs that are long enough to span a checkpoint. */
final class CheckpointSection {
    private CheckpointSection() {}

    static void run(BenchmarkOptions settings, Report report) throws Exception {
        OrderWorkload workload = OrderWorkload.of(OrderWorkload.Kind.UNIFORM, settings.rows);
        try (FlinkJobRunner flink = new FlinkJobRunner();
                BenchmarkDatabase database =
                        BenchmarkDatabase.open(settings.mainDatabase(), settings);
                Trial trial = new Trial(database, workload)) {
            report.heading("Exactly-once across checkpoints");
            long interval = FlinkJobRunner.CHECKPOINT_INTERVAL.toSeconds();
            report.paragraph(
                    String.format(
                            "%s. The uniform updates repeat for at least %s s, with a checkpoint"
                                    + " every %s s.",
                            database.title, settings.seconds, interval));
            Duration length = Duration.ofSeconds(settings.seconds);
            trial.interleave(guarantees(settings, flink, length.dividedBy(4)), 1);
            Map<Id, RunSeries> results =
                    trial.interleave(guarantees(settings, flink, length), settings.repetitions);
            report.startTable("Contender", "Changes/s", "Slowest to fastest");
            results.forEach(
                    (id, series) ->
                            report.row(
                                    id.title, Report.whole(series.rate()), Report.range(series)));
            report.endTable();
            double ratio =
                    requireNonNull(results.get(Id.SINK_XA)).rate()
                            / requireNonNull(results.get(Id.SINK)).rate();
            report.paragraph(
                    "Exactly-once runs at "
                            + Report.hundredths(ratio)
                            + " times the speed of at-least-once.");
        }
    }

    private static Map<Id, Contender> guarantees(
            BenchmarkOptions settings, FlinkJobRunner flink, Duration length) {
        Map<Id, Contender> contenders = new EnumMap<>(Id.class);
        contenders.put(Id.SINK, flink.repeating(settings.sink(AT_LEAST_ONCE), length));
        contenders.put(Id.SINK_XA, flink.repeating(settings.sink(EXACTLY_ONCE), length));
        return contenders;
    }
}
