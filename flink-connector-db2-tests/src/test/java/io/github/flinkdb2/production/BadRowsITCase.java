// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.production;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.logging.log4j.Level;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadRowsITCase extends ProductionTestBase {
    private static final String LETTERS = "FLINK_DB2_DEAD_LETTERS";
    private static final String TOO_LONG = "far too long for it";
    private static final String DEAD_LETTER = "sink.bad-rows=dead-letter";

    @BeforeEach
    void createTable() {
        createItems();
    }

    private List<String> origins() {
        return query("SELECT ORIGIN FROM " + LETTERS + " ORDER BY 1");
    }

    private static Object badEvent(int id, int kind) {
        return switch (kind % 3) {
            case 0 -> "{\"cut off\": " + id;
            case 1 -> insert(ITEMS, id, TOO_LONG);
            default -> insert(ITEMS, id, "forbidden");
        };
    }

    @ParameterizedTest
    @CsvSource({"0, JSON", "1, 'Table APP.ITEMS, key (ID = 7), column NAME'", "2, SQLCODE=-545"})
    void byDefaultABadRowStopsTheJobWithoutARestart(int kind, String cause) {
        Db2SinkException failure =
                job.allowRestarts(5).runToFailure(insert(ITEMS, 1, "a"), badEvent(7, kind));

        assertThat(failure)
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("event 1", cause, "sink.bad-rows");
        assertThat(job.restarts()).isZero();
    }

    @EveryDelivery
    void oneOverlongValueInAHundredIsKeptWithItsReason(Delivery delivery) {
        LocalDateTime start = LocalDateTime.now(ZoneOffset.UTC).withNano(0);
        Change bad = insert(ITEMS, 36, TOO_LONG);

        with(DEAD_LETTER, "sink.dead-letter-table=app.rejects")
                .delivery(delivery)
                .sendAll(inserts(ITEMS, 0, 36))
                .send(bad)
                .sendAll(inserts(ITEMS, 37, 100))
                .run();

        assertThat(count("APP.ITEMS")).isEqualTo(99);
        assertThat(query("SELECT TABLE_NAME, ORIGIN, EVENT FROM APP.REJECTS"))
                .containsExactly("APP.ITEMS|event 36|" + bad);
        List<Object> letter = db.query("SELECT ERROR, REJECTED_AT FROM APP.REJECTS").get(0);
        assertThat((String) letter.get(0)).contains("ID = 36", "column NAME", "VARCHAR(10");
        assertThat((LocalDateTime) letter.get(1))
                .isBetween(start, LocalDateTime.now(ZoneOffset.UTC));
        assertThat(job.metric("numBadRows")).isOne();
        assertThat(job.metric("numRecordsSendErrors")).isOne();
        assertThat(job.metric("numRecordsSend")).isEqualTo(99);
    }

    @EveryDelivery
    void everyInputEndsInTheTargetOrAmongTheDeadLettersDespiteCrashes(Delivery delivery) {
        List<Object> events =
                IntStream.range(0, 3000)
                        .mapToObj(
                                id ->
                                        id % 100 == 50
                                                ? badEvent(id, id / 100)
                                                : insert(ITEMS, id, "n" + id))
                        .toList();
        with(DEAD_LETTER, "sink.buffer-flush.max-rows=50")
                .delivery(delivery)
                .parallelism(3)
                .manualCheckpoints()
                .allowRestarts(5)
                .start();

        job.sendAll(events.subList(0, 1000)).checkpoint();
        job.sendAll(events.subList(1000, 1500))
                .awaitThat(() -> job.metric("numBadRows") >= 13)
                .crash();
        // This time the letters are in prepared branches.
        job.holdCheckpoints().sendAll(events.subList(1500, 2000)).startCheckpoint();
        job.awaitThat(() -> delivery == Delivery.AT_LEAST_ONCE || db.waitingCommits().size() >= 3);
        job.crash().releaseCheckpoints().sendAll(events.subList(2000, 3000)).finish();

        assertThat(rows("APP.ITEMS"))
                .isEqualTo(
                        IntStream.range(0, 3000)
                                .filter(id -> id % 100 != 50)
                                .mapToObj(id -> id + "|n" + id)
                                .toList());
        List<String> bad = IntStream.range(0, 30).mapToObj(i -> "event " + (100 * i + 50)).toList();
        if (delivery != Delivery.AT_LEAST_ONCE) {
            assertThat(origins()).containsExactlyInAnyOrderElementsOf(bad);
        } else {
            assertThat(origins()).hasSameElementsAs(bad);
        }
        assertThat(db.inDoubt()).isEmpty();
    }

    @Test
    void skippedRowsAreAllCountedAndFewAreLogged() {
        try (LogCapture log = new LogCapture(Level.WARN)) {
            with("sink.bad-rows=skip")
                    .sendAll(IntStream.range(0, 300).mapToObj(id -> badEvent(id, id)).toList())
                    .run(insert(ITEMS, 1, "good"));

            assertThat(log.entries())
                    .filteredOn(entry -> entry.startsWith("A bad row was skipped"))
                    .hasSize(10)
                    .last()
                    .asString()
                    .contains("only counted");
        }
        assertThat(job.metric("numBadRows")).isEqualTo(300);
        assertThat(rows("APP.ITEMS")).containsExactly("1|good");
        assertThat(columns(LETTERS)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "-289, Add storage",
        "-551, GRANT",
        "-964, log is full",
        "-4499, connection to Db2 failed",
        "-911, lock"
    })
    void aFaultOfTheDatabaseIsNeverABadRow(int code, String advice) {
        db.embedded().faults().before(Call.WRITE).matching("\"ITEMS\"").times(100).fail(code);

        Db2SinkException failure = with(DEAD_LETTER).sendAll(inserts(ITEMS, 0, 100)).runToFailure();

        assertThat(failure)
                .isNotInstanceOf(BadInputException.class)
                .hasMessageContainingAll("APP.ITEMS", "SQLCODE=" + code, advice);
        assertThat(count(LETTERS)).isZero();
        assertThat(job.metric("numBadRows")).isZero();
    }

    @Test
    void aRepeatedFlushKeepsAndCountsItsBadRowsOnce() {
        Fault cut = db.embedded().faults().before(Call.COMMIT).matching("\"ITEMS\"").cut();

        with(DEAD_LETTER)
                .run(badEvent(0, 0), badEvent(1, 1), badEvent(2, 2), insert(ITEMS, 3, "good"));

        assertThat(cut.fired()).isOne();
        assertThat(origins()).containsExactly("event 0", "event 1", "event 2");
        assertThat(job.metric("numBadRows")).isEqualTo(3);
    }

    @Test
    void eachRowOfABatchGetsItsOwnCause() {
        db.execute("CREATE UNIQUE INDEX APP.BY_NAME ON APP.ITEMS (NAME)");

        with(DEAD_LETTER)
                .run(
                        insert(ITEMS, 1, "a"),
                        insert(ITEMS, 2, "forbidden"),
                        insert(ITEMS, 3, "a"),
                        insert(ITEMS, 4, "b"));

        assertThat(rows("APP.ITEMS")).containsExactly("1|a", "4|b");
        assertThat(query("SELECT ERROR FROM " + LETTERS + " ORDER BY ORIGIN"))
                .satisfiesExactly(
                        error -> assertThat(error).contains("ID = 2", "SQLCODE=-545"),
                        error -> assertThat(error).contains("ID = 3", "SQLCODE=-803"));
    }

    @EveryDelivery
    void aBadChangeTakesNoEarlierChangeOfItsKeyWithIt(Delivery delivery) {
        db.execute("INSERT INTO APP.ITEMS VALUES (3, 'old')");

        with(DEAD_LETTER)
                .delivery(delivery)
                .run(
                        insert(ITEMS, 1, "good"), update(ITEMS, 1, TOO_LONG),
                        insert(ITEMS, 2, "good"), update(ITEMS, 2, "forbidden"),
                        delete(ITEMS, 3, null), insert(ITEMS, 3, "forbidden"),
                        insert(ITEMS, 4, "forbidden"), update(ITEMS, 4, "fixed"));

        assertThat(rows("APP.ITEMS")).containsExactly("1|good", "2|good", "4|fixed");
        // Db2 sees the replaced insert of row 4 only where the buffer is not deduplicated.
        assertThat(origins())
                .isEqualTo(
                        List.of("event 1", "event 3", "event 5", "event 6")
                                .subList(0, delivery == Delivery.STAGED ? 4 : 3));
    }

    /** Leaves the changes in the gate, behind a prepared branch that has the keys 1 and 2. */
    private void gate(Object... changes) {
        job.exactlyOnce()
                .manualCheckpoints()
                .start()
                .send(insert(ITEMS, 1, "first"), insert(ITEMS, 2, "first"))
                .awaitRead()
                .savepoint();
        job.send(changes).awaitThat(() -> job.metric("gatedRows") > 0).awaitRead();
    }

    @Test
    void norDoesItInTheGate() {
        with(DEAD_LETTER);
        gate(
                update(ITEMS, 1, "good"),
                update(ITEMS, 1, TOO_LONG),
                update(ITEMS, 2, "good"),
                update(ITEMS, 2, "forbidden"));
        job.awaitThat(() -> job.metric("gatedRows") == 4);
        job.awaitThat(() -> job.metric("oldestPreparedBranchAgeMs") > 0);

        job.checkpoint();
        job.finish();

        assertThat(rows("APP.ITEMS")).containsExactly("1|good", "2|good");
        assertThat(origins()).containsExactly("event 3", "event 5");
    }

    @Test
    void norAfterThePolicyWasChangedAtARestore() {
        gate(update(ITEMS, 1, "held"));
        String savepoint = job.stopWithSavepoint(false);

        with("sink.bad-rows=skip")
                .send(insert(ITEMS, 5, "good"), update(ITEMS, 5, "forbidden"))
                .endInput()
                .restore(savepoint)
                .awaitSuccess();

        assertThat(rows("APP.ITEMS")).containsExactly("1|held", "2|first", "5|good");
    }

    @Test
    void anUpdateWhoseSecondElementIsBadLeavesTheRow() {
        with(DEAD_LETTER)
                .withoutCheckpoints()
                .sendAll(inserts(ITEMS, 1, 6))
                .run(
                        before(ITEMS, 1, "n1"),
                        update(ITEMS, 1, TOO_LONG),
                        before(ITEMS, 2, "n2"),
                        update(ITEMS, 2, "forbidden"),
                        before(ITEMS, 3, "n3"),
                        "{undecodable",
                        before(ITEMS, 4, "n4"),
                        update(ITEMS, null, "no key"),
                        List.of(before(ITEMS, 5, "n5"), update(ITEMS, 5, new Object())));

        assertThat(rows("APP.ITEMS")).containsExactly("1|n1", "2|n2", "3|n3", "4|n4", "5|n5");
        assertThat(origins())
                .containsExactlyInAnyOrder(
                        "event 6",
                        "event 8",
                        "event 9",
                        "event 10",
                        "event 11",
                        "event 12",
                        "event 13");
    }

    @Test
    void aRetractionBeforeABadInsertStillDeletes() {
        with(DEAD_LETTER)
                .withoutCheckpoints()
                .sendAll(inserts(ITEMS, 1, 3))
                .run(
                        before(ITEMS, 1, "n1"),
                        List.of(insert(ITEMS, 8, "lost too"), insert(ITEMS, null, "no key")));

        assertThat(rows("APP.ITEMS")).containsExactly("2|n2");
        assertThat(query("SELECT ORIGIN, TABLE_NAME FROM " + LETTERS))
                .containsExactly("event 3|APP.ITEMS");
    }

    @Test
    void anEventOfAnyLengthAndDamageIsKept() {
        String event = "\uD800 " + "表".repeat(100_000);

        with(DEAD_LETTER)
                .json(
                        (json, out) -> {
                            throw new BadInputException(json);
                        })
                .run(event);

        assertThat(query("SELECT EVENT FROM " + LETTERS))
                .containsExactly("\\ud800" + event.substring(1));
        assertThat(query("SELECT ERROR FROM " + LETTERS)).containsExactly("? " + "表".repeat(799));
    }

    @Test
    void aRowThatTheDeadLetterTableRefusesStopsTheJob() {
        db.execute(
                "CREATE TABLE APP.REJECTS (REJECTED_AT TIMESTAMP, TABLE_NAME VARCHAR(400) NOT NULL,"
                        + " ORIGIN VARCHAR(800), ERROR VARCHAR(2400), EVENT CLOB(1M))");

        assertThat(
                        with(DEAD_LETTER, "sink.dead-letter-table=APP.REJECTS")
                                .runToFailure("{undecodable"))
                .hasMessageContainingAll("dead-letter table", "TABLE_NAME");
    }

    /** Users keep this table across releases, and query it. */
    @Test
    void theDeadLetterTableKeepsItsLayoutAndFitsTheSmallestPage() {
        db.embedded().setExtendedRows(false);

        with(DEAD_LETTER).run("{undecodable");

        assertThat(columns(LETTERS))
                .containsExactly(
                        "REJECTED_AT|TIMESTAMP|10",
                        "TABLE_NAME|VARCHAR|400",
                        "ORIGIN|VARCHAR|800",
                        "ERROR|VARCHAR|2400",
                        "EVENT|CLOB|1073741824");
        assertThat(query("SELECT TABLE_NAME, EVENT FROM " + LETTERS))
                .containsExactly("null|{undecodable");
    }
}
