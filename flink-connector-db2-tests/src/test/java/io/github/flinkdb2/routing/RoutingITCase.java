// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.routing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.writing.JobTestBase;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

class RoutingITCase extends JobTestBase {

    @Test
    void namesTablesAfterTheirSourcesByDefault() {
        job().run(
                        row(TableId.of("app", "items"), 1),
                        row(TableId.of("crm", "public", "items"), 2),
                        row(TableId.of(null, "ods", "items"), 3),
                        row(TableId.of("loose"), 4));

        assertThat(
                        rows(
                                "SELECT * FROM APP.ITEMS UNION ALL SELECT * FROM CRM.ITEMS UNION"
                                    + " ALL SELECT * FROM ODS.ITEMS UNION ALL SELECT * FROM LOOSE"
                                    + " ORDER BY 1"))
                .containsExactly("1", "2", "3", "4");
    }

    @Test
    void fillsTemplatesAndTakesTheFirstRouteThatMatchesTheWholeName() {
        job().parallelism(2)
                .sink(
                        sink ->
                                sink.addRoute("app\\.orders_[0-9]+", "ODS.ORDERS")
                                        .addRoute("app\\.old_(.*)", "ods.archive_${1}")
                                        .addRoute("sales\\..*", "ods.\"${table_name}.v2\"")
                                        .addRoute("app\\.orders_1", "ODS.NEVER")
                                        .setTableName(
                                                "app.${database_name}_${schema_name}_${table_name}"))
                .run(
                        row(TableId.of("app", "orders_1"), 1),
                        row(TableId.of("app", "orders_22"), 2),
                        row(TableId.of("app", "old_items"), 3),
                        row(TableId.of("crm", "sales", "Leads"), 4),
                        row(TableId.of("crm", "x", "orders_1_copy"), 5),
                        row(TableId.of("app", "orders_1_copy"), 6));

        assertThat(tables("ODS", "APP"))
                .containsExactlyInAnyOrder(
                        "ODS.ORDERS",
                        "ODS.ARCHIVE_ITEMS",
                        "ODS.Leads.v2",
                        "APP.CRM_X_ORDERS_1_COPY",
                        "APP.APP_APP_ORDERS_1_COPY");
        assertThat(rows("SELECT * FROM ODS.ORDERS ORDER BY ID")).containsExactly("1", "2");
        assertThat(rows("SELECT * FROM ODS.\"Leads.v2\"")).containsExactly("4");
    }

    @Test
    void keepsTheOrderOfAKeyThatMovesBetweenShardsWithDifferentColumns() {
        TableSchema first = keyed("shard_0", integer("a"));
        TableSchema second =
                table("shard_1")
                        .column(integer("b"))
                        .column(integer("a"))
                        .column("id", ColumnType.BIGINT)
                        .primaryKey("id")
                        .build();
        SinkJob job = job().parallelism(4).sink(sink -> sink.addRoute("app.shard_.", "APP.MERGED"));
        for (int id = 0; id < 20; id++) {
            job.send(
                    insert(first, id, 1),
                    delete(first, id, 1),
                    insert(second, 2, 2, (long) id),
                    update(first, id, 3));
        }

        job.run();

        assertThat(rows("SELECT A, B, COUNT(*) FROM APP.MERGED GROUP BY A, B"))
                .containsExactly("3|2|20");
    }

