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
import io.github.flinkdb2.options.SchemaSaveMode;
import io.github.flinkdb2.options.TableOrganization;
import io.github.flinkdb2.options.TruncatePolicy;
import io.github.flinkdb2.options.WriteMode;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.support.SinkJob;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Runs jobs that send each kind of statement, and compares their SQL with docs/sql. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class GoldenSqlITCase extends GoldenTestBase {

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
    void fasterForms() throws IOException {
        existing("ORDERS", NAME);
        existing("DOCUMENTS", ID + ", VIEWS INTEGER, BODY CLOB");
        db.embedded().setBatchCounts(false);
        TableSchema documents =
                keyed("documents", integer("views"), Column.of("body", ColumnType.TEXT));
        String body = "a".repeat(5000);
        job().set(Db2SinkOptions.ROWS_PER_STATEMENT, 2)
                .run(
                        insert(ORDERS, 1, "a"),
                        insert(ORDERS, 2, "b"),
                        insert(ORDERS, 3, "c"),
                        update(ORDERS, 4, "d"),
                        update(ORDERS, 5, "e"),
                        before(documents, 1, 0, body),
                        update(documents, 1, 1, body));
        assertSent("faster-forms.sql");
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
}
