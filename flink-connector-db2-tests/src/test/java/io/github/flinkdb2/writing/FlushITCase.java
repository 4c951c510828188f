// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.writing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.configuration.MemorySize;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FlushITCase extends JobTestBase {
    private static final TableSchema NOTES = keyed("notes", Column.of("note", ColumnType.STRING));
    private static final TableSchema OTHERS = keyed("others", Column.of("note", ColumnType.STRING));

    /** Far more rows than a writer needs before it flushes early. */
    private static final int LARGE_BATCH = 10_000;

    @BeforeEach
    void createTables() {
        db.execute(
                "CREATE TABLE APP.NOTES (ID INT NOT NULL PRIMARY KEY, NOTE VARCHAR(30000))",
                "CREATE TABLE APP.OTHERS (ID INT NOT NULL PRIMARY KEY, NOTE VARCHAR(30000))");
    }

    @Test
    void flushesWhenSoManyKeysAreBufferedOverAllTables() {
        SinkJob job = job().set(Db2SinkOptions.FLUSH_MAX_ROWS, 3).start();

        job.send(
                        insert(NOTES, 1, "a"),
                        update(NOTES, 1, "b"),
                        insert(OTHERS, 2, "c"),
                        insert(NOTES, 3, "d"),
                        insert(NOTES, 4, "e"))
                .awaitThat(() -> !stored().isEmpty());

        assertThat(stored()).containsExactly("1", "2", "3");
        job.finish();
        assertThat(stored()).containsExactly("1", "2", "3", "4");
    }

    @Test
    void flushesWhenSoManyBytesAreBufferedOverAllTables() {
        String large = "x".repeat(20_000);
        SinkJob job =
                job().set(Db2SinkOptions.FLUSH_MAX_ROWS, 0)
                        .set(Db2SinkOptions.FLUSH_MAX_BYTES, MemorySize.parse("64kb"))
                        .start();

        job.send(
                        insert(NOTES, 1, large),
                        insert(OTHERS, 2, large),
                        insert(NOTES, 3, large),
                        insert(OTHERS, 4, large),
                        insert(NOTES, 5, "small"))
                .awaitThat(() -> stored().contains("4"));

        assertThat(stored()).containsExactly("1", "2", "3", "4");
    }

    @Test
    void flushesALargeBatchEarlyWhileDb2IsIdle() {
        SinkJob job = withRoomFor(10 * LARGE_BATCH).start();

        IntStream.range(0, LARGE_BATCH).forEach(id -> job.send(insert(NOTES, id, "a")));

        job.awaitThat(() -> !stored().isEmpty());
    }

    @Test
    void keepsASmallBatchUntilItIsDue() {
        SinkJob job = withRoomFor(10 * LARGE_BATCH);
        IntStream.range(0, 200).forEach(i -> job.send(update(NOTES, i % 100, "a")));

        job.run();

        assertThat(job.metric("APP.NOTES.numUpserts")).as("one write for each key").isEqualTo(100);
    }

    @Test
    void keepsFillingARoomyBufferWhileManyChangesShareAKey() {
        SinkJob job = withRoomFor(10 * LARGE_BATCH);
        IntStream.range(0, LARGE_BATCH)
                .forEach(id -> job.send(update(NOTES, 0, "hot"), update(NOTES, id, "a")));

        job.run();

        assertThat(job.metric("APP.NOTES.numUpserts"))
                .as("one write for each key")
                .isEqualTo(LARGE_BATCH);
    }

    @Test
    void sendsABatchInKeyOrder() {
        db.execute("ALTER TABLE APP.NOTES ADD COLUMN ARRIVAL INT GENERATED ALWAYS AS IDENTITY");

        job().send(insert(NOTES, 10, "a"), insert(NOTES, -1, "b"), insert(NOTES, 9, "c"))
                .start()
                .finish();

        assertThat(rows("SELECT ID FROM APP.NOTES ORDER BY ARRIVAL"))
                .containsExactly("-1", "9", "10");
    }

    @Test
    void flushesALoneRowByTimerAgainAndAgain() {
        SinkJob job = timed().start();

        job.send(insert(NOTES, 1, "a")).awaitThat(() -> stored().size() == 1);
        job.send(insert(NOTES, 2, "b")).awaitThat(() -> stored().size() == 2);

        assertThat(job.hasEnded()).isFalse();
    }

    @Test
    void failsTheJobWhenATimersFlushFailsInASilentStream() {
        db.embedded().faults().before(Call.WRITE).fail(-551);

        assertThat(timed().send(insert(NOTES, 1, "a")).start().awaitFailure())
                .hasMessageContainingAll("APP.NOTES", "-551");
    }

    @Test
    void showsFlushedRowsOnlyAtTheCommitUnderExactlyOnce() {
        Fault written = db.embedded().faults().after(Call.WRITE).matching("NOTES").run(() -> {});
        SinkJob job = timed().exactlyOnce().manualCheckpoints().start();

        job.send(insert(NOTES, 1, "a")).awaitThat(() -> written.fired() == 1);
        assertThat(stored()).isEmpty();

        job.checkpoint();
        job.awaitThat(() -> stored().size() == 1);
    }

    /** The timer is on, which allows early flushes, but it never fires. */
    private SinkJob withRoomFor(int rows) {
        return job().set(Db2SinkOptions.FLUSH_INTERVAL, Duration.ofDays(1))
                .set(Db2SinkOptions.FLUSH_MAX_ROWS, rows)
                .set(Db2SinkOptions.FLUSH_MAX_BYTES, MemorySize.parse("256mb"));
    }

    private SinkJob timed() {
        return job().set(Db2SinkOptions.FLUSH_MAX_ROWS, 1000)
                .set(Db2SinkOptions.FLUSH_INTERVAL, Duration.ofMillis(100));
    }

    private List<String> stored() {
        return rows("SELECT ID FROM APP.NOTES UNION ALL SELECT ID FROM APP.OTHERS ORDER BY 1");
    }
}