    @Test
    void refusesToMergeTwoSourcesByAccident() {
        assertThat(
                        job().runToFailure(
                                        row(TableId.of("app", "orders"), 1),
                                        row(TableId.of("app", "ORDERS"), 2)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(
                        "app.orders and app.ORDERS would both be written to APP.ORDERS");
    }

    @Test
    void takesTheKeyFromTheConfigurationThenTheSourceThenDb2() {
        db.execute("CREATE TABLE APP.BY_DB2 (A INT, B INT NOT NULL PRIMARY KEY)");
        SinkJob job =
                job().sink(
                                sink ->
                                        sink.setPrimaryKey(".*by_rule", "B")
                                                .setPrimaryKey(".*rule", "a"));
        for (TableSchema table :
                List.of(pair("by_rule", "a"), pair("by_source", "a"), pair("by_db2"))) {
            job.send(insert(table, 1, 1), insert(table, 1, 2), insert(table, 3, 2));
        }

        job.run();

        assertThat(rows("SELECT * FROM APP.BY_RULE ORDER BY A")).containsExactly("1|1", "3|2");
        assertThat(rows("SELECT * FROM APP.BY_SOURCE ORDER BY A")).containsExactly("1|2", "3|2");
        assertThat(rows("SELECT * FROM APP.BY_DB2 ORDER BY A")).containsExactly("1|1", "3|2");
    }

    @Test
    void refusesAKeyThatTheSourceLacks() {
        assertThat(
                        job().sink(sink -> sink.setPrimaryKey(".*", "id"))
                                .runToFailure(insert(pair("t"), 1, 2)))
                .hasMessageContaining("The key column ID is not among the columns of app.t: A, B");
    }

    @Test
    void refusesTwoKeysForOneTable() {
        assertThat(
                        job().sink(sink -> sink.setTableName("APP.ONE"))
                                .runToFailure(
                                        insert(pair("x", "a"), 1, 2), insert(pair("y", "b"), 1, 2)))
                .hasMessageContaining(
                        "The key of app.y is [B], but APP.ONE is being written with the key [A]");
    }

    @Test
    void takesOnTablesThatFirstAppearAfterCheckpoints() {
        SinkJob job = job().parallelism(3).exactlyOnce().manualCheckpoints().start();
        job.send(row(TableId.of("app", "early"), 1)).checkpoint();
        assertThat(tables("APP")).containsExactly("APP.EARLY");

        IntStream.range(0, 10)
                .forEach(
                        id ->
                                job.send(
                                        row(TableId.of("app", "late"), id),
                                        row(TableId.of("app", "early"), id)));
        job.finish();

        assertThat(rows("SELECT * FROM APP.EARLY")).hasSize(10);
        assertThat(rows("SELECT * FROM APP.LATE")).hasSize(10);
    }

    @Test
    void writesOnlyToTheNamedSchemaWhoeverLogsIn() {
        db.execute(
                "CREATE TABLE APP.T (ID INT NOT NULL PRIMARY KEY)",
                "CREATE TABLE OTHER.T (ID INT NOT NULL PRIMARY KEY, N INT NOT NULL)");
        String user = db.username().toUpperCase(Locale.ROOT);

        job().sink(sink -> sink.setTableName("app.t")).run(row(TableId.of("other", "t"), 1));

        assertThat(rows("SELECT * FROM APP.T")).containsExactly("1");
        assertThat(rows("SELECT * FROM OTHER.T")).isEmpty();
        assertThat(tables("APP", "OTHER", user)).containsExactlyInAnyOrder("APP.T", "OTHER.T");
    }

    @Test
    void refusesAnAliasAndAltersNothing() {
        db.embedded().execute("CREATE TABLE APP.T (ID INT NOT NULL PRIMARY KEY)");
        String url = db.url();

        try (SinkJob job =
                new SinkJob().sink(sink -> sink.setDataSource(() -> seeingAliases(url)))) {
            assertThat(job.runToFailure(row(TableId.of("app", "t"), 1)))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("APP.T is an alias");
        }
        assertThat(db.embedded().statements()).noneMatch(sql -> sql.startsWith("ALTER"));
    }

    /** The embedded database has no aliases, so its catalog is made to show each table as one. */
    private static DataSource seeingAliases(String url) {
        return proxy(
                DataSource.class,
                (source, call, none) -> {
                    if (!call.getName().equals("getConnection")) {
                        return null;
                    }
                    Connection connection = DriverManager.getConnection(url, "me", "any");
                    return proxy(
                            Connection.class,
                            (self, method, args) -> {
                                if (method.getName().equals("prepareStatement")) {
                                    args[0] =
                                            args[0].toString()
                                                    .replace("SELECT TYPE ", "SELECT 'A' ")
                                                    .replace(
                                                            "COLUMNS WHERE",
                                                            "COLUMNS WHERE 1 = 0 AND");
                                }
                                return method.invoke(connection, args);
                            });
                });
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(
                Proxy.newProxyInstance(
                        RoutingITCase.class.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private static Change row(TableId table, int id) {
        return insert(keyed(table), id);
    }

    private static TableSchema pair(String name, String... key) {
        return table(name).column(integer("a")).column(integer("b")).primaryKey(key).build();
    }
}
