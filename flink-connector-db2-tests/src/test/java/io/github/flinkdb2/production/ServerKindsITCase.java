// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.production;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.apache.logging.log4j.Level;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs on databases that are set up differently from a default Db2, such as Db2 Warehouse. */
class ServerKindsITCase extends ProductionTestBase {
    @EveryDelivery
    void tablesAreOrganizedByRowAndHaveAnIndexWhateverTheDefaults(Delivery delivery) {
        db.embedded().configure("dft_table_org", "COLUMN");
        db.embedded().configure("ddl_constraint_def", "NO");

        with("sink.bad-rows=dead-letter", "sink.data-save-mode=empty-first")
                .delivery(delivery)
                .parallelism(2)
                .run(insert(ITEMS, 1, "a"), insert(ITEMS, "no number", "b"));

        assertThat(rows("APP.ITEMS")).containsExactly("1|a");
        assertThat(query("SELECT DISTINCT TABLEORG FROM SYSCAT.TABLES")).containsExactly("R");
        assertThat(query("SELECT TABNAME FROM SYSCAT.INDEXES"))
                .contains("ITEMS", "FLINK_DB2_SAVE_MODES");
    }

    @Test
    void exactlyOnceRefusesAColumnOrganizedTableBeforeItIsEmptied() {
        db.embedded()
                .execute(
                        "CREATE TABLE APP.ITEMS (ID INTEGER NOT NULL PRIMARY KEY, NAME VARCHAR(40))"
                                + " ORGANIZE BY COLUMN",
                        "INSERT INTO APP.ITEMS VALUES (9, 'old')");

        for (String mode : List.of("append", "empty-first")) {
            assertThat(with("sink.data-save-mode=" + mode).exactlyOnce().runToFailure(ITEMS))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContainingAll("APP.ITEMS is organized by column", "staged");
            nextJob();
        }
        job.delivery(Delivery.AT_LEAST_ONCE).run(insert(ITEMS, 1, "a"));

        assertThat(rows("APP.ITEMS")).containsExactly("1|a", "9|old");
    }

