// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import java.io.PrintStream;
import java.util.List;
import java.util.Locale;

/** Markdown, written line by line so that a run that is cut short keeps what it measured. */
final class Report {
    /** A goal and how the run did against it. */
    record Verdict(String measure, String result, String target, boolean met) {
        static Verdict atLeast(String measure, double ratio, double target) {
            return new Verdict(measure, ratio(ratio), "at least " + target, ratio >= target);
        }
    }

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

    void verdicts(List<Verdict> verdicts) {
        if (!verdicts.isEmpty()) {
            startTable("Measure", "Result", "Target", "Verdict");
            verdicts.forEach(
                    each ->
                            row(
                                    each.measure(),
                                    each.result(),
                                    each.target(),
                                    each.met() ? "met" : "**missed**"));
            endTable();
        }
    }

    static String whole(double value) {
        return Double.isNaN(value) ? "" : String.format(Locale.ROOT, "%,.0f", value);
    }

    static String tenths(double value) {
        return Double.isNaN(value) ? "" : String.format(Locale.ROOT, "%.1f", value);
    }

    static String ratio(double value) {
        return String.format(Locale.ROOT, "%.2f", value);
    }

    static String range(double min, double max) {
        return whole(min) + " to " + whole(max);
    }

    static String range(Series series) {
        return range(series.rates().getMin(), series.rates().getMax());
    }
}
