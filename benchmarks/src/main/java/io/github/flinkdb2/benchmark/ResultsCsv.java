// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;

/** Writes each median in changes per second, under the names that the options use. */
final class ResultsCsv {
    private final Path file;

    ResultsCsv(Path file) throws IOException {
        this.file = Files.writeString(file, "database,workload,contender,median\n");
    }

    void add(BenchmarkDatabase.Id database, Enum<?> workload, Enum<?> contender, RunSeries series)
            throws IOException {
        String line =
                String.format(
                        Locale.ROOT,
                        "%s,%s,%s,%.0f\n",
                        database,
                        workload,
                        contender,
                        series.rate());
        Files.writeString(file, line.toLowerCase(Locale.ROOT), StandardOpenOption.APPEND);
    }
}
