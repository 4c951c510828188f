// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.writing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.support.SinkJob;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.flink.configuration.PipelineOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UpsertITCase extends JobTestBase {
    private static final TableSchema NAMES = keyed("names", string("name", 10));

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void deduplicatesInsertsAndDeletesOfOneBatchInTheirOrder(boolean objectReuse) {
        TableSchema binary =
                table("by_bytes")
                        .column("id", ColumnType.bytes(2))
                        .column(string("name", 10))
                        .primaryKey("id")
                        .build();
        TableSchema apart =
                table("apart")
                        .column(integer("a"))
                        .column(string("name", 10))
                        .column(integer("c"))
                        .primaryKey("a", "c")
                        .build();

        job().flink(PipelineOptions.OBJECT_REUSE, objectReuse)
                .send(
                        insert(NAMES, 1, "a"),
                        delete(NAMES, 1, "a"),
                        insert(NAMES, 1, "b"),
                        insert(NAMES, 2, "j"),
                        delete(NAMES, 2, "j"))
                .send(
                        insert(binary, new byte[] {1}, "a"),
                        delete(binary, new byte[] {1}, "a"),
                        insert(binary, new byte[] {1}, "b"),
                        insert(binary, new byte[] {2}, "j"),
                        delete(binary, new byte[] {2}, "j"))
                .run(
                        insert(apart, 1, "a", 1),
                        delete(apart, 1, "a", 1),
                        insert(apart, 1, "b", 1),
                        insert(apart, 1, "j", 2),
                        delete(apart, 1, "other", 2));

        assertThat(rows("SELECT * FROM APP.NAMES")).containsExactly("1|b");
        assertThat(rows("SELECT * FROM APP.BY_BYTES")).containsExactly("01|b");
        assertThat(rows("SELECT * FROM APP.APART")).containsExactly("1|b|1");
    }

    @Test
    void keepsTheOrderOfEachKeyOverFourWritersWithNoKeyBy() {
        TableSchema versions = keyed("versions", integer("version"));
        SinkJob job = job().parallelism(4).set(Db2SinkOptions.FLUSH_MAX_ROWS, 17);
        Random random = new Random(12);
        List<Integer> keys = new ArrayList<>(IntStream.range(0, 100).boxed().toList());
        for (int version = 1; version <= 100; version++) {
            Collections.shuffle(keys, random);
            for (int key : keys) {
                job.send(update(versions, key, version));
            }
        }

        job.run();

        assertThat(rows("SELECT VERSION, COUNT(*) FROM APP.VERSIONS GROUP BY VERSION"))
                .containsExactly("100|100");
    }

    @Test
    void writesATableOfKeyColumnsOnly() {
        TableSchema pairs =
                table("pairs")
                        .column(integer("a"))
                        .column(integer("b"))
                        .primaryKey("a", "b")
                        .build();
        SinkJob job = job().manualCheckpoints().set(Db2SinkOptions.FLUSH_MAX_ROWS, 1).start();

        job.send(insert(pairs, 1, 2), insert(pairs, 1, 2)).checkpoint();
        assertThat(rows("SELECT * FROM APP.PAIRS")).containsExactly("1|2");

        job.send(delete(pairs, 1, 2)).finish();
        assertThat(rows("SELECT * FROM APP.PAIRS")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void storesEveryStateOfAColumnNullIncluded(boolean skipUnchanged) {
        SinkJob job =
                job().manualCheckpoints().set(Db2SinkOptions.SKIP_UNCHANGED, skipUnchanged).start();

        for (String name : Arrays.asList(null, "x", "x ", null)) {
            job.send(update(NAMES, 1, name)).checkpoint();
            assertThat(db.query("SELECT NAME FROM APP.NAMES"))
                    .containsExactly(Collections.singletonList(name));
        }
    }

    @Test
    void takesTheNewSpellingOfAKeyThatIsDeletedAndInsertedInOneBatch() {
        TableSchema codes = table("codes").column(string("code", 5)).primaryKey("code").build();
        job().run(insert(codes, "a"));

        job().run(
                        before(codes, "a"),
                        update(codes, "a "),
                        delete(codes, "a "),
                        insert(codes, "a "));

        assertThat(rows("SELECT * FROM APP.CODES")).containsExactly("a ");
    }

    @Test
    void refusesANullInTheKey() {
        TableSchema pairs =
                table("pairs")
                        .column(integer("a"))
                        .column(integer("b"))
                        .primaryKey("a", "b")
                        .build();

        assertThat(job().runToFailure(insert(pairs, 1, null), insert(pairs, 1, null)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("the key column B of APP.PAIRS is NULL");
    }

    @Test
    void updatesARowOfACompositeKeyInALaterBatch() {
        TableSchema people =
                table("people")
                        .column(integer("id"))
                        .column(string("name", 10))
                        .column(integer("age"))
                        .primaryKey("id", "name")
                        .build();

        job().set(Db2SinkOptions.FLUSH_MAX_ROWS, 1)
                .run(
                        insert(people, 1, "a", 20),
                        insert(people, 1, "b", 30),
                        update(people, 1, "a", 21));

        assertThat(rows("SELECT * FROM APP.PEOPLE")).containsExactlyInAnyOrder("1|a|21", "1|b|30");
    }

    @Test
    void keepsEqualRowsOfAKeylessTableAndRefusesItsDeleteByName() {
        TableSchema log = table("log").column(string("line", 10)).build();
        job().run(insert(log, "same"), insert(log, "same"));

        assertThat(job().runToFailure(delete(log, "same")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("APP.LOG has no key", "setPrimaryKey");
        assertThat(rows("SELECT * FROM APP.LOG")).containsExactly("same", "same");
    }

    @Test
    void leavesAbsentColumnsAloneButNotAcrossADelete() {
        TableSchema notes = keyed("notes", string("a", 5).notNull(), string("b", 5));
        job().run(
                        insert(notes, 1, "a", "b"),
                        insert(notes, 2, "a", "b"),
                        insert(notes, 3, "a", "b"));

        job().run(
                        update(notes, 1, Change.ABSENT, "new"),
                        delete(notes, 2, null, null),
                        insert(notes, 2, "back", Change.ABSENT),
                        update(notes, 3, Change.ABSENT, null));

        assertThat(rows("SELECT * FROM APP.NOTES ORDER BY ID"))
                .containsExactly("1|a|new", "2|back|null", "3|a|null");
    }

    @Test
    void refusesANewRowThatLacksARequiredColumn() {
        TableSchema notes = keyed("notes", string("a", 5).notNull(), string("b", 5));

        assertThat(job().runToFailure(update(notes, 1, Change.ABSENT, "b")))
                .hasMessageContainingAll("APP.NOTES", "ID = 1", "NOT NULL column A");
    }

    @Test
    void deletesForAnUpdateBeforeThatNothingFollows() {
        SinkJob job =
                job().set(Db2SinkOptions.FLUSH_MAX_ROWS, 1)
                        .set(Db2SinkOptions.UPDATE_AFTER_TIMEOUT, Duration.ofMillis(200))
                        .send(insert(NAMES, 1, "a"))
                        .start();
        job.awaitThat(() -> !tables("APP").isEmpty() && !rows("SELECT * FROM APP.NAMES").isEmpty());

        job.send(before(NAMES, 1, "a")).awaitThat(() -> rows("SELECT * FROM APP.NAMES").isEmpty());
    }

    @Test
    void swapsTheValuesOfASecondUniqueIndex() {
        db.execute(
                "CREATE TABLE APP.NAMES (ID INT NOT NULL PRIMARY KEY, NAME VARCHAR(40) NOT NULL"
                        + " UNIQUE)",
                "INSERT INTO APP.NAMES VALUES (1, 'a'), (2, 'b')");

        job().parallelism(4)
                .run(update(NAMES, 1, "t"), update(NAMES, 2, "a"), update(NAMES, 1, "b"));

        assertThat(rows("SELECT * FROM APP.NAMES ORDER BY ID")).containsExactly("1|b", "2|a");
    }
}
