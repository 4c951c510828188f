// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.production;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.flink.types.RowKind;
import org.apache.logging.log4j.Level;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Column-organized tables get the same rows as others, by other statements. */
class ColumnTablesITCase extends ProductionTestBase {
    private static final String BY_COLUMN = "sink.table-organization=column";
    private static final String COLUMNS =
            " (ID INTEGER NOT NULL PRIMARY KEY, VERSION INTEGER, NAME VARCHAR(10) NOT NULL, CHECK"
                    + " (NAME <> 'forbidden'))";

    private static TableSchema versioned(String table) {
        return TableSchema.builder(TableId.of("app", table))
                .column("id", ColumnType.INTEGER)
                .column("version", ColumnType.INTEGER)
                .column("name", ColumnType.string(10))
                .primaryKey("id")
                .build();
    }

    private static TableSchema itemsWith(Column... columns) {
        TableSchema.Builder table =
                TableSchema.builder(ITEMS.getId())
                        .column("id", ColumnType.INTEGER)
                        .primaryKey("id");
        Arrays.stream(columns).forEach(table::column);
        return table.build();
    }

    @ParameterizedTest
    @CsvSource({
        "AT_LEAST_ONCE, sink.deletes=delete", "STAGED, sink.deletes=delete",
                "STAGED, sink.deletes=soft", "AT_LEAST_ONCE, sink.version-column=version",
        "STAGED, sink.version-column=version sink.deletes=soft", "STAGED, sink.write-mode=insert",
                "AT_LEAST_ONCE, sink.write-order=source", "STAGED, sink.skip-unchanged=true"
    })
    void randomChangesEndAsInARowTable(Delivery delivery, String settings) {
        db.execute(
                "CREATE TABLE APP.BY_ROW" + COLUMNS + " ORGANIZE BY ROW",
                "CREATE TABLE APP.BY_COLUMN" + COLUMNS + " ORGANIZE BY COLUMN");
        for (TableSchema table : List.of(versioned("by_row"), versioned("by_column"))) {
            Random random = new Random(settings.hashCode());
            for (int i = 0; i < 400; i++) {
                int dice = random.nextInt(20);
                Object name =
                        dice == 0
                                ? "forbidden"
                                : dice < 3 ? Change.ABSENT : "n" + random.nextInt(5);
                RowKind kind = dice > 16 ? RowKind.DELETE : RowKind.INSERT;
                job.send(
                        Change.of(
                                table,
                                kind,
                                random.nextInt(40),
                                random.nextInt(20) + i / 10,
                                name));
            }
        }
        with(settings.split(" "));
        with("sink.bad-rows=dead-letter", "sink.buffer-flush.max-rows=150")
                .delivery(delivery)
                .parallelism(2)
                .run();

        assertThat(rows("APP.BY_COLUMN")).isNotEmpty().isEqualTo(rows("APP.BY_ROW"));
        // A bad change that a later one of its set replaces is never sent.
        assertThat(badEventsOf("BY_COLUMN", 400)).isNotEmpty().isSubsetOf(badEventsOf("BY_ROW", 0));
    }

    private List<Integer> badEventsOf(String table, int firstEvent) {
        return query(
                        "SELECT ORIGIN FROM FLINK_DB2_DEAD_LETTERS WHERE TABLE_NAME = 'APP."
                                + table
                                + "'")
                .stream()
                .map(origin -> Integer.parseInt(origin.replace("event ", "")) - firstEvent)
                .toList();
    }

