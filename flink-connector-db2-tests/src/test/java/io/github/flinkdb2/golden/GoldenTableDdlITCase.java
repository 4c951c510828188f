// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.golden;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.IdentifierCase;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Compares the DDL for the user's tables with docs/sql. */
class GoldenTableDdlITCase extends GoldenTestBase {
    @Test
    void creatingTables() throws IOException {
        job().set(
                        Db2SinkOptions.COLUMN_TYPES,
                        Map.of("PRICES.AMOUNT", "decimal(9, 2)", "APP.PRICES.BODY", "XML"))
                .run(
                        ORDERS,
                        table("events").column(integer("id").notNull()).column(name()).build(),
                        everySourceType(),
                        everyDefault(),
                        defaultsThatAreLeftOut(),
                        keyed(
                                "prices",
                                integer("amount").notNull().withDefault(1),
                                string("body", 10)),
                        longKey("long_key", 1000),
                        keyed("very_wide", unsizedStrings(33)));
        job().set(Db2SinkOptions.IDENTIFIER_CASE, IdentifierCase.PRESERVE)
                .set(Db2SinkOptions.TABLE_SPACE, "userspace1")
                .run(keyed("it's \"odd\"", integer("select"), integer("Café?")));

        db.embedded().setPageSizes(4096, 8192, 32_768);
        db.embedded().setExtendedRows(false);
        job().run(
                        longKey("longer_key", 300),
                        longKey("long_key_and_row", 300, string("body", 3000)),
                        keyed("wide", unsizedStrings(2)));

        assertSent("creating-tables.sql");
    }

    private static TableSchema everySourceType() {
        return keyed(
                "types",
                Column.of("only_null_so_far", ColumnType.NULL),
                Column.of("boolean", ColumnType.BOOLEAN),
                Column.of("smallint", ColumnType.SMALLINT),
                Column.of("bigint", ColumnType.BIGINT),
                Column.of("decimal_12_2", ColumnType.decimal(12, 2)),
                Column.of("decimal_3_5", ColumnType.decimal(3, 5)),
                Column.of("decimal_3_minus_2", ColumnType.decimal(3, -2)),
                Column.of("decimal_65_30", ColumnType.decimal(65, 30)),
                Column.of("decimal", ColumnType.DECIMAL),
                Column.of("real", ColumnType.REAL),
                Column.of("double", ColumnType.DOUBLE),
                string("string_0", 0),
                string("string_10", 10),
                string("string_9000", 9000),
                Column.of("string", ColumnType.STRING),
                Column.of("text", ColumnType.TEXT),
                Column.of("bytes_16", ColumnType.bytes(16)),
                Column.of("bytes_40000", ColumnType.bytes(40_000)),
                Column.of("bytes", ColumnType.BYTES),
                Column.of("blob", ColumnType.BLOB),
                Column.of("date", ColumnType.DATE),
                Column.of("time", ColumnType.TIME),
                Column.of("timestamp_0", ColumnType.timestamp(0)),
                Column.of("instant_6", ColumnType.instant(6)));
    }

    private static TableSchema everyDefault() {
        LocalDateTime moment = LocalDateTime.parse("2024-02-29T13:45:30");
        return keyed(
                "defaults",
                Column.of("yes", ColumnType.BOOLEAN).notNull().withDefault(true),
                Column.of("no", ColumnType.BOOLEAN).withDefault(false),
                integer("integer").withDefault(-1),
                Column.of("decimal", ColumnType.decimal(12, 8)).withDefault(new BigDecimal("1E-8")),
                Column.of("decfloat", ColumnType.DECIMAL).withDefault(new BigDecimal("1E-8")),
                Column.of("real", ColumnType.REAL).withDefault(1.5f),
                Column.of("double", ColumnType.DOUBLE).withDefault(1e-5),
                string("string", 10).withDefault("it's café"),
                Column.of("bytes", ColumnType.bytes(2)).withDefault(new byte[] {10, -1}),
                Column.of("date", ColumnType.DATE).withDefault(LocalDate.of(2024, 2, 29)),
                Column.of("time", ColumnType.TIME).withDefault(LocalTime.of(13, 45)),
                Column.of("timestamp_0", ColumnType.timestamp(0)).withDefault(moment),
                Column.of("timestamp_12", ColumnType.timestamp(12)).withDefault(moment),
                Column.of("instant_3", ColumnType.instant(3)).withDefault(Instant.ofEpochMilli(5)),
                Column.of("now", ColumnType.timestamp(6)).withDefaultNow());
    }

