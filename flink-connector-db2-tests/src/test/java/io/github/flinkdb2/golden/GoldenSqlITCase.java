// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.golden;

import static io.github.flinkdb2.change.Change.ABSENT;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.options.BadRowPolicy;
import io.github.flinkdb2.options.DataSaveMode;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.DeleteMode;
import io.github.flinkdb2.options.IdentifierCase;
import io.github.flinkdb2.options.SchemaSaveMode;
import io.github.flinkdb2.options.TableOrganization;
import io.github.flinkdb2.options.TruncatePolicy;
import io.github.flinkdb2.options.WriteMode;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.writing.JobTestBase;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Runs jobs that send every kind of statement, and compares their SQL with docs/sql. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class GoldenSqlITCase extends JobTestBase {

    private static final String ID = "ID INTEGER NOT NULL PRIMARY KEY";
    private static final String NAME = ID + ", NAME VARCHAR(40)";
    private static final TableSchema ORDERS = named("orders");

    @AutoClose private final SinkJob proxied = new SinkJob();

    /** On a real server this skips the tests, as only the embedded database records SQL. */
    @BeforeEach
    void needEmbeddedDatabase() {
        db.embedded();
    }

    /** It comes first, since an update of the other files leaves out what this one lists. */
    @Test
    @Order(1)
    void session() throws IOException {
        db.execute("CREATE TABLE ORDERS (" + NAME + ")", "CREATE TABLE ALIAS (" + NAME + ")");
        TableSchema noColumnToCreate = table("unknown").column("id", ColumnType.NULL).build();

        assertThat(
                        proxiedJob()
                                .set(Db2SinkOptions.TABLE_NAME, "${table_name}")
                                .runToFailure(named("alias")))
                .hasMessageContaining("is an alias");
        job().set(Db2SinkOptions.TABLE_NAME, "${table_name}")
                .set(Db2SinkOptions.LOCK_TIMEOUT, Duration.ofMillis(4500))
                .run(ORDERS, noColumnToCreate);

        assertSent("session.sql");
    }

    @Test
    void writingRows() throws IOException {
        proxiedJob()
                .set(Db2SinkOptions.TRUNCATES, TruncatePolicy.APPLY)
                .run(truncates(), wholeRows(), partialRows(), rowsOfEveryType());
        db.embedded().setBatchCounts(false);
        existing("SHIFTS", ID + ", ENDS TIME");
        job().run(insert(keyed("shifts", Column.of("ends", ColumnType.TIME)), 1, "24:00:00"));
        writeWithVersions();
        writeSoftDeletes();
        writeOnlyWhatChanged();
        existing("IMPORTS", NAME);
        job().set(Db2SinkOptions.WRITE_MODE, WriteMode.INSERT)
                .run(insert(named("imports"), 1, "a"));
        job().set(Db2SinkOptions.STATEMENT, "insert into app.imports values (?, upper(?))")
                .run(insert(named("imports"), 2, "b"));

        assertSent("writing-rows.sql");
    }

    private List<Object> truncates() {
        existing("CARTS", NAME);
        existing("CART_ITEMS", ID + " REFERENCES APP.CARTS");
        existing("SESSIONS", NAME);
        return List.of(TableId.of("app", "cart_items"), TableId.of("app", "sessions"));
    }

    private List<Object> wholeRows() {
        existing("ORDERS", NAME);
        existing(
                "ORDER_LINES",
                "ID INTEGER NOT NULL, LINE INTEGER NOT NULL, AMOUNT INTEGER,"
                        + " PRIMARY KEY (ID, LINE)");
        existing("TAGS", ID);
        existing("EVENTS", "ID INTEGER, NAME VARCHAR(40)");
        existing("TICKETS", NAME + ", SERIAL INTEGER GENERATED ALWAYS AS IDENTITY");
        existing("\"IT'S \"\"ODD\"\"\"", ID + ", \"SELECT\" INTEGER, \"CAFÉ?\" INTEGER");
        TableSchema lines =
                table("order_lines")
                        .column(integer("id"))
                        .column(integer("line"))
                        .column(integer("amount"))
                        .primaryKey("id", "line")
                        .build();
        TableSchema events = table("events").column(integer("id")).column(name()).build();
        return List.of(
                insert(ORDERS, 1, "a"),
                delete(ORDERS, 2, "b"),
                insert(lines, 1, 1, 5),
                delete(lines, 1, 2, 5),
                insert(keyed("tags"), 1),
                insert(events, 1, "a"),
                insert(events, 2, ABSENT),
                insert(keyed("tickets", name(), integer("serial")), 1, "a", 7),
                insert(keyed("it's \"odd\"", integer("select"), integer("café?")), 1, 2, 3));
    }

    private List<Object> partialRows() {
        existing("ACCOUNTS", ID + ", OWNER INTEGER NOT NULL, NAME VARCHAR(40), CREDIT INTEGER");
        db.execute("INSERT INTO APP.ACCOUNTS (ID, OWNER) VALUES (1, 1), (2, 1), (3, 1)");
        TableSchema accounts =
                keyed("accounts", integer("owner").notNull(), name(), integer("credit"));
        return List.of(
                update(accounts, 1, 2, ABSENT, 5),
                update(accounts, 2, ABSENT, "b", 5),
                update(accounts, 3, ABSENT, ABSENT, ABSENT));
    }

    private List<Object> rowsOfEveryType() {
        return List.of(
                nullsIn(
                        "NUMBERS",
                        "BOOLEAN; SMALLINT; BIGINT; DECIMAL(12,2); DECFLOAT(16); DECFLOAT(34);"
                                + " REAL; DOUBLE"),
                nullsIn("TIMES", "DATE; TIME; TIMESTAMP(0); TIMESTAMP; TIMESTAMP(12)"),
                nullsIn(
                        "TEXTS",
                        "CHAR(3); VARCHAR(20); CLOB(1M); CHAR(3 CODEUNITS32);"
                                + " VARCHAR(20 CODEUNITS32); CLOB(1000 CODEUNITS32);"
                                + " LONG VARCHAR; XML"),
                nullsIn("LATIN1", "CHAR(3); VARCHAR(20); CLOB(1M)"),
                nullsIn(
                        "GRAPHICS",
                        "GRAPHIC(3); VARGRAPHIC(20); DBCLOB(1000); GRAPHIC(3 CODEUNITS32);"
                                + " VARGRAPHIC(20 CODEUNITS32); DBCLOB(1000 CODEUNITS32);"
                                + " LONG VARGRAPHIC"),
                nullsIn(
                        "BYTES",
                        "BINARY(16); VARBINARY(20); BLOB(1M); CHAR(16) FOR BIT DATA;"
                                + " VARCHAR(20) FOR BIT DATA; LONG VARCHAR FOR BIT DATA"));
    }

    /** Creates a table with a column of each type, and returns a row for it. */
    private Object nullsIn(String table, String typeList) {
        String[] types = typeList.split("; ");
        StringBuilder definition = new StringBuilder(ID);
        Column[] columns = new Column[types.length];
        for (int i = 0; i < types.length; i++) {
            columns[i] = Column.of("C" + (i + 1), ColumnType.STRING);
            definition.append(", ").append(columns[i].getName()).append(' ').append(types[i]);
        }
        existing(table, definition.toString());
        Object[] values = new Object[types.length + 1];
        values[0] = 1;
        return insert(keyed(table, columns), values);
    }

    private void writeWithVersions() {
        existing("STOCK", ID + ", SHELF INTEGER NOT NULL, AMOUNT INTEGER, VERSION INTEGER");
        db.execute("INSERT INTO APP.STOCK VALUES (2, 1, 1, 1)");
        TableSchema stock =
                keyed("stock", integer("shelf").notNull(), integer("amount"), integer("version"));
        job().set(Db2SinkOptions.VERSION_COLUMN, "version")
                .run(
                        insert(stock, 1, 1, 5, 1),
                        update(stock, 2, ABSENT, 5, 2),
                        delete(stock, 3, 1, 5, 1),
                        delete(stock, 4, null, null, null));
    }

    private void writeSoftDeletes() {
        existing(
                "USERS",
                "ID INTEGER NOT NULL, VERSION INTEGER, OP VARCHAR(6), ORIGIN VARCHAR(100) NOT NULL,"
                        + " CHANGED_AT TIMESTAMP, IS_DELETED BOOLEAN, PRIMARY KEY (ID, ORIGIN)");
        TableSchema users = keyed("users", integer("version"));
        job().set(Db2SinkOptions.DELETES, DeleteMode.SOFT)
                .set(Db2SinkOptions.VERSION_COLUMN, "version")
                .set(Db2SinkOptions.OPERATION_COLUMN, "op")
                .set(Db2SinkOptions.SOURCE_TABLE_COLUMN, "origin")
                .set(Db2SinkOptions.SOURCE_TABLE_IN_KEY, true)
                .set(Db2SinkOptions.SOURCE_TIME_COLUMN, "changed_at")
                .run(insert(users, 1, 1), delete(users, 2, null), delete(users, 3, 1));
    }

    private void writeOnlyWhatChanged() {
        String metadata = ", OP VARCHAR(6), CHANGED_AT TIMESTAMP";
        existing("PRICES", NAME + ", CODE CHAR(3), HASH VARBINARY(8)" + metadata);
        existing("RATES", ID + ", VERSION INTEGER" + metadata);
        existing("DOCUMENTS", ID + ", BODY CLOB" + metadata);
        existing("FLAGS", ID + metadata);
        TableSchema prices =
                keyed("prices", name(), string("code", 3), Column.of("hash", ColumnType.bytes(8)));
        job().set(Db2SinkOptions.SKIP_UNCHANGED, true)
                .set(Db2SinkOptions.VERSION_COLUMN, "version")
                .set(Db2SinkOptions.OPERATION_COLUMN, "op")
                .set(Db2SinkOptions.SOURCE_TIME_COLUMN, "changed_at")
                .run(
                        insert(prices, 1, "a", "EUR", null),
                        insert(keyed("rates", integer("version")), 1, 1),
                        insert(keyed("documents", Column.of("body", ColumnType.TEXT)), 1, "a"),
                        insert(keyed("flags"), 1));
    }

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

    @Test
    void bookkeeping() throws IOException {
        existing("ORDERS", NAME);
        job().set(Db2SinkOptions.BAD_ROWS, BadRowPolicy.DEAD_LETTER)
                .run(insert(ORDERS, "not a number", "a"));

        // The second commit prunes the savepoint's marker, so the restore needs both look-ups.
        SinkJob job = job().exactlyOnce().manualCheckpoints();
        String savepoint = job.send(insert(ORDERS, 1, "a")).start().awaitRead().savepoint();
        job.send(insert(ORDERS, 2, "b")).checkpoint();
        job.awaitThat(() -> rows("SELECT ID FROM APP.ORDERS").size() == 2).finish();
        job.restore(savepoint).awaitSuccess();

        assertSent("bookkeeping.sql");
    }

    @Test
    void staging() throws IOException {
        existing("ORDERS", NAME);
        SinkJob job = job().delivery(Delivery.STAGED).manualCheckpoints();
        String savepoint = job.send(insert(ORDERS, 1, "a")).start().awaitRead().savepoint();
        job.cancel();
        job.restore(savepoint).finish();
        assertSent("staging.sql");
    }

    @Test
    void columnTables() throws IOException {
        TableSchema events =
                table("events")
                        .column(integer("id").notNull())
                        .column(Column.of("body", ColumnType.TEXT))
                        .build();
        job().set(Db2SinkOptions.TABLE_ORGANIZATION, TableOrganization.COLUMN)
                .run(
                        insert(ORDERS, 1, "a"),
                        delete(ORDERS, 2, "b"),
                        insert(events, 1, "a"),
                        keyed("orders", name(), integer("amount").notNull().withDefault(0)));
        db.execute(
                "CREATE TABLE APP.STOCK ("
                        + ID
                        + ", SHELF INTEGER NOT NULL, VERSION INTEGER, IS_DELETED BOOLEAN) ORGANIZE"
                        + " BY COLUMN",
                "INSERT INTO APP.STOCK VALUES (2, 1, 1, FALSE)");
        TableSchema stock = keyed("stock", integer("shelf").notNull(), integer("version"));
        job().set(Db2SinkOptions.VERSION_COLUMN, "version")
                .set(Db2SinkOptions.DELETES, DeleteMode.SOFT)
                .run(update(stock, 2, ABSENT, 2), delete(stock, 3, 1, 1));
        assertSent("column-tables.sql");
    }

    @Test
    void saveModes() throws IOException {
        existing("ORDERS", NAME);
        existing("CARTS", NAME);
        existing("CART_ITEMS", ID + " REFERENCES APP.CARTS");
        job().set(Db2SinkOptions.SCHEMA_SAVE_MODE, SchemaSaveMode.RECREATE).run(ORDERS);
        job().set(Db2SinkOptions.DATA_SAVE_MODE, DataSaveMode.EMPTY_FIRST)
                .run(ORDERS, keyed("cart_items"), named("carts"));
        job().set(Db2SinkOptions.DATA_SAVE_MODE, DataSaveMode.FAIL_IF_NOT_EMPTY).run(ORDERS);

        SinkJob job =
                job().manualCheckpoints()
                        .set(Db2SinkOptions.DATA_SAVE_MODE, DataSaveMode.CUSTOM_SQL)
                        .set(Db2SinkOptions.CUSTOM_SQL, "delete from app.orders where id < 100");
        String savepoint = job.send(ORDERS).start().awaitRead().stopWithSavepoint(false);
        job.send(ORDERS).endInput().restore(savepoint).awaitSuccess();

        assertSent("save-modes.sql");
    }

    private SinkJob proxiedJob() {
        String url = db.embedded().url();
        return proxied.withoutCheckpoints()
                .sink(sink -> sink.setDataSource(() -> Db2Proxy.dataSource(url)));
    }

    private void existing(String table, String columns) {
        db.execute("CREATE TABLE APP." + table + " (" + columns + ")");
    }

    private void assertSent(String file) throws IOException {
        List<String> sent = new ArrayList<>(db.embedded().statements());
        sent.addAll(Db2Proxy.adminCommands(db.url()));
        GoldenSql.assertFileLists(file, sent);
    }

    private static TableSchema named(String table) {
        return keyed(table, name());
    }

    private static Column name() {
        return string("name", 10);
    }
}
