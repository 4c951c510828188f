// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.production;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.support.Delivery;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OwnStatementsITCase extends ProductionTestBase {
    private static final String INSERT = "INSERT INTO APP.ITEMS (ID, NAME) VALUES (?, ?)";

    @BeforeEach
    void createTable() {
        createItems();
    }

    @Test
    void severalStatementsWriteSeveralTablesExactlyOnceThroughACrash() {
        db.execute(
                "CREATE TABLE APP.TOTALS (ID INTEGER NOT NULL PRIMARY KEY, N INTEGER)",
                "INSERT INTO APP.TOTALS VALUES (0, 0), (1, 0), (2, 0)",
                "CREATE TABLE APP.AUDIT (ID INTEGER, EVENT INTEGER)");
        job.statement(
                        "UPDATE APP.TOTALS SET N = N + ? WHERE ID = ?",
                        n -> new Object[] {n, (int) n % 3},
                        2)
                .statement(
                        "INSERT INTO APP.AUDIT VALUES (?, ?);",
                        n -> (int) n % 2 == 0 ? new Object[] {(int) n % 3, n} : null,
                        1);
        with("sink.buffer-flush.interval=20 ms")
                .exactlyOnce()
                .parallelism(2)
                .manualCheckpoints()
                .allowRestarts(1)
                .start();

        job.sendAll(IntStream.range(0, 150).boxed().toList()).checkpoint();
        job.sendAll(IntStream.range(150, 300).boxed().toList())
                .awaitThat(() -> job.metric("numRecordsSend") == 450)
                .crash()
                .finish();

        assertThat(rows("APP.TOTALS")).containsExactly("0|14850", "1|14950", "2|15050");
        assertThat(query("SELECT COUNT(*), COUNT(DISTINCT EVENT) FROM APP.AUDIT"))
                .containsExactly("150|150");
    }

    @EveryDelivery
    void statementsRunInTheOrderOfTheirElements(Delivery delivery) {
        job.statement("DELETE FROM APP.ITEMS WHERE ID = ?", n -> new Object[] {(int) n % 5}, 1)
                .statement(
                        INSERT, n -> new Object[] {(int) n % 5, (int) n == 99 ? null : "v" + n}, 1)
                .delivery(delivery)
                .parallelism(3)
                .sendAll(IntStream.range(0, 100).boxed().toList())
                .run();

        assertThat(rows("APP.ITEMS")).containsExactly("0|v95", "1|v96", "2|v97", "3|v98", "4|null");
    }

    @Test
    void theStatementOptionTakesTheValuesOfInsertsAndUpdates() {
        with(
                        "sink.statement=INSERT INTO APP.ITEMS (ID, NAME) VALUES (?, UPPER(CAST(? AS"
                                + " VARCHAR(10))));",
                        "sink.deletes=ignore")
                .exactlyOnce()
                .run(
                        insert(items("any"), 1, "a"),
                        before(items("any"), 1, "a"),
                        update(items("any"), 2, "b"),
                        delete(items("any"), 1, "a"));

        assertThat(rows("APP.ITEMS")).containsExactly("1|A", "2|B");
        assertThat(columns("ANY")).isEmpty();
    }

    @Test
    void theStatementOptionDropsNoDeleteSilently() {
        assertThat(with("sink.statement=" + INSERT).runToFailure(delete(ITEMS, 1, "a")))
                .hasMessageContaining("sink.statement cannot apply a delete");
    }

    @Test
    void elementsThatABinderOrDb2RefusesAreBadRows() {
        with("sink.bad-rows=dead-letter")
                .statement(
                        INSERT,
                        text ->
                                new Object[] {
                                    Integer.valueOf(((String) text).substring(0, 1)),
                                    ((String) text).substring(1)
                                })
                .run(
                        "1good",
                        "xno number",
                        "2forbidden",
                        "3far too long for it",
                        "1twice",
                        "4good");

        assertThat(rows("APP.ITEMS")).containsExactly("1|good", "4|good");
        assertThat(query("SELECT ERROR FROM FLINK_DB2_DEAD_LETTERS ORDER BY ORIGIN"))
                .zipSatisfy(
                        List.of("NumberFormatException", "-545", "-302", "-803"),
                        (error, cause) -> assertThat(error).contains(cause));
    }

    @Test
    void aWrongNumberOfValuesStopsTheJobWhateverThePolicy() {
        assertThat(
                        with("sink.bad-rows=skip")
                                .statement(INSERT, id -> new Object[] {id})
                                .runToFailure(1))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("2 markers", "1 values");
    }
}