    private static TableSchema defaultsThatAreLeftOut() {
        return table("no_defaults")
                .column(integer("id").withDefault(1))
                .column(Column.of("lob", ColumnType.TEXT).withDefault("a"))
                .column(string("too_long", 300).withDefault("a".repeat(249)))
                .column(integer("not_a_number").withDefault("a"))
                .column(Column.of("today", ColumnType.DATE).withDefaultNow())
                .primaryKey("id")
                .build();
    }

    private static TableSchema longKey(String table, int characters, Column... more) {
        TableSchema.Builder builder = table(table).column(name()).column(string("url", characters));
        Stream.of(more).forEach(builder::column);
        return builder.primaryKey("url", "name").build();
    }

    private static Column[] unsizedStrings(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(i -> Column.of("c" + i, ColumnType.STRING))
                .toArray(Column[]::new);
    }

    @Test
    void alteringTables() throws IOException {
        existing("ORDERS", ID);
        existing("ACCOUNTS", ID + ", OWNER INTEGER NOT NULL, CREDIT INTEGER NOT NULL");
        existing("LATIN1", NAME);
        existing("URLS", "URL VARCHAR(40) NOT NULL PRIMARY KEY");
        proxiedJob()
                .set(Db2SinkOptions.COLUMN_TYPES, Map.of("BODY", "XML"))
                .run(
                        keyed(
                                "orders",
                                name(),
                                integer("required").notNull(),
                                integer("amount").notNull().withDefault(0),
                                string("state", 10).withDefault("new"),
                                string("body", 10)),
                        keyed("accounts", integer("owner").notNull(), integer("credit").notNull()),
                        keyed("accounts", integer("owner")),
                        named("latin1"),
                        keyed("latin1", string("name", 20)),
                        table("urls").column(string("url", 10)).primaryKey("url").build(),
                        table("urls").column(string("url", 1000)).primaryKey("url").build(),
                        everyWidening());

        db.embedded().setExtendedRows(false);
        existing("NARROW", ID);
        job().run(keyed("narrow", Column.of("note", ColumnType.STRING)));

        assertSent("altering-tables.sql");
    }

    /** Each column is named after the type that it has at first. */
    private TableSchema everyWidening() {
        existing(
                "TYPES",
                ID
                        + """
                        , WAS_SMALLINT SMALLINT, WAS_INTEGER INTEGER, WAS_BIGINT BIGINT,
                        WAS_DECIMAL DECIMAL(5,2), WAS_DECFLOAT_16 DECFLOAT(16), WAS_REAL REAL,
                        WAS_DATE DATE, WAS_TIMESTAMP_0 TIMESTAMP(0), WAS_CHAR CHAR(3),
                        WAS_VARCHAR VARCHAR(3), WAS_CODEUNITS32 VARCHAR(3 CODEUNITS32),
                        WAS_GRAPHIC GRAPHIC(3), WAS_BINARY BINARY(3),
                        WAS_BIT_DATA CHAR(3) FOR BIT DATA, WAS_CLOB CLOB(1M),
                        WAS_DBCLOB DBCLOB(1000), WAS_BLOB BLOB(1M)
                        """);
        db.execute("COMMENT ON TABLE APP.TYPES IS 'Created by flink-connector-db2'");
        return keyed(
                "types",
                Column.of("was_smallint", ColumnType.BIGINT),
                Column.of("was_integer", ColumnType.decimal(12, 2)),
                Column.of("was_bigint", ColumnType.DOUBLE),
                Column.of("was_decimal", ColumnType.decimal(6, 4)),
                Column.of("was_decfloat_16", ColumnType.DECIMAL),
                Column.of("was_real", ColumnType.DOUBLE),
                Column.of("was_date", ColumnType.timestamp(3)),
                Column.of("was_timestamp_0", ColumnType.timestamp(6)),
                string("was_char", 10),
                Column.of("was_varchar", ColumnType.TEXT),
                string("was_codeunits32", 10),
                string("was_graphic", 10),
                Column.of("was_binary", ColumnType.bytes(16)),
                Column.of("was_bit_data", ColumnType.bytes(16)),
                Column.of("was_clob", ColumnType.TEXT),
                Column.of("was_dbclob", ColumnType.TEXT),
                Column.of("was_blob", ColumnType.BLOB));
    }
}
