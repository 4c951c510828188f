// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.support;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/** Keeps the metrics of each job, also those of attempts that have ended. */
public final class RecordedMetrics implements MetricReporterFactory, MetricReporter {
    private static final Map<String, Queue<Entry>> BY_JOB = new ConcurrentHashMap<>();

    private record Entry(String identifier, Metric metric) {}

    /** The sum of the counters and gauges whose identifier ends in a dot and this text. */
    static long sum(JobID job, String name) {
        // Flink may replace the dots in a group's name.
        return entries(job)
                .filter(
                        entry ->
                                entry.identifier
                                        .replace('_', '.')
                                        .endsWith("." + name.replace('_', '.')))
                .mapToLong(
                        entry ->
                                entry.metric instanceof Counter counter
                                        ? counter.getCount()
                                        : ((Number) ((Gauge<?>) entry.metric).getValue())
                                                .longValue())
                .sum();
    }

    static List<String> identifiers(JobID job) {
        return entries(job).map(Entry::identifier).toList();
    }

    static void forget(JobID job) {
        BY_JOB.remove(job.toString());
    }

    private static Stream<Entry> entries(JobID job) {
        return BY_JOB.getOrDefault(job.toString(), new ArrayDeque<>()).stream();
    }

    @Override
    public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
        Map<String, String> variables = group.getAllVariables();
        if (variables.containsKey("<operator_id>")) {
            BY_JOB.computeIfAbsent(variables.get("<job_id>"), job -> new ConcurrentLinkedQueue<>())
                    .add(new Entry(group.getMetricIdentifier(name), metric));
        }
    }

    @Override
    public MetricReporter createMetricReporter(Properties properties) {
        return this;
    }

    @Override
    public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {}

    @Override
    public void open(MetricConfig config) {}

    @Override
    public void close() {}
}
