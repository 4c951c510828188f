// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.writing;

import static io.github.flinkdb2.support.TestDatabase.dataSource;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.options.BadRowPolicy;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.WriteMode;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Under at-least-once, a flush of many tables goes over several connections at the same time. */
class FlushConnectionsITCase extends JobTestBase {
    private static final int TABLES = 20;
    private static final String OF_A_TABLE = "\"APP\".\"T";

    private final List<TableSchema> tables =
            IntStream.range(0, TABLES).mapToObj(t -> keyed("t" + t, integer("n"))).toList();

    @BeforeEach
    void createTables() {
        for (int t = 0; t < TABLES; t++) {
            db.execute(
                    "CREATE TABLE APP.T"
                            + t
                            + " (ID INTEGER NOT NULL PRIMARY KEY, N INTEGER CHECK (N >= 0))");
        }
    }

    private List<Change> rowIn(int tableCount, int id, int n) {
        return tables.stream().limit(tableCount).map(table -> insert(table, id, n)).toList();
    }

    private void assertEachTableHas(String... expected) {
        for (int t = 0; t < TABLES; t++) {
            assertThat(rows("SELECT ID, N FROM APP.T" + t + " ORDER BY ID"))
                    .containsExactly(expected);
        }
    }

    private Fault countCommits() {
        return db.embedded()
                .faults()
                .after(Call.COMMIT)
                .matching(OF_A_TABLE)
                .times(1000)
                .run(() -> {});
    }

    @Test
    void allPartsAreOpenAtTheSameTime() {
        AtomicInteger arrived = new AtomicInteger();
        db.embedded()
                .faults()
                .before(Call.COMMIT)
                .matching(OF_A_TABLE)
                .times(4)
                .run(
                        () -> {
                            arrived.incrementAndGet();
                            SinkJob.eventually().until(() -> arrived.get() == 4);
                        });

        SinkJob job = job().run(rowIn(TABLES, 1, 7));

        assertEachTableHas("1|7");
        assertThat(arrived).hasValue(4);
        assertThat(job.metric("numUpserts")).isEqualTo(TABLES);
        assertThat(db.embedded().openConnections()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"15, 4, 1", "16, 4, 4", "20, 1, 1", "20, 2, 2"})
    void theTablesAndTheOptionDecideOnTheTransactions(int written, int connections, int commits) {
        Fault counted = countCommits();

        job().set(Db2SinkOptions.FLUSH_CONNECTIONS, connections).run(rowIn(written, 1, 7));

        assertThat(counted.fired()).isEqualTo(commits);
    }

    @Test
    void tablesThatAForeignKeyJoinsKeepTheFlushInOneTransaction() {
        db.execute(
                "ALTER TABLE APP.T19 ADD CONSTRAINT TO_T0 FOREIGN KEY (ID) REFERENCES APP.T0 (ID)");
        Fault counted = countCommits();

        job().run(rowIn(TABLES, 1, 7));

        assertEachTableHas("1|7");
        assertThat(counted.fired()).isOne();
    }

    @Test
    void theUsersDataSourceIsAskedForMoreOnlyIfTheOptionSaysSo() {
        String url = db.url();
        Fault counted = countCommits();
        try (SinkJob unset = new SinkJob();
                SinkJob set = new SinkJob().set(Db2SinkOptions.FLUSH_CONNECTIONS, 3)) {
            for (SinkJob job : List.of(unset, set)) {
                job.sink(sink -> sink.setDataSource(() -> dataSource(url)))
                        .withoutCheckpoints()
                        .set(Db2SinkOptions.FLUSH_INTERVAL, Duration.ZERO)
                        .run(rowIn(TABLES, 1, 7));
            }
        }

        assertThat(counted.fired()).isEqualTo(1 + 3);
    }

    @ParameterizedTest
    @EnumSource(names = {"XA", "STAGED"})
    void exactlyOnceDoesNotSplitAFlush(Delivery delivery) {
        Set<String> threads = ConcurrentHashMap.newKeySet();
        Fault writes =
                db.embedded()
                        .faults()
                        .before(Call.WRITE)
                        .matching(OF_A_TABLE)
                        .times(1000)
                        .run(() -> threads.add(Thread.currentThread().getName()));

        job().delivery(delivery).manualCheckpoints().run(rowIn(TABLES, 1, 7));

        assertEachTableHas("1|7");
        assertThat(writes.fired()).isEqualTo(TABLES);
        assertThat(threads).hasSize(1);
        assertThat(db.embedded().statements())
                .filteredOn(sql -> sql.startsWith("MERGE INTO " + OF_A_TABLE))
                .map(sql -> Integer.valueOf(sql.split("\"")[3].substring(1)))
                .as("the order of the tables, which a split would change")
                .hasSize(TABLES)
                .isSorted();
    }

