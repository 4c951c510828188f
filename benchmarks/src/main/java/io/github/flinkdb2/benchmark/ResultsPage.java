// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import static org.apache.flink.util.Preconditions.checkArgument;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Puts a run's results into a Markdown page. */
final class ResultsPage {
    private static final String BEGIN = "<!-- results: begin -->";
    private static final String END = "<!-- results: end -->";

    private ResultsPage() {}

    static void update(Path page, Path results, Path chart) throws IOException {
        String text = Files.readString(page);
        int begin = text.indexOf(BEGIN);
        int end = text.indexOf(END);
        checkArgument(
                begin >= 0 && end > begin,
                "%s needs the lines %s and %s. The results are in %s.",
                page,
                BEGIN,
                END,
                results);
        String section = BEGIN + "\n\n" + Files.readString(results);
        Files.writeString(page, text.substring(0, begin) + section + text.substring(end));
        if (Files.exists(chart)) {
            Path beside = page.resolveSibling(ThroughputChart.FILE_NAME);
            Files.copy(chart, beside, StandardCopyOption.REPLACE_EXISTING);
        }
    }
}
