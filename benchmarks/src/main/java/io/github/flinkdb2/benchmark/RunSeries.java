// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The runs of one contender on one workload. */
final class RunSeries {
    private final List<Measurement> runs = new ArrayList<>();

    void add(Measurement run) {
        runs.add(run);
    }

    double median(ToDoubleFunction<Measurement> figure) {
        double[] sorted = runs.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    int size() {
        return runs.size();
    }

    double rate() {
        return median(Measurement::rate);
    }

    DoubleSummaryStatistics rates() {
        return runs.stream().mapToDouble(Measurement::rate).summaryStatistics();
    }
}
