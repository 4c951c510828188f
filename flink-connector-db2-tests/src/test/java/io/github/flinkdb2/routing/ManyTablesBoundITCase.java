// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.routing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.writing.JobTestBase;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A job that gets a new table every day does not grow. */
class ManyTablesBoundITCase extends JobTestBase {
    private static final int CACHED = 3;

    @ParameterizedTest
    @CsvSource({"AT_LEAST_ONCE, 1", "XA, 4", "STAGED, 4"})
    void checkpointsAndMetricsStopGrowingAndAnOldTableStillWorks(Delivery delivery, int writers)
            throws IOException {
        SinkJob job =
                job().delivery(delivery)
                        .parallelism(writers)
                        .set(Db2SinkOptions.MAX_CACHED_TABLES, CACHED)
                        .manualCheckpoints()
                        .start();
        long early = sizeAfterDays(job, 10, 18);
        long late = sizeAfterDays(job, 18, 34);
        job.send(update(day(10), 1, 2), update(day(11), 1, 2), update(day(10), 1, 3)).finish();

        // Only the numbers in the origins of events may be longer.
        assertThat(late).isLessThan(early + 20 * writers);
        assertThat(job.metricNames().stream().filter(name -> name.endsWith(".numUpserts")).count())
                .isBetween(1L, (CACHED + 1L) * writers);
        assertThat(rows("SELECT V FROM APP.DAY10 UNION ALL SELECT V FROM APP.DAY33"))
                .containsExactlyInAnyOrder("3", "1");
    }

    private static long sizeAfterDays(SinkJob job, int from, int to) throws IOException {
        IntStream.range(from, to).forEach(day -> job.send(insert(day(day), 1, 1)));
        job.checkpoint();
        // This one has no transaction to commit, so its size shows what the sink remembers.
        job.checkpoint();
        return Files.size(Path.of(URI.create(job.checkpoint())).resolve("_metadata"));
    }

    private static TableSchema day(int number) {
        return keyed("day" + number, integer("v"));
    }
}
