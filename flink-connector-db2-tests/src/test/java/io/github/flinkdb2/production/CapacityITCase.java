// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.production;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Transactions against the sizes of Db2's lock list and log. */
class CapacityITCase extends ProductionTestBase {
    private static final int ROWS = 4000;

    /** Without a timer or a checkpoint, only a limit on its size ends a flush. */
    @BeforeEach
    void flushOnlyBySize() {
        with("sink.buffer-flush.interval=0", "sink.max-retries=0", "connection.lock-timeout=1s")
                .manualCheckpoints();
    }

    /** A list of 800 locks. With all of it open to one writer, the writers must still share it. */
    @ParameterizedTest
    @CsvSource({"1, 25", "4, 25", "4, 100"})
    void aLoadTakesNoTableLock(int writers, String maxlocks) throws SQLException {
        createItems();
        db.embedded().configure("locklist", "50");
        db.embedded().configure("maxlocks", maxlocks);

        try (Connection application = db.connect();
                Statement statement = application.createStatement()) {
            application.setAutoCommit(false);
            statement.execute("INSERT INTO APP.ITEMS VALUES (-1, 'open')");
            job.parallelism(writers).sendAll(inserts(ITEMS, 0, ROWS)).run();
            application.rollback();
        }

        assertThat(count("APP.ITEMS")).isEqualTo(ROWS);
        assertThat(db.embedded().lockEscalations()).isZero();
    }

    @Test
    void deadLettersCountAsRows() {
        createItems();
        db.embedded().configure("locklist", "50");
        List<Change> tooLong =
                IntStream.range(0, 300).mapToObj(id -> insert(ITEMS, id, "x".repeat(11))).toList();

        with("sink.bad-rows=dead-letter").sendAll(tooLong).run();

        assertThat(count("FLINK_DB2_DEAD_LETTERS")).isEqualTo(300);
        assertThat(db.embedded().lockEscalations()).isZero();
    }

    /** A delete carries only its key, but Db2 logs the whole row. */
    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void wideRowsAndTheirDeletesFitTheLog(int writers) {
        db.execute("CREATE TABLE APP.ITEMS (ID INTEGER NOT NULL PRIMARY KEY, NAME VARCHAR(3000))");
        db.embedded().configure("logfilsiz", "32");
        db.embedded().configure("logprimary", "2");
        db.embedded().configure("logsecond", "2");
        String wide = "x".repeat(3000);

        job.parallelism(writers)
                .sendAll(IntStream.range(0, 500).mapToObj(id -> insert(ITEMS, id, wide)).toList())
                .start()
                .checkpoint();
        assertThat(count("APP.ITEMS")).isEqualTo(500);
        job.sendAll(IntStream.range(1, 500).mapToObj(id -> delete(ITEMS, id, null)).toList())
                .finish();

        assertThat(query("SELECT ID FROM APP.ITEMS")).containsExactly("0");
    }

    /** Both a partial row after a delete and a change of key need a DELETE and a MERGE. */
    @Test
    void aReplacedRowIsNeverMissingBetweenTwoTransactions() {
        createItems();
        job.sendAll(inserts(ITEMS, 0, 100)).run();
        nextJob();
        flushOnlyBySize();
        db.embedded().configure("locklist", "10");
        List<Long> counts = new CopyOnWriteArrayList<>();
        db.embedded()
                .faults()
                .after(Call.COMMIT)
                .matching("ITEMS")
                .times(Integer.MAX_VALUE)
                .run(() -> counts.add(count("APP.ITEMS")));

        for (int id = 0; id < 100; id += 2) {
            job.send(delete(ITEMS, id, null), insert(ITEMS, id, Change.ABSENT));
            job.send(before(ITEMS, id + 1, "old"), update(ITEMS, id + 1000, "moved"));
        }
        job.run();

        assertThat(counts).hasSizeGreaterThan(1).containsOnly(100L);
    }

    @ParameterizedTest
    @CsvSource({"50 AUTOMATIC, true", "100000, true", "50, false"})
    void aListThatIsLargeSelfTuningOrUnknownLeavesTheFlushWhole(String list, boolean readable) {
        createItems();
        db.embedded().configure("locklist", list);
        db.embedded().setConfigReadable(readable);
        Fault commits =
                db.embedded()
                        .faults()
                        .after(Call.COMMIT)
                        .matching("ITEMS")
                        .times(Integer.MAX_VALUE)
                        .delay(Duration.ZERO);

        job.sendAll(inserts(ITEMS, 0, ROWS)).run();

        assertThat(count("APP.ITEMS")).isEqualTo(ROWS);
        assertThat(commits.fired()).isOne();
    }

    @Test
    void anEscalationUnderXaNamesTheRowsThatFitAndThatManyGetThrough() {
        createItems();
        db.embedded().configure("locklist", "50");
        db.embedded().configure("maxlocks", "25");

        Db2SinkException failure =
                job.exactlyOnce().parallelism(4).sendAll(inserts(ITEMS, 0, ROWS)).runToFailure();

        assertThat(failure)
                .hasMessageContainingAll(
                        "SQLCODE=-911", "raise locklist", "more than 50 rows in a checkpoint");
        int escalations = db.embedded().lockEscalations();
        assertThat(escalations).isPositive();

        nextJob();
        flushOnlyBySize();
        job.exactlyOnce().parallelism(4).start();
        for (int first = 0; first < 600; first += 4 * 50) {
            job.sendAll(inserts(ITEMS, first, first + 4 * 50)).checkpoint();
        }
        job.finish();

        assertThat(count("APP.ITEMS")).isEqualTo(600);
        assertThat(db.embedded().lockEscalations()).isEqualTo(escalations);
    }
}
