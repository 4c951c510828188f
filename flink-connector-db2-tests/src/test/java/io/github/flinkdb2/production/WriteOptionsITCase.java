// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.production;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.support.Delivery;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.ExecutionOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WriteOptionsITCase extends ProductionTestBase {
    private static final TableSchema DOCS =
            TableSchema.builder(TableId.of("app", "docs"))
                    .column("id", ColumnType.INTEGER)
                    .column("name", ColumnType.string(10))
                    .column("version", ColumnType.INTEGER)
                    .primaryKey("id")
                    .build();

    @EveryDelivery
    void insertModeSendsNoMergeAndRefusesUpdatesAndRepeats(Delivery delivery) {
        with("sink.write-mode=insert", "sink.bad-rows=dead-letter")
                .delivery(delivery)
                .parallelism(2)
                .run(
                        insert(ITEMS, 1, "a"),
                        insert(ITEMS, 2, "b"),
                        update(ITEMS, 1, "c"),
                        insert(ITEMS, 2, "d"));

        assertThat(rows("APP.ITEMS")).containsExactly("1|a", "2|b");
        assertThat(query("SELECT ERROR FROM FLINK_DB2_DEAD_LETTERS ORDER BY ORIGIN"))
                .satisfiesExactly(
                        error -> assertThat(error).contains("sink.write-mode insert"),
                        error -> assertThat(error).contains("SQLCODE=-803"));
        // A staged row is counted before Db2 can refuse it.
        assertThat(job.metric("APP.ITEMS.numInserts"))
                .isEqualTo(delivery == Delivery.STAGED ? 3 : 2);
        assertThat(job.metric("numBadRows")).isEqualTo(2);
        assertThat(db.embedded().statements())
                .noneMatch(sql -> sql.startsWith("MERGE INTO \"APP\""));
    }

    @Test
    void ignoredDeletesLeaveTheirRows() {
        with("sink.deletes=ignore")
                .run(
                        insert(ITEMS, 1, "a"),
                        delete(ITEMS, 1, "a"),
                        insert(ITEMS, 2, "b"),
                        List.of(before(ITEMS, 2, "b"), update(ITEMS, 3, "b")));

        assertThat(rows("APP.ITEMS")).containsExactly("1|a", "2|b", "3|b");
    }

    @EveryDelivery
    void aSoftDeleteMarksTheRowAndAnInsertRevivesIt(Delivery delivery) {
        with("sink.deletes=soft", "sink.soft-delete-column=gone")
                .delivery(delivery)
                .parallelism(2)
                .run(
                        insert(ITEMS, 1, "kept"),
                        delete(ITEMS, 1, null),
                        insert(ITEMS, 2, "a"),
                        delete(ITEMS, 2, null),
                        insert(ITEMS, 2, "revived"),
                        insert(ITEMS, 3, "moved"),
                        List.of(before(ITEMS, 3, "moved"), update(ITEMS, 4, "moved")),
                        delete(ITEMS, 5, "never was"));

        assertThat(query("SELECT ID, NAME, GONE FROM APP.ITEMS ORDER BY ID"))
                .containsExactly("1|kept|true", "2|revived|false", "3|moved|true", "4|moved|false");
    }

    @Test
    void aSoftDeleteAddsItsColumnToAFilledTable() {
        createItems();
        db.execute("INSERT INTO APP.ITEMS VALUES (1, 'a'), (2, 'b')");

        with("sink.deletes=soft").run(delete(ITEMS, 1, null));

        assertThat(rows("APP.ITEMS")).containsExactly("1|a|true", "2|b|false");
    }

    @Test
    void aSoftDeleteWithoutItsColumnStopsTheJob() {
        createItems();

        assertThat(
                        with("sink.deletes=soft", "sink.schema-change.behavior=ignore")
                                .runToFailure(delete(ITEMS, 1, null)))
                .hasMessageContainingAll("APP.ITEMS", "sink.soft-delete-column");
    }

    @Test
    void metadataColumnsTellTheOperationTheSourceAndItsTime() {
        Instant time = Instant.parse("2024-02-29T12:34:56.123456Z");
        TableSchema east = items("east");
        TableSchema west = items("west");

        with(
                        "table-name=APP.MERGED",
                        "sink.deletes=soft",
                        "sink.time-zone=+08:00",
                        "sink.metadata.operation-column=op",
                        "sink.metadata.source-table-column=shard",
                        "sink.metadata.source-table-in-key=true",
                        "sink.metadata.source-time-column=changed_at")
                .run(
                        insert(east, 1, "a"),
                        insert(west, 1, "b"),
                        insert(west, 2, "c"),
                        update(east, 1, "d").withSourceTime(time),
                        delete(west, 1, null).withSourceTime(time));

        assertThat(query("SELECT SHARD, ID, NAME, OP, CHANGED_AT FROM APP.MERGED ORDER BY 1, 2"))
                .containsExactly(
                        "app.east|1|d|UPDATE|2024-02-29T20:34:56.123456",
                        "app.west|1|b|DELETE|2024-02-29T20:34:56.123456",
                        "app.west|2|c|INSERT|null");
    }

    @EveryDelivery
    void onlyANewerVersionChangesARow(Delivery delivery) {
        with("sink.version-column=version")
                .delivery(delivery)
                .run(
                        insert(DOCS, 1, "newest", 3),
                        update(DOCS, 1, "older", 2),
                        update(DOCS, 1, "same", 3),
                        update(DOCS, 1, "none", null),
                        insert(DOCS, 2, "none", null),
                        update(DOCS, 2, "first", 1),
                        insert(DOCS, 3, "stays", 5),
                        delete(DOCS, 3, null, 4),
                        insert(DOCS, 4, "goes", 5),
                        delete(DOCS, 4, null, 5),
                        insert(DOCS, 5, "goes", 5),
                        delete(DOCS, 5, null, null),
                        insert(ITEMS, 1, "a"),
                        update(ITEMS, 1, "no column"));

        assertThat(rows("APP.DOCS")).containsExactly("1|newest|3", "2|first|1", "3|stays|5");
        assertThat(rows("APP.ITEMS")).containsExactly("1|no column");
    }

    @Test
    void aSoftDeleteKeepsItsVersionAgainstLateUpdates() {
        with("sink.version-column=version", "sink.deletes=soft")
                .run(insert(DOCS, 1, "a", 1), delete(DOCS, 1, null, 3), update(DOCS, 1, "late", 2));

        assertThat(rows("APP.DOCS")).containsExactly("1|a|3|true");
    }

    @Test
    void aPartialVersionedUpdateOfAMissingRowIsNotDropped() {
        db.execute(
                "CREATE TABLE APP.DOCS (ID INTEGER NOT NULL PRIMARY KEY, NAME VARCHAR(10), VERSION"
                        + " INTEGER, OWNER INTEGER NOT NULL)",
                "INSERT INTO APP.DOCS VALUES (1, 'a', 5, 7), (2, 'b', 5, 7)");

        with("sink.version-column=version", "sink.bad-rows=dead-letter")
                .run(
                        update(DOCS, 1, "newer", 6),
                        update(DOCS, 2, "older", 4),
                        update(DOCS, 3, "missing", 1));

        assertThat(rows("APP.DOCS")).containsExactly("1|newer|6|7", "2|b|5|7");
        assertThat(query("SELECT ERROR FROM FLINK_DB2_DEAD_LETTERS"))
                .singleElement()
                .asString()
                .contains("ID = 3", "OWNER");
    }

    /** The operation column is not compared, so it shows which rows were written. */
    @Test
    void skipUnchangedSeesNullsAndTrailingBlanks() {
        db.execute(
                "CREATE TABLE APP.ITEMS (ID INTEGER NOT NULL PRIMARY KEY, NAME VARCHAR(10), OP"
                        + " VARCHAR(6))",
                "INSERT INTO APP.ITEMS (ID, NAME) VALUES (1, 'a'), (2, NULL), (3, 'a'), (4, NULL),"
                        + " (5, 'a'), (6, 'a')");

        with("sink.skip-unchanged=true", "sink.metadata.operation-column=op")
                .run(
                        update(ITEMS, 1, "a"),
                        update(ITEMS, 2, null),
                        update(ITEMS, 3, null),
                        update(ITEMS, 4, "a"),
                        update(ITEMS, 5, "a "),
                        update(ITEMS, 6, "b"));

        assertThat(rows("APP.ITEMS"))
                .containsExactly(
                        "1|a|null",
                        "2|null|null",
                        "3|null|UPDATE",
                        "4|a|UPDATE",
                        "5|a |UPDATE",
                        "6|b|UPDATE");
    }

    @Test
    void skipUnchangedStillWritesLargeValues() {
        db.execute(
                "CREATE TABLE APP.ITEMS (ID INTEGER NOT NULL PRIMARY KEY, NAME CLOB(1M))",
                "INSERT INTO APP.ITEMS VALUES (1, 'a')");

        with("sink.skip-unchanged=true").run(update(ITEMS, 1, "b"));

        assertThat(rows("APP.ITEMS")).containsExactly("1|b");
    }

    @Test
    void theMostExactColumnTypeWins() {
        with(
                        "sink.column-types.name=CHAR(12)",
                        "sink.column-types.app.docs.name=VARCHAR(77)",
                        "sink.column-types.docs.version=DECIMAL(12,2)")
                .run(insert(ITEMS, 1, "a"), insert(DOCS, 1, "a", 2));

        assertThat(columns("ITEMS")).contains("NAME|CHARACTER|12");
        assertThat(columns("DOCS")).contains("NAME|VARCHAR|77");
        assertThat(rows("APP.DOCS")).containsExactly("1|a|2.00");
    }

    @Test
    void tablesAreCreatedInTheNamedTableSpace() {
        db.embedded().setPageSizes(4096, 32_768);
        String space =
                query("SELECT TBSPACE FROM SYSCAT.TABLESPACES WHERE PAGESIZE = 32768")
                        .get(0)
                        .strip();

        with("sink.table-space=" + space.toLowerCase(Locale.ROOT)).run(insert(ITEMS, 1, "a"));

        assertThat(db.embedded().statements())
                .anyMatch(
                        sql ->
                                sql.startsWith("CREATE TABLE")
                                        && sql.endsWith(" IN \"" + space + "\""));
    }

    @ParameterizedTest
    @CsvSource({"upper, APP.MIXED", "lower, \"app\".\"mixed\"", "preserve, \"app\".\"Mixed\""})
    void namesTakeTheChosenLetterCase(String letterCase, String table) {
        with("sink.identifier-case=" + letterCase).run(insert(items("Mixed"), 1, "a"));

        assertThat(rows(table)).containsExactly("1|a");
    }

    @Test
    void placeholdersAndKeysRouteManyTablesThroughOneSink() {
        TableSchema keyless =
                TableSchema.of(TableId.of("erp", "sales", "items"), ITEMS.getColumns(), List.of());

        with("table-name=${database_name}_${schema_name}.ods_${table_name}")
                .sink(sink -> sink.setPrimaryKey(".*items", "name"))
                .run(insert(keyless, 1, "a"), insert(keyless, 2, "a"));

        assertThat(rows("ERP_SALES.ODS_ITEMS")).containsExactly("2|a");
    }

    @EveryDelivery
    void aBatchJobAppliesItsSaveModeAndKeepsItsBadRows(Delivery delivery) {
        createItems();
        db.execute("INSERT INTO APP.ITEMS VALUES (-1, 'old')");

        with("sink.data-save-mode=empty-first", "sink.bad-rows=dead-letter")
                .delivery(delivery)
                .parallelism(2)
                .withoutCheckpoints()
                .flink(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH)
                .run(insert(ITEMS, 1, "a"), insert(ITEMS, 2, "forbidden"));

        assertThat(rows("APP.ITEMS")).containsExactly("1|a");
        assertThat(count("FLINK_DB2_DEAD_LETTERS")).isOne();
    }

    @Test
    void existingColumnsOfEveryTypeAreWritten() {
        byte[] bytes = {1, 2};
        Map<String, Object> values = new LinkedHashMap<>();
        values.put("INTEGER NOT NULL PRIMARY KEY", 1);
        values.put("BOOLEAN", true);
        List.of("SMALLINT", "BIGINT").forEach(type -> values.put(type, 7));
        List.of("REAL", "DOUBLE", "DECFLOAT(16)", "DECFLOAT(34)", "DECIMAL(31,1)")
                .forEach(type -> values.put(type, new BigDecimal("1.5")));
        List.of(
                        "CHAR(2)",
                        "VARCHAR(5)",
                        "LONG VARCHAR",
                        "CLOB(1K)",
                        "GRAPHIC(2)",
                        "VARGRAPHIC(5)",
                        "DBCLOB(1K)")
                .forEach(type -> values.put(type, "ab"));
        values.put("XML", "<a>b</a>");
        List.of(
                        "BINARY(2)",
                        "VARBINARY(5)",
                        "BLOB(1K)",
                        "CHAR(2) FOR BIT DATA",
                        "VARCHAR(5) FOR BIT DATA")
                .forEach(type -> values.put(type, bytes));
        values.put("DATE", LocalDate.of(2024, 2, 29));
        values.put("TIME", LocalTime.of(1, 2, 3));
        values.put("TIMESTAMP(12)", LocalDateTime.of(2024, 3, 10, 2, 30, 0, 123_456_789));
        List<String> types = List.copyOf(values.keySet());
        db.execute(
                IntStream.range(0, types.size())
                        .mapToObj(i -> "C" + i + " " + types.get(i))
                        .collect(Collectors.joining(", ", "CREATE TABLE APP.EVERY (", ")")));
        TableSchema every =
                TableSchema.of(
                        TableId.of("app", "every"),
                        IntStream.range(0, types.size())
                                .mapToObj(i -> Column.of("c" + i, ColumnType.NULL))
                                .toList(),
                        List.of());

        with("sink.schema-save-mode=ignore").run(insert(every, values.values().toArray()));

        assertThat(db.query("SELECT * FROM APP.EVERY").get(0))
                .extracting(WriteOptionsITCase::text)
                .isEqualTo(values.values().stream().map(WriteOptionsITCase::text).toList());
    }

    private static String text(Object value) {
        return value instanceof byte[] bytes ? Arrays.toString(bytes) : value.toString();
    }
}
