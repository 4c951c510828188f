// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Draws a bar for the median of each row of the throughput tables, with a line from the slowest run
 * to the fastest.
 */
final class ThroughputChart {
    static final String FILE_NAME = "throughput.svg";

    private static final int COLUMNS = 2;
    private static final int PANEL_WIDTH = 530;
    private static final int PANEL_HEIGHT = 170;
    private static final int LABEL_WIDTH = 150;
    private static final int BAR_WIDTH = 220;
    private static final int LINE_HEIGHT = 19;
    private static final int TOP = 36;

    private final Path file;
    private final List<String> panels = new ArrayList<>();

    ThroughputChart(Path file) {
        this.file = file;
    }

    /** Adds a panel, with a scale of its own, and writes the file again. */
    void add(String title, Map<Contender.Id, RunSeries> results) throws IOException {
        double fastest =
                results.values().stream()
                        .mapToDouble(series -> series.rates().getMax())
                        .max()
                        .orElseThrow();
        int left = 10 + panels.size() % COLUMNS * PANEL_WIDTH;
        int top = TOP + panels.size() / COLUMNS * PANEL_HEIGHT;
        StringBuilder panel = new StringBuilder();
        panel.append(format("<g transform='translate(%d %d)'>%n", left, top));
        panel.append(format("<text y='12' font-weight='bold'>%s</text>%n", title));
        int y = 22;
        for (Map.Entry<Contender.Id, RunSeries> each : results.entrySet()) {
            panel.append(bar(each.getKey(), each.getValue(), y, BAR_WIDTH / fastest));
            y += LINE_HEIGHT;
        }
        panels.add(panel + "</g>\n");
        Files.writeString(
                file,
                format(
                        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d'"
                            + " font-family='sans-serif' font-size='12'>%n<rect width='100%%'"
                            + " height='100%%' fill='white'/>%n<text x='10' y='20'>Changes per"
                            + " second: median, and slowest to fastest run. Each panel has its own"
                            + " scale.</text>%n%s</svg>%n",
                        COLUMNS * PANEL_WIDTH,
                        TOP + (panels.size() + COLUMNS - 1) / COLUMNS * PANEL_HEIGHT,
                        String.join("", panels)));
    }

    private static String bar(Contender.Id contender, RunSeries series, int y, double scale) {
        double slowest = LABEL_WIDTH + scale * series.rates().getMin();
        double fastest = LABEL_WIDTH + scale * series.rates().getMax();
        String rate = Report.whole(series.rate());
        return format("<text y='%d'>%s</text>", y + 11, contender.title)
                + format(
                        "<rect x='%d' y='%d' width='%.1f' height='14' fill='%s'/>",
                        LABEL_WIDTH, y, scale * series.rate(), colour(contender))
                + format("<path d='M%.1f %dH%.1f' stroke='#222'/>", slowest, y + 7, fastest)
                + format("<text x='%.1f' y='%d'>%s</text>%n", fastest + 5, y + 11, rate);
    }

    private static String colour(Contender.Id contender) {
        return switch (contender) {
            case SINK, SINK_XA, SINK_STAGED, SINK_DEAD_LETTER -> "#4c8fd6";
            case JDBC, JDBC_TUNED -> "#e8a04a";
            case LOOP -> "#b0b0b0";
        };
    }

    private static String format(String template, Object... values) {
        return String.format(Locale.ROOT, template, values);
    }
}
