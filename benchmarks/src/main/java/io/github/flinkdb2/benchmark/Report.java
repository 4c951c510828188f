// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import java.io.PrintStream;
import java.util.List;
import java.util.Locale;

/** Writes Markdown line by line, so that an interrupted run keeps what it has measured. */
final class Report {
    private final List<PrintStream> outputs;

    Report(PrintStream... outputs) {
        this.outputs = List.of(outputs);
    }

    void line(String text) {
        for (PrintStream output : outputs) {
            output.println(text);
            output.flush();
        }
    }

    void paragraph(String text) {
        line(text);
        line("");
    }

    void heading(String text) {
        paragraph("### " + text);
    }

    void startTable(String... columns) {
        row(columns);
        line("|" + "---|".repeat(columns.length));
    }

    void row(String... cells) {
        line("| " + String.join(" | ", cells) + " |");
    }

    void endTable() {
        line("");
    }

    static String whole(double value) {
        return Double.isNaN(value) ? "" : String.format(Locale.ROOT, "%,.0f", value);
    }

    static String tenths(double value) {
        return Double.isNaN(value) ? "" : String.format(Locale.ROOT, "%.1f", value);
    }

    static String hundredths(double value) {
        return String.format(Locale.ROOT, "%.2f", value);
    }

    static String range(double min, double max) {
        return whole(min) + " to " + whole(max);
    }

    static String range(RunSeries series) {
        return series.size() == 1
                ? "one run"
                : range(series.rates().getMin(), series.rates().getMax());
    }
}
