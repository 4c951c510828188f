// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.benchmark.Contender.Id;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.connector.base.DeliveryGuarantee;

/** The price of exactly-once in runs that are long enough to span a checkpoint. */
final class CheckpointSection {
    private CheckpointSection() {}

    static void run(Settings settings, Report report) throws Exception {
        try (Flink flink = new Flink();
                Database database = Database.open(settings.mainDatabase(), settings);
                Trial trial =
                        new Trial(database, Workload.of(Workload.Kind.UNIFORM, settings.rows))) {
            report.heading("Exactly-once across checkpoints");
            report.paragraph(
                    database.title
                            + ". The uniform updates repeat for at least "
                            + settings.seconds
                            + " s, with a checkpoint every "
                            + Flink.CHECKPOINT_INTERVAL.toSeconds()
                            + " s.");
            Duration length = Duration.ofSeconds(settings.seconds);
            trial.interleave(guarantees(settings, flink, length.dividedBy(4)), 1);
            Map<Id, Series> results =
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
            report.verdicts(
                    List.of(Report.Verdict.atLeast("Exactly-once / at-least-once", ratio, 0.9)));
        }
    }

    private static Map<Id, Contender> guarantees(Settings settings, Flink flink, Duration length) {
        return new EnumMap<>(
                Map.of(
                        Id.SINK,
                                flink.repeating(
                                        settings.sink(DeliveryGuarantee.AT_LEAST_ONCE), length),
                        Id.SINK_XA,
                                flink.repeating(
                                        settings.sink(DeliveryGuarantee.EXACTLY_ONCE), length)));
    }
}
