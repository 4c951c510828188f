// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.schema;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.writing.JobTestBase;
import io.github.flinkdb2.writing.Warnings;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CreateTableITCase extends JobTestBase {
    private static final String EMOJI = "😀";

    @Test
    void createsAColumnForEverySourceType() {
        TableSchema every =
                keyed(
                        "every",
                        Column.of("flag", ColumnType.BOOLEAN).notNull(),
                        Column.of("small", ColumnType.SMALLINT),
                        Column.of("big", ColumnType.BIGINT),
                        Column.of("exact", ColumnType.decimal(31, 10)),
                        Column.of("huge", ColumnType.decimal(38, 2)),
                        Column.of("f", ColumnType.REAL),
                        Column.of("d", ColumnType.DOUBLE),
                        string("ten", 10),
                        Column.of("unsized", ColumnType.STRING),
                        string("longer", 8169),
                        Column.of("doc", ColumnType.TEXT),
                        Column.of("bin", ColumnType.bytes(16)),
                        Column.of("picture", ColumnType.BLOB),
                        Column.of("born", ColumnType.DATE),
                        Column.of("opens", ColumnType.TIME),
                        Column.of("seen", ColumnType.timestamp(3)),
                        Column.of("sent", ColumnType.instant(9)),
                        Column.of("unknown", ColumnType.NULL));

        job().parallelism(4).run(every);

        assertThat(columns("EVERY"))
                .containsExactly(
                        "ID INTEGER NOT NULL",
                        "FLAG BOOLEAN NOT NULL",
                        "SMALL SMALLINT",
                        "BIG BIGINT",
                        "EXACT DECIMAL(31,10)",
                        "HUGE DECFLOAT",
                        "F REAL",
                        "D DOUBLE",
                        "TEN VARCHAR(40)",
                        "UNSIZED VARCHAR(32672)",
                        "LONGER CLOB",
                        "DOC CLOB",
                        "BIN VARBINARY(16)",
                        "PICTURE BLOB",
                        "BORN DATE",
                        "OPENS TIME",
                        "SEEN TIMESTAMP(3)",
                        "SENT TIMESTAMP(9)");
    }

    @Test
    void holdsAsManyCharactersAsTheSourceWhateverTheirBytes() {
        TableSchema names = keyed("names", string("name", 10));

        job().run(insert(names, 1, "一二三四五六七八九十"), insert(names, 2, EMOJI.repeat(10)));

        assertThat(rows("SELECT NAME FROM APP.NAMES ORDER BY ID"))
                .containsExactly("一二三四五六七八九十", EMOJI.repeat(10));
    }

    @Test
    void declaresDefaultsThatFillAbsentValuesButNotNulls() {
        TableSchema defaults =
                keyed(
                        "defaults",
                        integer("n").withDefault(-7),
                        string("s", 9).withDefault("it's"),
                        Column.of("flag", ColumnType.BOOLEAN).withDefault(true),
                        Column.of("price", ColumnType.decimal(6, 2))
                                .withDefault(new BigDecimal("1E+1")),
                        Column.of("d", ColumnType.DOUBLE).withDefault(1e-7),
                        Column.of("bin", ColumnType.bytes(2)).withDefault(new byte[] {-1, 0}),
                        Column.of("born", ColumnType.DATE).withDefault(LocalDate.of(999, 1, 2)),
                        Column.of("opens", ColumnType.TIME).withDefault(LocalTime.NOON),
                        Column.of("seen", ColumnType.timestamp(3))
                                .withDefault(LocalDateTime.parse("2024-03-10T02:30:00.5")),
                        Column.of("zero", ColumnType.DATE).withDefault("0000-00-00"),
                        Column.of("made", ColumnType.timestamp(3)).withDefaultNow());
        Object[] absent = new Object[12];
        Arrays.fill(absent, Change.ABSENT);
        absent[0] = 1;

        job().run(insert(defaults, absent), insert(defaults, Arrays.copyOf(new Object[] {2}, 12)));

        List<String> rows = rows("SELECT * FROM APP.DEFAULTS ORDER BY ID");
        assertThat(rows.get(0))
                .startsWith(
                        "1|-7|it's|true|10.00|1.0E-7|ff00|0999-01-02|12:00|2024-03-10T02:30:00.500|null|2");
        assertThat(rows.get(1)).isEqualTo("2" + "|null".repeat(11));
    }

    @Test
    void takesTheUsersTypesByTheirMostExactEntry() {
        job().set(
                        Db2SinkOptions.COLUMN_TYPES,
                        Map.of("code", "CHAR(2)", "b.code", "VARCHAR(5)", "app.c.code", "BIGINT"))
                .run(
                        keyed("a", string("code", 9)),
                        keyed("b", string("code", 9)),
                        keyed("c", string("code", 9)));

        assertThat(Stream.of("A", "B", "C").map(table -> columns(table).get(1)))
                .containsExactly("CODE CHARACTER(2)", "CODE VARCHAR(5)", "CODE BIGINT");
    }

    @Test
    void createsARowWiderThanThePageWithExtendedRows() {
        job().run(filled(wide(20, ColumnType.string(255)), EMOJI.repeat(255)));

        assertThat(rows("SELECT C19 FROM APP.WIDE")).containsExactly(EMOJI.repeat(255));
    }

    @Test
    void namesThePageSizeThatAWideRowNeedsWithoutExtendedRows() {
        db.embedded().setExtendedRows(false);
        TableSchema wide = wide(20, ColumnType.string(255));

        assertThat(job().runToFailure(wide))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("APP.WIDE", "32 KB pages", "extended_row_sz");

        db.embedded().setPageSizes(4096, 32_768);
        job().run(filled(wide, "x"));
        assertThat(rows("SELECT C19 FROM APP.WIDE")).containsExactly("x");
    }

    @Test
    void makesClobsOfUnsizedStringsOnlyAsFarAsTheRowLimitDemands() {
        job().run(filled(wide(40, ColumnType.STRING), "x"));

        assertThat(columns("WIDE")).filteredOn(column -> column.endsWith("CLOB")).hasSize(8);
        assertThat(rows("SELECT C0, C39 FROM APP.WIDE")).containsExactly("x|x");
    }

    @Test
    void makesClobsOfUnsizedStringsWithoutExtendedRows() {
        db.embedded().setExtendedRows(false);

        job().run(filled(wide(1, ColumnType.STRING), "x"));

        assertThat(columns("WIDE")).containsExactly("ID INTEGER NOT NULL", "C0 CLOB");
    }

    @Test
    void addsAnUnsizedStringAsAClobWithoutExtendedRows() {
        db.embedded().setExtendedRows(false);

        job().run(filled(wide(1, ColumnType.STRING), "x"), filled(wide(2, ColumnType.STRING), "y"));

        assertThat(columns("WIDE")).containsExactly("ID INTEGER NOT NULL", "C0 CLOB", "C1 CLOB");
    }

    @Test
    void narrowsALongKeyWithAWarningAndNeverShortensItsValues() {
        db.embedded().setPageSizes(4096);
        TableSchema paths = longKey(ColumnType.string(255));

        try (Warnings warnings = new Warnings()) {
            job().run(insert(paths, "a".repeat(255), "b".repeat(255)));
            assertThat(warnings.containing("needs 2048 bytes, and 4 KB pages allow 1024 bytes"))
                    .hasSize(1);
        }
        assertThat(job().runToFailure(insert(paths, EMOJI.repeat(255), "b")))
                .hasMessageContainingAll("column A", "1020 bytes");

        assertThat(columns("PATHS"))
                .containsExactly("A VARCHAR(508) NOT NULL", "B VARCHAR(508) NOT NULL");
        assertThat(rows("SELECT * FROM APP.PATHS"))
                .containsExactly("a".repeat(255) + "|" + "b".repeat(255));
    }

    @Test
    void keepsALongKeyWholeOnLargerPages() {
        db.embedded().setPageSizes(4096, 32_768);

        try (Warnings warnings = new Warnings()) {
            job().run(
                            insert(
                                    longKey(ColumnType.string(255)),
                                    EMOJI.repeat(255),
                                    EMOJI.repeat(255)));
            assertThat(warnings.containing("The key of")).isEmpty();
        }

        assertThat(rows("SELECT B FROM APP.PATHS")).containsExactly(EMOJI.repeat(255));
    }

    @Test
    void takesLargerPagesThanTheKeyNeedsWhereTheRowNeedsThem() {
        db.embedded().setPageSizes(4096, 8192, 32_768);
        db.embedded().setExtendedRows(false);

        job().run(
                        table("paths")
                                .column(string("a", 400))
                                .column(string("b", 5000))
                                .primaryKey("a")
                                .build());

        assertThat(columns("PATHS"))
                .containsExactly("A VARCHAR(1600) NOT NULL", "B VARCHAR(20000)");
    }

    @Test
    void neverMakesALobOfAKeyColumn() {
        db.embedded().setPageSizes(4096);

        job().run(
                        table("paths")
                                .column("a", ColumnType.TEXT)
                                .column("b", ColumnType.BLOB)
                                .column(integer("n"))
                                .primaryKey("a", "b", "n")
                                .build());

        assertThat(columns("PATHS"))
                .containsExactly(
                        "A VARCHAR(506) NOT NULL",
                        "B VARBINARY(506) NOT NULL",
                        "N INTEGER NOT NULL");
    }

    private static TableSchema longKey(ColumnType type) {
        return table("paths").column("a", type).column("b", type).primaryKey("a", "b").build();
    }

    private static TableSchema wide(int columns, ColumnType type) {
        return keyed(
                "wide",
                IntStream.range(0, columns)
                        .mapToObj(i -> Column.of("c" + i, type))
                        .toArray(Column[]::new));
    }

    private static Change filled(TableSchema table, String value) {
        Object[] values = new Object[table.getColumns().size()];
        Arrays.fill(values, value);
        values[0] = 1;
        return insert(table, values);
    }
}
