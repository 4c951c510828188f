// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.writing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.options.BadRowPolicy;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.WriteMode;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every faster form of a statement leaves the rows that one-row statements would. */
class StatementFormsITCase extends JobTestBase {
    private static final String MANY_ROWS = "), (";
    private static final TableSchema ITEMS = keyed("items", integer("n"));
    private static final TableSchema EVENTS =
            table("events").column(integer("id")).column(integer("n")).build();
    private static final TableSchema DOCUMENTS =
            keyed(
                    "documents",
                    integer("n"),
                    Column.of("body", ColumnType.TEXT),
                    Column.of("scan", ColumnType.BYTES));
    private static final String BODY = "Zürich ".repeat(1000);

    @BeforeEach
    void createTables() {
        db.execute(
                "CREATE TABLE APP.ITEMS (ID INTEGER NOT NULL PRIMARY KEY, N INTEGER CHECK (N >="
                        + " 0))",
                "CREATE TABLE APP.EVENTS (ID INTEGER, N INTEGER CHECK (N >= 0))");
    }

    private static List<Change> each(int count, IntFunction<Change> change) {
        return IntStream.range(0, count).mapToObj(change).toList();
    }

    private static List<String> expected(int count, int n) {
        return IntStream.range(0, count).mapToObj(id -> id + "|" + n).toList();
    }

    private List<String> all(String table) {
        return rows("SELECT ID, N FROM APP." + table + " ORDER BY ID");
    }

    /** The verb of each statement that wrote to the table, with a star if it had many rows. */
    private Set<String> formsSentTo(String table) {
        return db.embedded().statements().stream()
                .filter(
                        sql ->
                                sql.matches(
                                        "(INSERT INTO|MERGE INTO|UPDATE) \"APP\".\""
                                                + table
                                                + "\".*"))
                .map(sql -> sql.split(" ")[0] + (sql.contains(MANY_ROWS) ? "*" : ""))
                .collect(Collectors.toSet());
    }

    private SinkJob job(Delivery delivery) {
        return delivery == Delivery.AT_LEAST_ONCE
                ? job()
                : job().delivery(delivery).manualCheckpoints();
    }

    @ParameterizedTest
    @EnumSource(Delivery.class)
    void newRowsAreInsertedAndBothFormsAreTimed(Delivery delivery) {
        job(delivery).parallelism(2).run(each(50_000, id -> insert(ITEMS, id, 1)));

        assertThat(all("ITEMS")).isEqualTo(expected(50_000, 1));
        assertThat(formsSentTo("ITEMS")).containsExactlyInAnyOrder("INSERT", "INSERT*");
    }

    @ParameterizedTest
    @EnumSource(Delivery.class)
    void aMergeOfManyRowsIsNotTriedUnderXa(Delivery delivery) {
        job(delivery).run(each(12_000, id -> update(ITEMS, id, 1)));

        assertThat(all("ITEMS")).isEqualTo(expected(12_000, 1));
        assertThat(formsSentTo("ITEMS"))
                .isEqualTo(delivery == Delivery.XA ? Set.of("MERGE") : Set.of("MERGE", "MERGE*"));
    }

    @Test
    void oneDuplicateIsMergedAndTheOtherRowsAreInserted() {
        db.execute("INSERT INTO APP.ITEMS VALUES (555, 0)");

        SinkJob job =
                job().set(Db2SinkOptions.ROWS_PER_STATEMENT, 7)
                        .run(each(1000, id -> insert(ITEMS, id, 1)));

        assertThat(all("ITEMS")).isEqualTo(expected(1000, 1));
        assertThat(job.metric("numUpsertsInserted")).isEqualTo(999);
        assertThat(job.metric("numUpserts")).isEqualTo(1000);
        assertThat(job.metric("rowsPerInsert")).isEqualTo(7);
    }

    @Test
    void aReplayGoesBackToMergeAndLaterRowsAreInsertedAgain() {
        job().run(each(15_000, id -> insert(ITEMS, id, 1)));
        Fault inserts =
                db.embedded()
                        .faults()
                        .before(Call.WRITE)
                        .matching("INSERT INTO")
                        .times(1000)
                        .run(() -> {});

        SinkJob job =
                job().set(Db2SinkOptions.FLUSH_MAX_ROWS, 1000)
                        .set(Db2SinkOptions.ROWS_PER_STATEMENT, 1)
                        .run(each(25_000, id -> insert(ITEMS, id, 2)));

        assertThat(all("ITEMS")).isEqualTo(expected(25_000, 2));
        assertThat(job.metric("numUpsertsInserted")).isEqualTo(25_000 - 20_100);
        assertThat(inserts.fired()).as("batches of inserts").isLessThan(10);
    }

    @Test
    void withoutAUniqueKeyNewRowsAreMerged() {
        db.execute(
                "CREATE TABLE APP.LOOSE (ID INTEGER, N INTEGER)",
                "INSERT INTO APP.LOOSE VALUES (5, 0)");
        TableSchema loose = keyed("loose", integer("n"));

        job().set(Db2SinkOptions.ROWS_PER_STATEMENT, 10).run(each(200, id -> insert(loose, id, 1)));

        assertThat(all("LOOSE")).isEqualTo(expected(200, 1));
        assertThat(formsSentTo("LOOSE")).containsExactly("MERGE");
    }

    @Test
    void theOptionsOfTheWarningLeaveOnlyOneRowMerges() {
        job().set(Db2SinkOptions.ALWAYS_MERGE, true)
                .set(Db2SinkOptions.ROWS_PER_STATEMENT, 1)
                .run(each(12_000, id -> insert(ITEMS, id, 1)));

        assertThat(formsSentTo("ITEMS")).containsExactly("MERGE");
    }

