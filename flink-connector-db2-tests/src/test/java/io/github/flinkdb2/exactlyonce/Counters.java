// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.exactlyonce;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.support.TestDatabase;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Incrementing UPDATEs on a few rows: any repeat or loss shows in the sums. */
final class Counters {
    private static final int ROWS = 20;

    private final TestDatabase db;
    private final SinkJob job;
    private final long[] expected = new long[ROWS];
    private final Random random = new Random(7);

    Counters(TestDatabase db, SinkJob job) {
        this.db = db;
        this.job = job;
        db.execute(
                "CREATE TABLE APP.COUNTERS (ID INTEGER NOT NULL PRIMARY KEY, N BIGINT NOT NULL)",
                "ALTER TABLE APP.COUNTERS VOLATILE");
        IntStream.range(0, ROWS)
                .forEach(id -> db.execute("INSERT INTO APP.COUNTERS VALUES (" + id + ", 0)"));
        job.statement("UPDATE APP.COUNTERS SET N = N + 1 WHERE ID = ?", id -> new Object[] {id}, 1);
    }

    void increment(int times) {
        List<Integer> ids = random.ints(times, 0, ROWS).boxed().toList();
        ids.forEach(id -> expected[id]++);
        job.sendAll(ids);
    }

    void assertExact() {
        assertThat(db.query("SELECT N FROM APP.COUNTERS ORDER BY ID"))
                .extracting(row -> row.get(0))
                .containsExactly(Arrays.stream(expected).boxed().toArray());
    }
}
