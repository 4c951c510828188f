// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.production;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.Db2Sink;
import io.github.flinkdb2.Db2SinkBuilder;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.options.DataSaveMode;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SaveModesITCase extends ProductionTestBase {
    private static final String EMPTY_FIRST = "sink.data-save-mode=empty-first";
    private static final String CUSTOM = "sink.data-save-mode=custom-sql";

    @BeforeEach
    void createFilledTable() {
        createItems();
        db.execute("INSERT INTO APP.ITEMS VALUES (-1, 'old')");
    }

    private static String[] settingsOf(String mode) {
        return switch (mode) {
            case "recreate" -> new String[] {"sink.schema-save-mode=recreate"};
            case "custom-sql" -> new String[] {CUSTOM, "sink.custom-sql=DELETE FROM APP.ITEMS"};
            default -> new String[] {"sink.data-save-mode=" + mode};
        };
    }

    @ParameterizedTest
    @CsvSource({
        "recreate, AT_LEAST_ONCE",
        "recreate, XA",
        "recreate, STAGED",
        "empty-first, AT_LEAST_ONCE",
        "empty-first, XA",
        "empty-first, STAGED",
        "custom-sql, XA",
        "custom-sql, STAGED",
        "fail-if-not-empty, AT_LEAST_ONCE"
    })
    void aModeRunsOnceAcrossRestartsAndRestores(String mode, Delivery delivery) {
        if (mode.equals("fail-if-not-empty")) {
            db.execute("DELETE FROM APP.ITEMS");
        }
        with(settingsOf(mode))
                .delivery(delivery)
                .parallelism(2)
                .manualCheckpoints()
                .allowRestarts(2)
                .set(Db2SinkOptions.FLUSH_INTERVAL, Duration.ofMillis(20))
                .start();

        // No checkpoint exists yet, so only the database can know that the mode has run.
        job.sendAll(inserts(ITEMS, 0, 10)).awaitThat(() -> job.metric("numRecordsSend") == 10);
        db.execute("INSERT INTO APP.ITEMS VALUES (100, 'outsider')");
        job.crash().checkpoint();
        job.sendAll(inserts(ITEMS, 10, 20)).crash().awaitRead();
        String savepoint = job.stopWithSavepoint(false);
        job.parallelism(3)
                .sendAll(inserts(ITEMS, 20, 30))
                .endInput()
                .restore(savepoint)
                .awaitSuccess();

        assertThat(rows("APP.ITEMS"))
                .hasSize(31)
                .startsWith("0|n0")
                .endsWith("29|n29", "100|outsider");
        assertThat(columns("ITEMS"))
                .contains(mode.equals("recreate") ? "NAME|VARCHAR|40" : "NAME|VARCHAR|10");
    }

    @ParameterizedTest
    @CsvSource({
        "recreate, DDL, DROP TABLE",
        "empty-first, DDL, TRUNCATE",
        "custom-sql, WRITE, DELETE FROM APP.ITEMS"
    })
    void parallelInputsWaitForTheOneThatRunsTheMode(String mode, Call call, String sql) {
        Fault runs =
                db.embedded()
                        .faults()
                        .before(call)
                        .matching(sql)
                        .times(100)
                        .delay(Duration.ofMillis(300));
        Db2SinkBuilder<Long> sink =
                Db2Sink.<Long>builder()
                        .setUrl(db.url())
                        .setDecoder((id, out) -> out.emit(insert(ITEMS, id.intValue(), "new")));
        for (String setting : settingsOf(mode)) {
            sink.setOptions(Map.of(setting.split("=")[0], setting.split("=")[1]));
        }

        job.alongside(
                        env ->
                                env.fromSequence(0, 399)
                                        .setParallelism(4)
                                        .sinkTo(sink.build())
                                        .setParallelism(2))
                .run();

        assertThat(runs.fired()).isOne();
        assertThat(rows("APP.ITEMS")).hasSize(400).startsWith("0|new");
    }

    @Test
    void aNewJobAppliesTheModeAgain() {
        with(EMPTY_FIRST).run(insert(ITEMS, 1, "first"));
        nextJob();
        with(EMPTY_FIRST).run(insert(ITEMS, 2, "second"));

        assertThat(rows("APP.ITEMS")).containsExactly("2|second");
    }

    private String runToSavepoint() {
        return job.start().send(insert(ITEMS, 1, "a")).awaitRead().stopWithSavepoint(false);
    }

    @Test
    void aModeAddedAtARestoreIsNotApplied() {
        String savepoint = runToSavepoint();

        with(EMPTY_FIRST).send(insert(ITEMS, 2, "b")).endInput().restore(savepoint).awaitSuccess();

        assertThat(rows("APP.ITEMS")).containsExactly("-1|old", "1|a", "2|b");
    }

    @Test
    void aRestoreEmptiesNothingAfterTheClaimsWereDropped() {
        with(EMPTY_FIRST);
        String savepoint = runToSavepoint();
        db.execute("DROP TABLE FLINK_DB2_SAVE_MODES");

        job.send(insert(ITEMS, 2, "b")).endInput().restore(savepoint).awaitSuccess();

        assertThat(rows("APP.ITEMS")).containsExactly("1|a", "2|b");
    }

    @Test
    void aTableFirstSeenAfterARestoreIsStillEmptied() {
        db.execute(
                "CREATE TABLE APP.LATE (ID INTEGER NOT NULL PRIMARY KEY, NAME VARCHAR(10))",
                "INSERT INTO APP.LATE VALUES (-1, 'old')");
        with(EMPTY_FIRST);
        String savepoint = runToSavepoint();

        job.send(insert(items("late"), 2, "b")).endInput().restore(savepoint).awaitSuccess();

        assertThat(rows("APP.LATE")).containsExactly("2|b");
    }

    @Test
    void customSqlMayBeATruncateCopiedFromAScriptAndRunsWithoutInput() {
        with(CUSTOM, "sink.custom-sql=TRUNCATE TABLE APP.ITEMS IMMEDIATE;\r\n").run();

        assertThat(rows("APP.ITEMS")).isEmpty();
    }

    @Test
    void eachSinkOfAJobRunsItsOwnCustomSql() {
        try (SinkJob other = new SinkJob(db)) {
            other.set(Db2SinkOptions.DATA_SAVE_MODE, DataSaveMode.CUSTOM_SQL)
                    .set(Db2SinkOptions.CUSTOM_SQL, "INSERT INTO APP.ITEMS VALUES (2, 'b')")
                    .endInput();

            with(CUSTOM, "sink.custom-sql=INSERT INTO APP.ITEMS VALUES (1, 'a')")
                    .alongside(env -> other.addTo(env, "other"))
                    .run();
        }

        assertThat(rows("APP.ITEMS")).containsExactly("-1|old", "1|a", "2|b");
    }

    @Test
    void customSqlThatFailedRunsAgainAtTheRestart() {
        Fault fault = db.embedded().faults().after(Call.WRITE).matching("ID - 1").fail(-289);

        with(CUSTOM, "sink.custom-sql=UPDATE APP.ITEMS SET ID = ID - 1").allowRestarts(1).run();

        assertThat(fault.fired()).isOne();
        assertThat(rows("APP.ITEMS")).containsExactly("-2|old");
    }

    @Test
    void failIfNotEmptyLeavesAFilledTableAlone() {
        assertThat(
                        with("sink.data-save-mode=fail-if-not-empty")
                                .runToFailure(insert(ITEMS, 1, "a")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("APP.ITEMS has rows", "empty-first");
        assertThat(rows("APP.ITEMS")).containsExactly("-1|old");
    }

    @Test
    void aParentWithChildrenCannotBeEmptiedAndTheErrorSaysHow() {
        db.execute(
                "CREATE TABLE APP.PARTS (ITEM INTEGER REFERENCES APP.ITEMS (ID))",
                "INSERT INTO APP.PARTS VALUES (-1)");

        assertThat(with(EMPTY_FIRST).runToFailure(insert(ITEMS, 1, "a")))
                .hasMessageContainingAll(
                        "APP.ITEMS cannot be emptied", "custom-sql", "SQLCODE=-532");
    }

    @ParameterizedTest
    @ValueSource(strings = {"fail-if-missing", "ignore"})
    void theseModesCreateNoTable(String mode) {
        assertThat(
                        with("sink.schema-save-mode=" + mode)
                                .runToFailure(insert(items("absent"), 1, "a")))
                .hasMessageContainingAll("APP.ABSENT does not exist", mode);
        assertThat(columns("ABSENT")).isEmpty();
    }

    @Test
    void byDefaultRowsStayAndNoTableOfClaimsIsMade() {
        job.run(insert(ITEMS, 1, "a"), insert(items("fresh"), 1, "a"));

        assertThat(rows("APP.ITEMS")).containsExactly("-1|old", "1|a");
        assertThat(rows("APP.FRESH")).containsExactly("1|a");
        assertThat(columns("FLINK_DB2_SAVE_MODES")).isEmpty();
    }

    /** A job that is restored under a later release reads these rows. */
    @Test
    void theTableOfClaimsKeepsItsLayout() {
        with(EMPTY_FIRST, "sink.save-mode-table=APP.CLAIMS").run(insert(ITEMS, 1, "a"));

        assertThat(columns("CLAIMS"))
                .containsExactly(
                        "CLAIM|VARCHAR|144", "TARGET|VARCHAR|1040", "APPLIED_AT|TIMESTAMP|10");
        assertThat(
                        query(
                                "SELECT COLNAME FROM SYSCAT.COLUMNS WHERE TABNAME = 'CLAIMS' AND"
                                        + " KEYSEQ > 0"))
                .containsExactly("CLAIM");
        assertThat(query("SELECT TARGET FROM APP.CLAIMS"))
                .containsExactlyInAnyOrder("*", "APP.ITEMS");
    }
}
