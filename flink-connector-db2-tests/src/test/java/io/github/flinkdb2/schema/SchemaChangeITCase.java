// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.schema;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.SchemaChangeBehavior;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.writing.JobTestBase;
import io.github.flinkdb2.writing.Warnings;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaChangeITCase extends JobTestBase {
    private static final TableSchema ONE = keyed("t", integer("a"));
    private static final TableSchema TWO = keyed("t", integer("a"), integer("b"));

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void addsColumnsBetweenRowsOfOneBatch(int writers) {
        TableSchema three =
                keyed(
                        "t",
                        integer("c").notNull().withDefault(5),
                        integer("a"),
                        integer("b"),
                        integer("d").notNull());

        job().parallelism(writers)
                .run(
                        insert(ONE, 1, 1),
                        insert(ONE, 2, 1),
                        update(TWO, 2, 2, 2),
                        insert(three, 3, 3, 3, 3, 3),
                        update(ONE, 3, 4));

        assertThat(columns("T"))
                .containsExactly(
                        "ID INTEGER NOT NULL",
                        "A INTEGER",
                        "B INTEGER",
                        "C INTEGER NOT NULL",
                        "D INTEGER");
        assertThat(rows("SELECT * FROM APP.T ORDER BY ID"))
                .containsExactly("1|1|null|5|null", "2|2|2|5|null", "3|4|3|3|3");
    }

    @Test
    void createsAColumnOfUnknownTypeWithItsFirstValue() {
        String event =
                "{\"after\":{\"id\":%d,\"n\":%s},\"source\":{\"db\":\"app\",\"table\":\"t\"},\"op\":\"c\"}";

        job().sink(sink -> sink.setPrimaryKey(".*", "id"))
                .run(
                        event.formatted(1, "null"),
                        event.formatted(2, "7"),
                        event.formatted(3, "1.5"),
                        event.formatted(2, "null"));

        assertThat(rows("SELECT * FROM APP.T ORDER BY ID"))
                .containsExactly("1|null", "2|null", "3|1.5");
    }

    @Test
    void widensItsOwnTableForALaterJobAndNeverNarrowsIt() {
        TableSchema narrow =
                keyed(
                        "t",
                        integer("n").notNull(),
                        string("s", 2),
                        Column.of("price", ColumnType.decimal(4, 2)),
                        Column.of("seen", ColumnType.timestamp(0)),
                        Column.of("born", ColumnType.DATE));
        TableSchema wide =
                keyed(
                        "t",
                        Column.of("n", ColumnType.BIGINT),
                        string("s", 5),
                        Column.of("price", ColumnType.decimal(4, 3)),
                        Column.of("seen", ColumnType.timestamp(3)),
                        Column.of("born", ColumnType.timestamp(0)));
        LocalDateTime time = LocalDateTime.parse("2024-03-10T02:30:00.123");
        Change old =
                insert(
                        narrow,
                        1,
                        1,
                        "ab",
                        new BigDecimal("99.99"),
                        time.withNano(0),
                        time.toLocalDate());
        job().run(old);

        job().parallelism(2)
                .run(
                        insert(
                                wide,
                                2,
                                1L << 40,
                                "一二三四五",
                                new BigDecimal("1.234"),
                                time,
                                time.withNano(0)),
                        insert(wide, 3, null, null, null, null, null),
                        old);

        assertThat(columns("T"))
                .containsExactly(
                        "ID INTEGER NOT NULL",
                        "N BIGINT",
                        "S VARCHAR(20)",
                        "PRICE DECIMAL(5,3)",
                        "SEEN TIMESTAMP(3)",
                        "BORN TIMESTAMP(0)");
        assertThat(rows("SELECT * FROM APP.T ORDER BY ID"))
                .containsExactly(
                        "1|1|ab|99.990|2024-03-10T02:30|2024-03-10T00:00",
                        "2|1099511627776|一二三四五|1.234|2024-03-10T02:30:00.123|2024-03-10T02:30",
                        "3|null|null|null|null|null");
    }

    @Test
    void widensKeyColumnsAsFarAsTheKeyLimitAllows() {
        IntFunction<TableSchema> sized =
                length ->
                        table("t")
                                .column(string("a", length))
                                .column(string("b", length))
                                .primaryKey("a", "b")
                                .build();

        job().run(
                        insert(sized.apply(50), "a", "b"),
                        insert(sized.apply(150), "a".repeat(150), "一".repeat(100)));

        assertThat(columns("T"))
                .containsExactly("A VARCHAR(600) NOT NULL", "B VARCHAR(416) NOT NULL");
        assertThat(rows("SELECT * FROM APP.T")).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void widensAUsersColumnOnlyOnceTheSourceHasChangedIt(int writers) {
        db.execute(
                "CREATE TABLE APP.T (ID INT NOT NULL PRIMARY KEY, S VARCHAR(3) NOT NULL, N SMALLINT"
                        + " NOT NULL)");
        TableSchema first = keyed("t", string("s", 10), integer("n"));
        TableSchema second =
                keyed("t", string("s", 10), Column.of("n", ColumnType.BIGINT), integer("added"));

        job().parallelism(writers)
                .run(insert(first, 1, "a", 1), insert(second, 2, "b", 1L << 40, 2));

        assertThat(columns("T"))
                .containsExactly(
                        "ID INTEGER NOT NULL",
                        "S VARCHAR(3) NOT NULL",
                        "N BIGINT NOT NULL",
                        "ADDED INTEGER");
        assertThat(rows("SELECT * FROM APP.T ORDER BY ID"))
                .containsExactly("1|a|1|null", "2|b|1099511627776|2");
    }

    @Test
    void dropsAUsersNotNullWhereTheSourceDidAndKeepsTheType() {
        db.execute(
                "CREATE TABLE APP.T (ID INT NOT NULL PRIMARY KEY, A SMALLINT NOT NULL, B SMALLINT"
                        + " NOT NULL)");

        job().run(
                        insert(keyed("t", integer("a").notNull(), integer("b")), 1, 1, 1),
                        insert(ONE, 2, null));

        assertThat(columns("T")).containsExactly("ID INTEGER NOT NULL", "A SMALLINT", "B SMALLINT");
        assertThat(rows("SELECT * FROM APP.T ORDER BY ID")).containsExactly("1|1|1", "2|null|null");
    }

    @Test
    void remembersAUsersSourceColumnsAcrossASavepoint() {
        db.execute("CREATE TABLE APP.T (ID INT NOT NULL PRIMARY KEY, A INT)");
        SinkJob job = job().manualCheckpoints().send(insert(ONE, 1, 1)).start().awaitRead();
        String savepoint = job.stopWithSavepoint(false);

        job.send(insert(keyed("t", Column.of("a", ColumnType.BIGINT)), 2, 1L << 40))
                .parallelism(2)
                .restore(savepoint)
                .finish();

        assertThat(rows("SELECT A FROM APP.T ORDER BY ID")).containsExactly("1", "1099511627776");
    }

    @Test
    void keepsADroppedColumnAndLetsNewRowsLackIt() {
        TableSchema old = keyed("t", integer("a"), integer("b").notNull());

        SinkJob job = job().run(insert(old, 1, 1, 1), update(ONE, 1, 2), insert(ONE, 2, 2));

        assertThat(rows("SELECT * FROM APP.T ORDER BY ID")).containsExactly("1|2|1", "2|2|null");
        assertThat(job.metric("numIgnoredSchemaChanges")).isEqualTo(1);
    }

    @Test
    void warnsOfATypeChangeThatItDoesNotFollowAndRefusesWhatDoesNotFit() {
        TableSchema text = keyed("t", string("a", 9));

        try (Warnings warnings = new Warnings()) {
            assertThat(
                            job().runToFailure(
                                            insert(ONE, 1, 1),
                                            insert(text, 2, "2"),
                                            insert(text, 3, "three")))
                    .hasMessageContainingAll("ID = 3", "is not a value of INTEGER");
            assertThat(warnings.containing("A of app.t has changed from INTEGER to STRING(9)"))
                    .hasSize(1);
        }
    }

    @Test
    void stopsAtAnAddedColumnUnderExceptionAndGivesTheStatement() {
        assertThat(
                        under(SchemaChangeBehavior.EXCEPTION)
                                .runToFailure(insert(ONE, 1, 1), insert(TWO, 2, 2, 2)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("ALTER TABLE \"APP\".\"T\" ADD COLUMN \"B\" INTEGER");
        assertThat(columns("T")).hasSize(2);

        db.execute("ALTER TABLE APP.T ADD COLUMN B INTEGER");
        under(SchemaChangeBehavior.EXCEPTION).run(insert(ONE, 1, 1), insert(TWO, 2, 2, 2));
        assertThat(rows("SELECT * FROM APP.T ORDER BY ID")).containsExactly("1|1|null", "2|2|2");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void stopsAtADroppedColumnUnderException(int writers) {
        assertThat(
                        under(SchemaChangeBehavior.EXCEPTION)
                                .parallelism(writers)
                                .runToFailure(insert(TWO, 1, 1, 1), insert(ONE, 2, 2)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("no longer has the column B");
    }

    @Test
    void leavesOutNewColumnsAndAltersNothingUnderIgnore() {
        TableSchema changed = keyed("t", Column.of("a", ColumnType.BIGINT), integer("b"));

        under(SchemaChangeBehavior.IGNORE).run(insert(ONE, 1, 1), insert(changed, 2, 2L, 2));

        assertThat(columns("T")).containsExactly("ID INTEGER NOT NULL", "A INTEGER");
        assertThat(rows("SELECT * FROM APP.T ORDER BY ID")).containsExactly("1|1", "2|2");
    }

    private SinkJob under(SchemaChangeBehavior behavior) {
        return job().set(Db2SinkOptions.SCHEMA_CHANGE_BEHAVIOR, behavior);
    }
}
