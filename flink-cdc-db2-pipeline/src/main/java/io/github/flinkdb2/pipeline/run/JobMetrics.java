// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.run;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.pipeline.source.SyncSource;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;
import org.apache.flink.runtime.metrics.MetricNames;

/** The metrics of an embedded job that its progress is read from. */
@Internal
public final class JobMetrics implements MetricReporter, AutoCloseable {

    private static final Set<String> ROW_COUNTERS =
            Set.of("numUpserts", "numInserts", "numDeletes");

    private static final Set<String> GAUGES =
            Set.of(
                    SyncSource.PHASE_GAUGE,
                    SyncSource.LAG_GAUGE,
                    MetricNames.PENDING_RECORDS,
                    MetricNames.CURRENT_EMIT_EVENT_TIME_LAG);

    /** Flink builds reporters from configuration, so the factory finds the instance by its id. */
    private static final Map<String, JobMetrics> OPEN = new ConcurrentHashMap<>();

    private final String id = UUID.randomUUID().toString();
    private final Map<String, Map<String, Counter>> rowCounters = new ConcurrentHashMap<>();
    private final Set<Counter> badRows = ConcurrentHashMap.newKeySet();

    /** These rows were counted as written when they were staged. */
    private final Set<Counter> refusedAfterStaging = ConcurrentHashMap.newKeySet();

    private final Map<Gauge<?>, String> gauges = new ConcurrentHashMap<>();

    /** Found by Flink through its service file. */
    public static final class Factory implements MetricReporterFactory {
        @Override
        public MetricReporter createMetricReporter(Properties properties) {
            return requireNonNull(OPEN.get(properties.getProperty("id")));
        }
    }

    void reportFrom(Configuration cluster) {
        OPEN.put(id, this);
        cluster.setString("metrics.reporter.db2-sync.factory.class", Factory.class.getName());
        cluster.setString("metrics.reporter.db2-sync.id", id);
    }

    @Override
    public void open(MetricConfig config) {}

    @Override
    public void close() {
        OPEN.remove(id);
    }

    @Override
    public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
        Map<String, String> variables = group.getAllVariables();
        String table = variables.get("<table>");
        if (table != null && ROW_COUNTERS.contains(name)) {
            rowCounters
                    .computeIfAbsent(table, unused -> new ConcurrentHashMap<>())
                    .put(name + variables.get("<task_attempt_id>"), (Counter) metric);
        } else if (name.equals("numBadRows")) {
            badRows.add((Counter) metric);
            if (variables.getOrDefault("<operator_name>", "").endsWith("Committer")) {
                refusedAfterStaging.add((Counter) metric);
            }
        } else if (GAUGES.contains(name)) {
            gauges.put((Gauge<?>) metric, name);
        }
    }

    /** Counters are kept, so that their rows still count after a restart and at the end. */
    @Override
    public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {
        gauges.remove(metric);
    }

    /** The rows sent to each Db2 table, by its name. */
    public Map<String, Long> rowsByTable() {
        Map<String, Long> rows = new TreeMap<>();
        rowCounters.forEach((table, counters) -> rows.put(table, sum(counters.values())));
        return rows;
    }

    public long badRows() {
        return sum(badRows);
    }

    public boolean wereAllBad() {
        long rows = rowsByTable().values().stream().mapToLong(Long::longValue).sum();
        return badRows() > 0 && rows <= sum(refusedAfterStaging);
    }

    private static long sum(Collection<Counter> counters) {
        return counters.stream().mapToLong(Counter::getCount).sum();
    }

    Optional<String> phase() {
        return valuesOf(SyncSource.PHASE_GAUGE).map(String::valueOf).max(Comparator.naturalOrder());
    }

    /** The records that Kafka has and the source has not yet read. */
    Optional<Long> recordsBehind() {
        return valuesOf(MetricNames.PENDING_RECORDS).map(Long.class::cast).reduce(Long::sum);
    }

    Optional<Duration> lag() {
        // Flink's lag is that of the last record, which says nothing once all are read.
        Optional<Duration> ofKafka =
                recordsBehind()
                        .map(
                                behind ->
                                        behind == 0
                                                ? Duration.ZERO
                                                : longest(MetricNames.CURRENT_EMIT_EVENT_TIME_LAG)
                                                        .orElse(Duration.ZERO));
        return longest(SyncSource.LAG_GAUGE).or(() -> ofKafka);
    }

    private Optional<Duration> longest(String gauge) {
        return valuesOf(gauge)
                .map(millis -> Duration.ofMillis(Math.max(0, (Long) millis)))
                .max(Comparator.naturalOrder());
    }

    private Stream<Object> valuesOf(String name) {
        return gauges.entrySet().stream()
                .filter(gauge -> gauge.getValue().equals(name))
                .<Object>map(gauge -> gauge.getKey().getValue())
                .filter(Objects::nonNull);
    }
}
