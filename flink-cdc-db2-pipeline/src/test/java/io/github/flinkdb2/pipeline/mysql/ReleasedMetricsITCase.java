// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.pipeline.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The MySQL source still registers the metrics in {@code tools/released}. */
class ReleasedMetricsITCase extends MySqlTestBase {

    @Test
    void aJobRegistersEveryMetric() throws IOException {
        sql("CREATE TABLE orders (id INT PRIMARY KEY)");
        String reporter = "-Dmetrics.reporter.names.factory.class=" + MetricNames.class.getName();

        try (Running job = pastSnapshot(reporter, pipeline("", ""))) {
            job.stop();
        }

        assertThat(MetricNames.REGISTERED)
                .containsAll(Files.readAllLines(Path.of("../tools/released/mysql-metrics.txt")));
    }
}