    @ParameterizedTest
    @CsvSource({
        "AT_LEAST_ONCE, -101",
        "XA, -101",
        "STAGED, -101",
        "AT_LEAST_ONCE, -911",
        "STAGED, -911",
        "AT_LEAST_ONCE, -954",
        "STAGED, -954",
        "AT_LEAST_ONCE, -4499"
    })
    void anErrorFallsBackToSingleRows(Delivery delivery, int sqlCode) {
        Fault refusal =
                db.embedded()
                        .faults()
                        .before(Call.WRITE)
                        .matching(MANY_ROWS)
                        .times(1000)
                        .fail(sqlCode);

        SinkJob job =
                job(delivery)
                        .set(Db2SinkOptions.ROWS_PER_STATEMENT, 10)
                        .set(Db2SinkOptions.FLUSH_MAX_ROWS, 100)
                        .run(
                                each(305, id -> update(ITEMS, id, 1)),
                                each(305, id -> insert(EVENTS, id, 1)));

        assertThat(all("ITEMS")).isEqualTo(expected(305, 1));
        assertThat(all("EVENTS")).isEqualTo(expected(305, 1));
        assertThat(refusal.fired()).isBetween(2, delivery == Delivery.STAGED ? 4 : 2);
        assertThat(job.metric("rowsPerMerge"))
                .as("1 for each table")
                .isBetween(2L, delivery == Delivery.STAGED ? 4L : 2L);
    }

    /** XA cannot repeat a flush, and a restart forgets that the form failed. */
    @Test
    void underXaAnErrorThatEndsTheTransactionNamesOptionsThatAvoidIt() {
        db.embedded().faults().before(Call.WRITE).matching(MANY_ROWS).times(1000).fail(-954);
        List<Change> load = each(5000, id -> insert(ITEMS, id, 1));

        assertThat(job(Delivery.XA).set(Db2SinkOptions.ROWS_PER_STATEMENT, 10).runToFailure(load))
                .hasMessageContainingAll("sink.rows-per-statement to 1", "SQLCODE=-954");
        job(Delivery.XA).set(Db2SinkOptions.ROWS_PER_STATEMENT, 1).run(load);

        assertThat(all("ITEMS")).isEqualTo(expected(5000, 1));
    }

    @ParameterizedTest
    @EnumSource(Delivery.class)
    void aBadRowTakesNoOtherRowOfItsStatementWithIt(Delivery delivery) {
        job(delivery)
                .set(Db2SinkOptions.ROWS_PER_STATEMENT, 10)
                .set(Db2SinkOptions.BAD_ROWS, BadRowPolicy.DEAD_LETTER)
                .run(
                        each(50, id -> insert(ITEMS, id, id == 13 ? -1 : 1)),
                        each(50, id -> update(ITEMS, 50 + id, id == 0 ? -1 : 1)),
                        each(100, id -> insert(EVENTS, id, id == 13 || id == 50 ? -1 : 1)));

        List<String> good = new ArrayList<>(expected(100, 1));
        good.removeAll(List.of("13|1", "50|1"));
        assertThat(all("ITEMS")).isEqualTo(good);
        assertThat(all("EVENTS")).isEqualTo(good);
        assertThat(rows("SELECT COUNT(*) FROM FLINK_DB2_DEAD_LETTERS")).containsExactly("4");
    }

    @Test
    void ofTwoInsertsOfAKeyTheFirstIsKept() {
        job().set(Db2SinkOptions.ROWS_PER_STATEMENT, 2)
                .set(Db2SinkOptions.WRITE_MODE, WriteMode.INSERT)
                .set(Db2SinkOptions.BAD_ROWS, BadRowPolicy.SKIP)
                .run(
                        insert(ITEMS, 1, 1),
                        insert(ITEMS, 2, -1),
                        insert(ITEMS, 1, 2),
                        insert(ITEMS, 3, 1));

        assertThat(all("ITEMS")).containsExactly("1|1", "3|1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLargeValueIsLeftOutOnlyWhereDb2HasIt(boolean driverCountsRows) {
        byte[] scan = new byte[5000];
        String other = BODY.replace('Z', 'z');
        job().run(
                        insert(DOCUMENTS, 1, 0, BODY, scan),
                        insert(DOCUMENTS, 2, 0, other, scan),
                        insert(DOCUMENTS, 3, 0, null, scan),
                        insert(DOCUMENTS, 5, 0, other, scan));
        db.embedded().setBatchCounts(driverCountsRows);

        SinkJob job = job().parallelism(2).set(Db2SinkOptions.ROWS_PER_STATEMENT, 1);
        for (int id = 1; id <= 5; id++) {
            job.send(
                    before(DOCUMENTS, id, 0, id == 5 ? other : BODY, scan),
                    update(DOCUMENTS, id, 1, BODY, scan));
        }
        job.run();

        assertThat(rows("SELECT N, BODY, SCAN FROM APP.DOCUMENTS"))
                .hasSize(5)
                .containsOnly("1|" + BODY + "|" + text(scan));
        assertThat(job.metric("numValuesLeftOut"))
                .as("both of row 1, and one of row 5")
                .isEqualTo(3);
    }

    @Test
    void aServerThatCannotHashGetsWholeRows() {
        job().run(insert(DOCUMENTS, 1, 0, BODY, null));
        Fault refusal = db.embedded().faults().before(Call.WRITE).matching("HASH(").fail(-440);

        job(Delivery.XA)
                .set(Db2SinkOptions.ROWS_PER_STATEMENT, 1)
                .run(before(DOCUMENTS, 1, 0, BODY, null), update(DOCUMENTS, 1, 1, BODY, null));

        assertThat(refusal.fired()).isOne();
        assertThat(all("DOCUMENTS")).containsExactly("1|1");
    }
}