    @Test
    void aTableOfClaimsWithoutItsIndexEmptiesNothing() {
        createItems();
        db.embedded()
                .execute(
                        "INSERT INTO APP.ITEMS VALUES (9, 'old')",
                        "CREATE TABLE FLINK_DB2_SAVE_MODES (CLAIM VARCHAR(144) NOT NULL, TARGET"
                                + " VARCHAR(1040), APPLIED_AT TIMESTAMP, PRIMARY KEY (CLAIM) NOT"
                                + " ENFORCED)");

        assertThat(with("sink.data-save-mode=empty-first").runToFailure(insert(ITEMS, 1, "a")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("FLINK_DB2_SAVE_MODES", "unique index on [CLAIM]");
        assertThat(rows("APP.ITEMS")).containsExactly("9|old");

        db.execute("CREATE UNIQUE INDEX CLAIMS ON FLINK_DB2_SAVE_MODES (CLAIM)");
        nextJob();
        with("sink.data-save-mode=empty-first").run(insert(ITEMS, 1, "a"));
        assertThat(rows("APP.ITEMS")).containsExactly("1|a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"b", "forbidden"})
    void aNewPartialRowIsFoundInABatchWithoutCounts(String name) {
        db.embedded().setBatchCounts(false);
        db.execute(
                "CREATE TABLE APP.ITEMS (ID INTEGER NOT NULL PRIMARY KEY, NAME VARCHAR(40), OWNER"
                        + " INTEGER NOT NULL, CHECK (NAME <> 'forbidden'))",
                "INSERT INTO APP.ITEMS VALUES (1, 'old', 7), (3, 'old', 7)");

        with("sink.bad-rows=dead-letter", "sink.buffer-flush.interval=0 s")
                .withoutCheckpoints()
                .run(update(ITEMS, 1, "a"), update(ITEMS, 2, "new"), update(ITEMS, 3, name));

        assertThat(rows("APP.ITEMS"))
                .containsExactly("1|a|7", name.equals("b") ? "3|b|7" : "3|old|7");
        assertThat(query("SELECT ERROR FROM FLINK_DB2_DEAD_LETTERS"))
                .hasSize(name.equals("b") ? 1 : 2)
                .filteredOn(error -> error.contains("The row is new"))
                .singleElement()
                .asString()
                .contains("(ID = 2)", "OWNER");
    }

    @Test
    void aReorgThatMeetsALockIsTriedAgain() throws SQLException {
        createItems();
        db.execute(
                "ALTER TABLE APP.ITEMS ADD COLUMN GONE INTEGER",
                "ALTER TABLE APP.ITEMS DROP COLUMN GONE");
        try (Connection reader = db.embedded().connect()) {
            reader.setAutoCommit(false);
            // The catalog can be read, and the REORG waits.
            reader.createStatement().execute("LOCK TABLE APP.ITEMS IN SHARE MODE");
            Fault second = db.embedded().faults().before(Call.REORG).skip(1).run(() -> {});
            job.send(insert(ITEMS, 1, "a")).start().awaitThat(() -> second.fired() > 0);
            reader.commit();
        }
        job.finish();

        assertThat(rows("APP.ITEMS")).containsExactly("1|a");
    }

    @Test
    void theIndexOfAnXmlColumnDoesNotKeepChangesFromFolding() {
        db.execute("CREATE TABLE APP.ITEMS (ID INTEGER NOT NULL PRIMARY KEY, NAME XML)");

        with("sink.buffer-flush.interval=0 s")
                .withoutCheckpoints()
                .run(insert(ITEMS, 1, "<a/>"), update(ITEMS, 1, "<b/>"));

        assertThat(rows("APP.ITEMS")).containsExactly("1|<b/>");
        assertThat(job.metric("numRecordsSend")).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"1, false", "4, false", "1, true", "4, true"})
    void aUniqueIndexOnValuesFromTheSourceKeepsTheOrder(int writers, boolean identity) {
        db.execute(
                "CREATE TABLE APP.ITEMS (ID INTEGER NOT NULL PRIMARY KEY, "
                        + (identity
                                ? "N INTEGER GENERATED BY DEFAULT AS IDENTITY)"
                                : "N INTEGER, TWICE INTEGER GENERATED ALWAYS AS (2 * N))"),
                "CREATE UNIQUE INDEX APP.U ON APP.ITEMS (" + (identity ? "N)" : "TWICE)"));
        TableSchema items = numbers(Column.of("n", ColumnType.INTEGER));
        for (int id = 20; id > 0; id--) {
            db.execute("INSERT INTO APP.ITEMS (ID, N) VALUES (" + id + ", " + id + ")");
            job.send(update(items, id, id + 1));
        }

        with("sink.buffer-flush.interval=0 s").withoutCheckpoints().parallelism(writers).run();

        assertThat(query("SELECT N - ID FROM APP.ITEMS")).hasSize(20).containsOnly("1");
    }

    @Test
    void anIdentityColumnIsNotAltered() {
        db.execute(
                "CREATE TABLE APP.ITEMS (ID INTEGER NOT NULL PRIMARY KEY, N INTEGER GENERATED BY"
                        + " DEFAULT AS IDENTITY)");

        job.run(
                insert(numbers(Column.of("n", ColumnType.INTEGER).notNull()), 1, 5),
                insert(numbers(Column.of("n", ColumnType.BIGINT)), 2, 6L));

        assertThat(rows("APP.ITEMS")).containsExactly("1|5", "2|6");
    }

    @ParameterizedTest
    @ValueSource(strings = {"upsert", "insert"})
    void aDecfloatTakesItsDefaultAndEveryValue(String mode) {
        BigDecimal ten = new BigDecimal("10." + "0".repeat(30));
        BigDecimal longest = new BigDecimal("-0.00000" + "1".repeat(34));
        TableSchema items =
                numbers(Column.of("n", ColumnType.decimal(65, 30)).notNull().withDefault(ten));

        with("sink.write-mode=" + mode)
                .run(
                        insert(items, 1, Change.ABSENT),
                        insert(items, 2, Double.NaN),
                        insert(items, 3, "Infinity"),
                        insert(items, 4, Float.NEGATIVE_INFINITY),
                        insert(items, 5, longest));

        assertThat(db.query("SELECT N FROM APP.ITEMS ORDER BY ID"))
                .map(row -> row.get(0))
                .map(n -> n instanceof BigDecimal number ? number.toPlainString() : n.toString())
                .containsExactly("10", "NaN", "Infinity", "-Infinity", longest.toPlainString());
    }

    @Test
    void aCharacterOutsideOfTheCodePageIsABadRowThatCanBeKept() {
        db.embedded().configure("codepage", "819");

        with("sink.bad-rows=dead-letter").run(insert(ITEMS, 1, "café"), insert(ITEMS, 2, "5 €"));

        assertThat(rows("APP.ITEMS")).containsExactly("1|café");
        assertThat(query("SELECT ERROR FROM FLINK_DB2_DEAD_LETTERS"))
                .singleElement()
                .asString()
                .contains("column NAME", "5 \\u20ac", "U+20AC", "code page 819");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void inlineLobsLeaveRoomForLaterColumns(boolean extendedRows) {
        db.embedded().setExtendedRows(extendedRows);
        Column text = Column.of("text", ColumnType.TEXT);

        job.run(
                insert(numbers(text), 1, "a"),
                insert(
                        numbers(
                                text,
                                Column.of("more", ColumnType.TEXT),
                                Column.of("name", ColumnType.string(300))),
                        2,
                        "b",
                        "c",
                        "d"));

        assertThat(rows("APP.ITEMS")).containsExactly("1|a|null|null", "2|b|c|d");
        assertThat(db.embedded().statements())
                .anyMatch(
                        sql -> sql.contains("\"TEXT\" CLOB(1073741824 OCTETS) INLINE LENGTH 2048"))
                .anyMatch(
                        sql -> sql.contains("\"MORE\" CLOB(1073741824 OCTETS) INLINE LENGTH 512"));
    }

    @Test
    void inOracleModeTheSinksOwnColumnsTakeAnEmptyStringAsNull() {
        db.embedded().configure("varchar2_compat", "ON");
        Column name = Column.of("name", ColumnType.string(9)).notNull().withDefault("");
        Column city = Column.of("city", ColumnType.string(9)).notNull().withDefault("none");

        try (LogCapture log = new LogCapture(Level.WARN)) {
            job.run(insert(numbers(name), 1, ""), insert(numbers(name, city), 2, "b", ""));
            assertThat(String.join("\n", log.entries()))
                    .contains("NAME of APP.ITEMS", "empty strings are stored as NULL");
        }

        assertThat(rows("APP.ITEMS")).containsExactly("1|null|none", "2|b|null");
    }

    @Test
    void inOracleModeValuesThatWouldBeLostAreBadRows() {
        db.embedded().configure("varchar2_compat", "ON");
        db.execute(
                "CREATE TABLE APP.ITEMS (ID VARCHAR(9) NOT NULL PRIMARY KEY, NAME VARCHAR(9) NOT"
                        + " NULL, CODE CHAR(2) NOT NULL)");
        TableSchema items =
                TableSchema.builder(TableId.of("app", "items"))
                        .column("id", ColumnType.string(2))
                        .column("name", ColumnType.string(2))
                        .column("code", ColumnType.string(2))
                        .primaryKey("id")
                        .build();

        with("sink.bad-rows=dead-letter")
                .run(
                        insert(items, "a", "1", "  "),
                        insert(items, "a ", "2", "x"),
                        insert(items, "b", "", "x"));

        assertThat(rows("APP.ITEMS")).containsExactly("a|1|  ");
        assertThat(query("SELECT ERROR FROM FLINK_DB2_DEAD_LETTERS"))
                .satisfiesExactlyInAnyOrder(
                        error -> assertThat(error).contains("column ID", "ends in a blank"),
                        error -> assertThat(error).contains("column NAME", "an empty string"));
    }

    private static TableSchema numbers(Column... columns) {
        TableSchema.Builder table =
                TableSchema.builder(TableId.of("app", "items")).column("id", ColumnType.INTEGER);
        List.of(columns).forEach(table::column);
        return table.primaryKey("id").build();
    }
}
