// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.run;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Shows phase, rate, lag and rows per table: in place on a terminal, else as plain lines. */
final class ProgressDisplay {
    private static final Duration REDRAW_INTERVAL = Duration.ofSeconds(1);
    private static final Duration LINE_INTERVAL = Duration.ofSeconds(10);
    private static final int TABLES_SHOWN = 10;

    private final Terminal terminal;
    private final JobMetrics metrics;
    private Duration shownAt = Duration.ZERO;
    private long shownRows;
    private String shownPhase = "";

    ProgressDisplay(Terminal terminal, JobMetrics metrics) {
        this.terminal = terminal;
        this.metrics = metrics;
    }

    /** Shows the progress if an update is due. {@code now} is the time since the job started. */
    void update(Duration now) {
        String phase = metrics.phase().orElse(shownPhase);
        Duration elapsed = now.minus(shownAt);
        boolean due =
                elapsed.compareTo(terminal.isInteractive() ? REDRAW_INTERVAL : LINE_INTERVAL) >= 0;
        if (!due && phase.equals(shownPhase)) {
            return;
        }
        Map<String, Long> tables = metrics.rowsByTable();
        long rows = tables.values().stream().mapToLong(Long::longValue).sum();
        String headline =
                String.format(
                        Locale.ROOT,
                        "%s: %,d rows, %,d rows/s%s",
                        phase.isEmpty() ? "running" : phase,
                        rows,
                        (rows - shownRows) * 1000 / Math.max(1, elapsed.toMillis()),
                        metrics.lag().map(lag -> ", lag " + lag.toSeconds() + " s").orElse("")
                                + metrics.recordsBehind()
                                        .map(
                                                behind ->
                                                        String.format(
                                                                Locale.ROOT,
                                                                ", %,d records behind",
                                                                behind))
                                        .orElse(""));
        if (terminal.isInteractive()) {
            List<String> lines = new ArrayList<>(List.of(headline));
            busiest(tables).forEach(table -> lines.add("  " + table));
            terminal.showStatus(lines);
        } else if (rows != shownRows || !phase.equals(shownPhase)) {
            terminal.tell(
                    tables.isEmpty()
                            ? headline
                            : headline + " (" + String.join("; ", busiest(tables)) + ")");
        }
        shownAt = now;
        shownRows = rows;
        shownPhase = phase;
    }

    private static List<String> busiest(Map<String, Long> tables) {
        List<String> lines =
                tables.entrySet().stream()
                        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                        .limit(TABLES_SHOWN)
                        .map(ProgressDisplay::describe)
                        .collect(Collectors.toCollection(ArrayList::new));
        if (tables.size() > TABLES_SHOWN) {
            lines.add((tables.size() - TABLES_SHOWN) + " more tables");
        }
        return lines;
    }

    private static String describe(Map.Entry<String, Long> table) {
        return String.format(Locale.ROOT, "%s %,d", table.getKey(), table.getValue());
    }
}