    @ParameterizedTest
    @EnumSource(names = {"AT_LEAST_ONCE", "STAGED"})
    void aFlushIsOneStatementForEachKindOfChange(Delivery delivery) {
        Fault writes =
                db.embedded()
                        .faults()
                        .before(Call.WRITE)
                        .matching("\"APP\".\"ITEMS\"")
                        .times(1000)
                        .run(() -> {});
        Fault sets =
                db.embedded()
                        .faults()
                        .before(Call.WRITE)
                        .matching("\"APP\".\"ITEMS\" AS T USING SESSION.")
                        .times(1000)
                        .run(() -> {});

        with(BY_COLUMN, "sink.buffer-flush.interval=0")
                .delivery(delivery)
                .manualCheckpoints()
                .sendAll(inserts(ITEMS, 0, 500))
                .run(delete(ITEMS, 1, null), delete(ITEMS, 2, null));

        assertThat(count("APP.ITEMS")).isEqualTo(498);
        assertThat(List.of(writes.fired(), sets.fired())).containsOnly(2);
        assertThat(query("SELECT TABNAME FROM SYSCAT.TABLES WHERE TABLEORG = 'C'"))
                .containsExactly("ITEMS");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sink.data-save-mode=empty-first",
                "sink.schema-save-mode=recreate",
                "sink.truncates=apply"
            })
    void aTableIsEmptied(String setting) {
        with(BY_COLUMN).run(insert(ITEMS, 1, "old"));
        nextJob();
        if (setting.contains("truncates")) {
            job.send(ITEMS, ITEMS.getId());
        }
        with(BY_COLUMN, setting).delivery(Delivery.STAGED).run(insert(ITEMS, 2, "new"));

        assertThat(rows("APP.ITEMS")).containsExactly("2|new");
    }

    @Test
    void columnsAreAddedAndAValueThatWouldNeedAnAlterIsABadRow() {
        Column name = Column.of("name", ColumnType.string(1));
        TableSchema narrow = itemsWith(name.notNull(), Column.of("text", ColumnType.TEXT));
        TableSchema wide =
                itemsWith(
                        Column.of("name", ColumnType.string(9)),
                        Column.of("n", ColumnType.INTEGER).notNull().withDefault(5),
                        Column.of("more", ColumnType.TEXT));

        try (LogCapture log = new LogCapture(Level.WARN)) {
            with(BY_COLUMN, "sink.bad-rows=dead-letter")
                    .delivery(Delivery.STAGED)
                    .run(
                            insert(narrow, 1, "a", "t"),
                            insert(wide, 2, null, 2, "m"),
                            insert(wide, 3, "too long", 3, "m"));
            assertThat(log.entries().toString())
                    .contains("organized by column, so Db2 does not allow ALTER TABLE");
        }

        assertThat(rows("APP.ITEMS")).containsExactly("1|a|t|5|null", "2|null|null|2|m");
        assertThat(query("SELECT ERROR FROM FLINK_DB2_DEAD_LETTERS"))
                .singleElement()
                .asString()
                .contains("NAME");
    }

    @Test
    void underExceptionATypeThatCannotBeFollowedStopsTheJob() {
        with(BY_COLUMN).run(insert(itemsWith(Column.of("n", ColumnType.INTEGER)), 1, 1));
        nextJob();

        assertThat(
                        with("sink.schema-change.behavior=exception")
                                .runToFailure(
                                        insert(
                                                itemsWith(Column.of("n", ColumnType.BIGINT)),
                                                2,
                                                2L)))
                .hasMessageContainingAll("APP.ITEMS", "organized by column", "lenient");
        with("sink.schema-change.behavior=lenient").run();
        assertThat(rows("APP.ITEMS")).containsExactly("1|1", "2|2");
    }

    @Test
    void xaIsRefusedBeforeAnyWriteAndStagedIsTheRemedy() {
        db.execute(
                "CREATE TABLE APP.ITEMS (ID INTEGER NOT NULL PRIMARY KEY, NAME VARCHAR(10))"
                        + " ORGANIZE BY COLUMN");
        assertThat(job.exactlyOnce().runToFailure(insert(ITEMS, 1, "a")))
                .hasMessageContainingAll("APP.ITEMS", "sink.commit-protocol to staged");
        assertThatThrownBy(with(BY_COLUMN)::start)
                .hasMessageContaining("sink.commit-protocol to staged");

        with("sink.commit-protocol=staged").run();
        assertThat(rows("APP.ITEMS")).containsExactly("1|a");
    }

    /** Warehouse's defaults: by column, and keys that are not enforced. */
    @Test
    void aUsersTableInAWarehouseGetsEachKeyOnce() {
        db.embedded().configure("dft_table_org", "COLUMN");
        db.embedded().configure("ddl_constraint_def", "NO");
        createItems();

        with("sink.buffer-flush.max-rows=70")
                .delivery(Delivery.STAGED)
                .parallelism(3)
                .sendAll(inserts(ITEMS, 0, 200))
                .sendAll(inserts(ITEMS, 100, 300))
                .run();

        assertThat(query("SELECT COUNT(*), COUNT(DISTINCT ID) FROM APP.ITEMS"))
                .containsExactly("300|300");
    }

    @Test
    void aMissingTemporaryTableSpaceIsNamed() {
        db.embedded().faults().before(Call.DDL).matching("DECLARE").fail(-286);
        assertThat(with(BY_COLUMN).runToFailure(insert(ITEMS, 1, "a")))
                .hasMessageContainingAll("APP.ITEMS", "user temporary table space", "-286");

        job.run();
        assertThat(rows("APP.ITEMS")).containsExactly("1|a");
    }
}
