// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.pipeline.source.SyncSource;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Map;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.SimpleCounter;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private final StringWriter output = new StringWriter();
    private final JobMetrics metrics = new JobMetrics();

    private Terminal terminal(boolean interactive) {
        return new Terminal(new PrintWriter(output), new PrintWriter(output), interactive);
    }

    private void count(String table, String name, long rows) {
        Counter counter = new SimpleCounter();
        counter.inc(rows);
        metrics.notifyOfAddedMetric(
                counter,
                name,
                new UnregisteredMetricsGroup() {
                    @Override
                    public Map<String, String> getAllVariables() {
                        return Map.of("<table>", table);
                    }
                });
    }

    private void gauge(String name, Object value) {
        metrics.notifyOfAddedMetric(
                (Gauge<Object>) () -> value, name, new UnregisteredMetricsGroup());
    }

    @Test
    void writesAPlainLineWhenThePhaseOrTheCountHasChanged() {
        ProgressDisplay progress = new ProgressDisplay(terminal(false), metrics);
        count("S.A", "numUpserts", 15_000);
        count("S.B", "numUpserts", 4_000);
        count("S.B", "numDeletes", 1_000);

        progress.update(Duration.ofSeconds(9));
        progress.update(Duration.ofSeconds(10));
        progress.update(Duration.ofSeconds(20));
        gauge(SyncSource.PHASE_GAUGE, "binlog");
        gauge(SyncSource.LAG_GAUGE, 3_200L);
        progress.update(Duration.ofSeconds(21));

        assertThat(output.toString().lines())
                .containsExactly(
                        "running: 20,000 rows, 2,000 rows/s (S.A 15,000; S.B 5,000)",
                        "binlog: 20,000 rows, 0 rows/s, lag 3 s (S.A 15,000; S.B 5,000)");
    }

    @Test
    void onATerminalAWarningErasesTheStatusFirst() {
        Terminal terminal = terminal(true);
        count("S.A", "numInserts", 1);

        new ProgressDisplay(terminal, metrics).update(Duration.ofSeconds(1));
        terminal.tell("Warning");

        assertThat(output.toString())
                .containsSubsequence("running: 1 rows", "  S.A 1", "\033[2F\033[JWarning");
    }
}
