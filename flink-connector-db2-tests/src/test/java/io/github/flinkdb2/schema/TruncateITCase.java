// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.schema;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.TruncatePolicy;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.writing.JobTestBase;
import io.github.flinkdb2.writing.Warnings;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TruncateITCase extends JobTestBase {
    private static final TableSchema ITEMS = keyed("items");
    private static final TableSchema LOG = table("log").column(integer("id")).build();
    private static final String TRUNCATE =
            "{\"source\":{\"db\":\"app\",\"table\":\"items\"},\"op\":\"t\"}";

    @ParameterizedTest
    @CsvSource({"1, AT_LEAST_ONCE", "4, AT_LEAST_ONCE", "4, XA", "4, STAGED"})
    void appliesATruncateInOrderWithTheRowsAroundIt(int writers, Delivery delivery) {
        TableSchema kept = keyed("kept");
        SinkJob job =
                job().parallelism(writers)
                        .delivery(delivery)
                        .manualCheckpoints()
                        .set(Db2SinkOptions.TRUNCATES, TruncatePolicy.APPLY)
                        .start();
        job.send(insert(ITEMS, 0), insert(LOG, 0), insert(kept, 0)).checkpoint();
        IntStream.range(1, 10).forEach(id -> job.send(insert(ITEMS, id), insert(LOG, id)));

        job.send(
                        TRUNCATE,
                        LOG.getId(),
                        TableId.of("app", "never_seen"),
                        insert(ITEMS, 2),
                        insert(ITEMS, 10),
                        insert(LOG, 10))
                .finish();

        assertThat(rows("SELECT * FROM APP.ITEMS ORDER BY ID")).containsExactly("2", "10");
        assertThat(rows("SELECT * FROM APP.LOG")).containsExactly("10");
        assertThat(rows("SELECT * FROM APP.KEPT")).containsExactly("0");
        assertThat(tables("APP")).hasSize(3);
    }

    @Test
    void leavesTheColumnsAsTheyAre() {
        TableSchema strict = keyed("items", integer("n").notNull());

        job().set(Db2SinkOptions.TRUNCATES, TruncatePolicy.APPLY)
                .run(insert(strict, 1, 1), TRUNCATE, insert(strict, 2, 2));

        assertThat(columns("ITEMS")).containsExactly("ID INTEGER NOT NULL", "N INTEGER NOT NULL");
        assertThat(rows("SELECT * FROM APP.ITEMS")).containsExactly("2|2");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void keepsTheRowsByDefaultAndSaysSo(int writers) {
        try (Warnings warnings = new Warnings()) {
            SinkJob job =
                    job().parallelism(writers).run(insert(ITEMS, 1), TRUNCATE, insert(ITEMS, 2));

            assertThat(job.metric("numIgnoredTruncates")).isEqualTo(1);
            assertThat(warnings.containing("app.items was truncated")).hasSize(1);
        }
        assertThat(rows("SELECT * FROM APP.ITEMS ORDER BY ID")).containsExactly("1", "2");
    }

    @ParameterizedTest
    @CsvSource({"sink.truncates, fail", "sink.schema-change.behavior, exception"})
    void stopsWhereItIsToldTo(String option, String value) {
        assertThat(
                        job().sink(sink -> sink.setOptions(Map.of(option, value)))
                                .runToFailure(insert(ITEMS, 1), TRUNCATE))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("app.items was truncated");
    }
}