    /** A row that was written twice would be a duplicate key, and fail the job. */
    @ParameterizedTest
    @ValueSource(ints = {-911, -4499, -964})
    void onlyThePartThatFailedIsWrittenAgain(int sqlCode) {
        Fault fault =
                db.embedded()
                        .faults()
                        .before(Call.COMMIT)
                        .matching(OF_A_TABLE + "7\"")
                        .fail(sqlCode);

        SinkJob job =
                job().set(Db2SinkOptions.WRITE_MODE, WriteMode.INSERT)
                        .set(Db2SinkOptions.MAX_RETRIES, 0)
                        .run(rowIn(TABLES, 1, 7));

        assertThat(fault.fired()).isOne();
        assertEachTableHas("1|7");
        assertThat(job.metric("numInserts")).isEqualTo(TABLES);
    }

    @Test
    void aServerWithNoConnectionToSpareIsNotAskedAgainAtOnce() {
        SinkJob job = job().manualCheckpoints().send(insert(tables.get(0), 1, 0)).start();
        job.checkpoint();
        Fault refusals = db.embedded().faults().before(Call.CONNECT).times(1000).fail(-1040);

        job.sendAll(rowIn(TABLES, 1, 7)).checkpoint();
        job.sendAll(rowIn(TABLES, 2, 8)).finish();

        assertEachTableHas("1|7", "2|8");
        assertThat(refusals.fired()).isEqualTo(3);
    }

    @Test
    void aBadRowStopsTheJobWithItsOwnError() {
        List<Change> changes = new ArrayList<>(rowIn(TABLES, 1, 7));
        changes.add(insert(tables.get(7), 2, -1));

        assertThat(job().runToFailure(changes)).hasMessageContainingAll("APP.T7", "-545");
        assertThat(db.embedded().openConnections()).isZero();
    }

    @Test
    void eachBadRowOfEachPartLeavesOneDeadLetter() {
        List<Change> changes = new ArrayList<>(rowIn(TABLES, 1, 7));
        changes.addAll(rowIn(TABLES, 2, -1));
        changes.add(insert(tables.get(0), null, 1));
        db.embedded().faults().before(Call.COMMIT).matching(OF_A_TABLE).times(2).cut();

        SinkJob job =
                job().set(Db2SinkOptions.BAD_ROWS, BadRowPolicy.DEAD_LETTER)
                        .set(Db2SinkOptions.DEAD_LETTER_TABLE, "APP.LETTERS")
                        .sendAll(changes)
                        .run();

        assertEachTableHas("1|7");
        assertThat(rows("SELECT COUNT(*) FROM APP.LETTERS")).containsExactly("21");
        assertThat(job.metric("numBadRows")).isEqualTo(21);
    }

    @Test
    void cancellingEndsPartsThatWaitForDb2() {
        Fault stalls =
                db.embedded()
                        .faults()
                        .before(Call.WRITE)
                        .matching(OF_A_TABLE)
                        .times(1000)
                        .delay(Duration.ofHours(1));
        SinkJob job = job().sendAll(rowIn(TABLES, 1, 7)).endInput().start();

        job.awaitThat(() -> stalls.fired() == 4).cancel();

        SinkJob.eventually().until(() -> db.embedded().openConnections() == 0);
        assertThat(stalls.fired()).isEqualTo(4);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void randomChangesAndFaultsLeaveTheModelsRows(int parallelism) {
        Random random = new Random(parallelism);
        Map<Integer, Map<Integer, Integer>> model = new TreeMap<>();
        List<Change> changes = new ArrayList<>();
        for (int n = 0; n < 20_000; n++) {
            int t = random.nextInt(TABLES);
            int id = random.nextInt(100);
            Map<Integer, Integer> rows = model.computeIfAbsent(t, first -> new TreeMap<>());
            if (random.nextInt(4) == 0) {
                rows.remove(id);
                changes.add(delete(tables.get(t), id, null));
            } else {
                rows.put(id, n);
                changes.add(update(tables.get(t), id, n));
            }
        }
        Fault lostReply =
                db.embedded()
                        .faults()
                        .after(Call.COMMIT)
                        .matching(OF_A_TABLE)
                        .skip(60)
                        .times(2)
                        .cut();

        job().parallelism(parallelism).set(Db2SinkOptions.FLUSH_MAX_ROWS, 300).run(changes);

        assertThat(lostReply.fired()).isEqualTo(2);
        model.forEach(
                (t, rows) ->
                        assertThat(rows("SELECT ID, N FROM APP.T" + t + " ORDER BY ID"))
                                .isEqualTo(
                                        rows.entrySet().stream()
                                                .map(row -> row.getKey() + "|" + row.getValue())
                                                .toList()));
    }
}
