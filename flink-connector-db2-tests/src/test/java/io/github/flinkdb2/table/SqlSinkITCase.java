// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.table;

import static io.github.flinkdb2.table.SqlSession.exactlyOnce;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.SchemaSaveMode;
import io.github.flinkdb2.support.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlSinkITCase {
    private static final String KEYED = "id INT, v STRING, PRIMARY KEY (id) NOT ENFORCED";

    @RegisterExtension final TestDatabase db = new TestDatabase();

    private String rows(String table) {
        return db.query("SELECT * FROM APP." + table + " ORDER BY 1").toString();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", PRIMARY KEY (id) NOT ENFORCED"})
    void everyTypeArrivesInATableThatTheSinkCreates(String key) throws Exception {
        String[][] columns = {
            {"BOOLEAN", "TRUE", "true"},
            {"TINYINT", "-128", "-128"},
            {"SMALLINT", "32767", "32767"},
            {"INT", "-2147483647", "-2147483647"},
            {"BIGINT", "9223372036854775807", "9223372036854775807"},
            {"FLOAT", "0.25", "0.25"},
            {"DOUBLE", "1e300", "1.0E300"},
            {
                "DECIMAL(31,10)",
                "'-123456789012345678901.0123456789'",
                "-123456789012345678901.0123456789"
            },
            {
                "DECIMAL(38,2)",
                "'12345678901234567890123456789012.34'",
                "12345678901234567890123456789012.34"
            },
            {"CHAR(2)", "'ab'", "ab"},
            {"VARCHAR(3)", "'一二三'", "一二三"},
            {"STRING", "'O''Neil; --'", "O'Neil; --"},
            {"BINARY(2)", "x'00ff'", "00ff"},
            {"VARBINARY(4)", "x'cafe'", "cafe"},
            {"BYTES", "x'01'", "01"},
            {"DATE", "DATE '1969-12-31'", "1969-12-31"},
            {"TIME(0)", "TIME '23:59:59'", "23:59:59"},
            {"TIMESTAMP(0)", "TIMESTAMP '2024-03-10 02:30:00'", "2024-03-10T02:30"},
            {
                "TIMESTAMP(9)",
                "TIMESTAMP '2024-02-29 12:34:56.123456789'",
                "2024-02-29T12:34:56.123456789"
            },
            {"TIMESTAMP_LTZ(3)", "TO_TIMESTAMP_LTZ(1709210096123, 3)", "2024-02-29T20:34:56.123"},
            {"ARRAY<INT>", "ARRAY[1, CAST(NULL AS INT)]", "[1,null]"},
            {"MAP<STRING, DATE>", "MAP['k', DATE '2024-02-29']", "{\"k\":\"2024-02-29\"}"},
            {"ROW<a INT, b ARRAY<STRING>>", "ROW(1, ARRAY['\"'])", "{\"a\":1,\"b\":[\"\\\"\"]}"},
        };
        Function<IntFunction<String>, String> each =
                text ->
                        IntStream.range(0, columns.length)
                                .mapToObj(text)
                                .collect(Collectors.joining(", "));
        new SqlSession(db)
                .declare(
                        "t",
                        "id INT, " + each.apply(i -> "c" + i + " " + columns[i][0]) + key,
                        "'sink.time-zone' = '+08:00'")
                .run(
                        "INSERT INTO t SELECT 1, "
                                + each.apply(
                                        i -> "CAST(" + columns[i][1] + " AS " + columns[i][0] + ")")
                                + " UNION ALL SELECT 2, "
                                + each.apply(i -> "CAST(NULL AS " + columns[i][0] + ")"));

        List<List<Object>> rows =
                db.query("SELECT " + each.apply(i -> "C" + i) + " FROM APP.T ORDER BY ID");
        assertThat(rows).hasSize(2);
        assertThat(rows.get(0))
                .map(
                        value ->
                                value instanceof byte[] bytes
                                        ? HexFormat.of().formatHex(bytes)
                                        : value.toString())
                .isEqualTo(Stream.of(columns).map(column -> column[2]).toList());
        assertThat(rows.get(1)).containsOnlyNulls();
    }

    @Test
    void theExampleInTheDocsRuns() throws Exception {
        String example =
                Files.readString(Path.of("../docs/flink-sql.md"))
                        .split("```(sql)?")[3]
                        .replace("jdbc:db2://localhost:50000/SAMPLE", db.url())
                        .replace("db2inst1", db.username())
                        .replace("secret", db.password());
        String[] statements = example.strip().split(";\\s*");
        // SET belongs to the SQL client.
        String[] setting = statements[0].split("'");
        new SqlSession(db, setting[1], setting[3]).run(statements[1]).run(statements[2]);
        assertThat(db.query("SELECT * FROM SHOP.TOTALS ORDER BY 1"))
                .hasToString("[[rice, 2], [tea, 4]]");
    }

    /** DDL cannot spell an interval, so the table comes from a descriptor, and has no name. */
    @Test
    void intervalsAndMultisetsArriveToo() throws Exception {
        TableDescriptor table =
                TableDescriptor.forConnector("db2")
                        .schema(
                                Schema.newBuilder()
                                        .column("id", DataTypes.INT().notNull())
                                        .column("months", DataTypes.INTERVAL(DataTypes.MONTH()))
                                        .column("millis", DataTypes.INTERVAL(DataTypes.SECOND(3)))
                                        .column("counts", "MULTISET<STRING>")
                                        .primaryKey("id")
                                        .build())
                        .option(Db2SinkOptions.URL, db.url())
                        .option(Db2SinkOptions.USERNAME, db.username())
                        .option(Db2SinkOptions.PASSWORD, db.password())
                        .option(Db2SinkOptions.TABLE_NAME, "app.t")
                        .option(Db2SinkOptions.SCHEMA_SAVE_MODE, SchemaSaveMode.CREATE_IF_MISSING)
                        .build();
        new SqlSession(db)
                .tables
                .sqlQuery(
                        "SELECT id, INTERVAL '1-02' YEAR TO MONTH, INTERVAL '1.5' SECOND,"
                            + " COLLECT(CAST(v AS STRING)) FROM (VALUES (1, 'a'), (1, 'a')) AS s"
                            + " (id, v) GROUP BY id")
                .executeInsert(table)
                .await();
        assertThat(rows("T")).isEqualTo("[[1, 14, 1500, {\"a\":2}]]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"STREAMING", "BATCH"})
    void aTableWithNoKeyKeepsEqualRows(String mode) throws Exception {
        new SqlSession(db, "execution.runtime-mode", mode)
                .declare("t", "id INT, v STRING", exactlyOnce("t"), "'sink.parallelism' = '3'")
                .run("INSERT INTO t VALUES (1, 'a'), (1, 'a'), (2, 'b')");
        assertThat(rows("T")).isEqualTo("[[1, a], [1, a], [2, b]]");
        assertThat(db.inDoubt()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "delete | [[1, b], [3, c]]",
                "soft | [[1, b, false], [2, gone, true], [3, c, false]]"
            })
    void aChangelogEndsInItsLastRows(String deletes, String expected) throws Exception {
        SqlSession sql =
                new SqlSession(db)
                        .declare(
                                "t",
                                KEYED,
                                "'sink.parallelism' = '3'",
                                "'sink.deletes' = '" + deletes + "'",
                                "'sink.buffer-flush.max-rows' = '1'");
        DataStream<Row> changes =
                sql.env.fromData(
                        Row.of(1, "a"),
                        Row.of(2, "gone"),
                        Row.ofKind(RowKind.UPDATE_BEFORE, 1, "a"),
                        Row.ofKind(RowKind.UPDATE_AFTER, 1, "b"),
                        Row.ofKind(RowKind.DELETE, 2, "gone"),
                        Row.of(3, "c"));
        sql.tables
                .fromChangelogStream(changes, Schema.derived(), ChangelogMode.all())
                .executeInsert("t")
                .await();
        assertThat(rows("T")).isEqualTo(expected);
    }

    @Test
    void anInsertThatNamesSomeColumnsLeavesTheOthersAlone() throws Exception {
        db.execute(
                "CREATE TABLE APP.T (ID INT NOT NULL PRIMARY KEY, A VARCHAR(9) DEFAULT 'default', B"
                        + " VARCHAR(9))",
                "INSERT INTO APP.T VALUES (1, 'kept', 'old'), (2, 'kept', 'old')");
        new SqlSession(db)
                .declare(
                        "t",
                        "computed AS id + 1, id INT, a STRING, b STRING, PRIMARY KEY (id) NOT"
                                + " ENFORCED")
                .run(
                        "INSERT INTO t (b, id) VALUES ('new', 1), (CAST(NULL AS STRING), 2),"
                                + " ('new', 3)");
        assertThat(rows("T")).isEqualTo("[[1, kept, new], [2, kept, null], [3, default, new]]");
    }

    @Test
    void twoInsertsMayEachFillTheirOwnColumnsOfARow() throws Exception {
        String ids =
                IntStream.range(0, 200)
                        .mapToObj(id -> "(" + id + ")")
                        .collect(Collectors.joining(", ", "(VALUES ", ") AS s (id)"));
        new SqlSession(db)
                .declare("t", "id INT, a INT, b INT, PRIMARY KEY (id) NOT ENFORCED")
                .runTogether(
                        "INSERT INTO t (id, a) SELECT id, 1 FROM " + ids,
                        "INSERT INTO t (id, b) SELECT id, 2 FROM " + ids);
        assertThat(db.query("SELECT A, B FROM APP.T")).hasSize(200).containsOnly(List.of(1, 2));
    }

    @Test
    void rowsOfATableWithNoKeyAreMergedByTheKeyInDb2() throws Exception {
        db.execute(
                "CREATE TABLE APP.T (ID INT NOT NULL PRIMARY KEY, V VARCHAR(9))",
                "INSERT INTO APP.T VALUES (1, 'old')");
        new SqlSession(db).declare("t", "id INT, v STRING").run("INSERT INTO t VALUES (1, 'new')");
        assertThat(rows("T")).isEqualTo("[[1, new]]");
    }

    @Test
    void aVariantIsStoredAsItsJson() throws Exception {
        assumeFalse(
                EnvironmentInformation.getVersion().startsWith("1."),
                "VARIANT came with Flink 2.1");
        new SqlSession(db)
                .declare("t", "v VARIANT, r ROW<v VARIANT>")
                .run(
                        "INSERT INTO t SELECT v, ROW(v) FROM (SELECT PARSE_JSON(j) AS v FROM"
                                + " (VALUES ('{\"a\": [1]}'), ('2')) AS s (j))");
        assertThat(db.query("SELECT * FROM APP.T"))
                .containsExactlyInAnyOrder(
                        List.of("{\"a\":[1]}", "{\"v\":{\"a\":[1]}}"), List.of("2", "{\"v\":2}"));
    }

    @Test
    void aJdbcTableMovesOverByOneWord() throws Exception {
        db.execute(
                "CREATE TABLE APP.T (ID INT NOT NULL PRIMARY KEY, V VARCHAR(9))",
                "INSERT INTO APP.T VALUES (1, 'old')");
        new SqlSession(db)
                .declare(
                        "t",
                        KEYED,
                        """
                        'driver' = 'com.ibm.db2.jcc.DB2Driver', 'compatible-mode' = 'db2', 'connection.max-retry-timeout' = '60s',
                        'sink.buffer-flush.max-rows' = '100', 'sink.buffer-flush.interval' = '1s', 'sink.max-retries' = '3', 'sink.parallelism' = '1',
                        'scan.partition.column' = 'id', 'scan.fetch-size' = '10', 'scan.auto-commit' = 'true', 'filter.handling.policy' = 'always',
                        'lookup.cache' = 'PARTIAL', 'lookup.partial-cache.max-rows' = '10', 'lookup.max-retries' = '3'\
                        """)
                .run("INSERT INTO t VALUES (1, 'a'), (2, 'b')");
        assertThat(rows("T")).isEqualTo("[[1, a], [2, b]]");
    }

    @Test
    void yourOwnStatementGetsTheColumnsInOrder() throws Exception {
        db.execute(
                "CREATE TABLE APP.STOCK (ID INT NOT NULL PRIMARY KEY, N INT)",
                "INSERT INTO APP.STOCK VALUES (1, 100), (2, 100)");
        new SqlSession(db)
                .declare(
                        "t",
                        "sold INT, id INT",
                        exactlyOnce("t"),
                        "'sink.statement' = 'UPDATE APP.STOCK SET N = N - ? WHERE ID = ?'")
                .run("INSERT INTO t VALUES (1, 1), (1, 1), (5, 2)");
        assertThat(rows("STOCK")).isEqualTo("[[1, 98], [2, 95]]");
    }

    @Test
    void aStatementSetFeedsSeveralSinks() throws Exception {
        new SqlSession(db)
                .declare("a", KEYED, exactlyOnce("a"))
                .declare("b", "id INT", exactlyOnce("b"))
                .runTogether("INSERT INTO a VALUES (1, 'x')", "INSERT INTO b VALUES (2), (2)");
        assertThat(rows("A") + rows("B")).isEqualTo("[[1, x]][[2], [2]]");
    }

    @Test
    void sinksOfOneJobMayNotShareAPrefix() {
        SqlSession sql =
                new SqlSession(db)
                        .declare("a", "id INT", exactlyOnce("same"))
                        .declare("b", "id INT", exactlyOnce("same"));
        assertThatThrownBy(
                        () ->
                                sql.runTogether(
                                        "INSERT INTO a VALUES (1)", "INSERT INTO b VALUES (2)"))
                .hasStackTraceContaining("Give each its own");
    }

    @Test
    void eachStatementOfASessionIsAJobOfItsOwn() throws Exception {
        SqlSession sql =
                new SqlSession(db)
                        .declare(
                                "t",
                                "id INT",
                                exactlyOnce("t"),
                                "'sink.data-save-mode' = 'empty-first'");
        sql.tables.explainSql("INSERT INTO t VALUES (0)");
        sql.run("INSERT INTO t VALUES (1)").run("INSERT INTO t VALUES (2)");
        assertThat(rows("T")).isEqualTo("[[2]]");
    }

    @Test
    void aCompiledPlanHasUidsKeepsItsColumnListAndTakesTheUrlFromTheCatalog() throws Exception {
        db.execute(
                "CREATE TABLE APP.T (ID INT NOT NULL PRIMARY KEY, V VARCHAR(9))",
                "INSERT INTO APP.T VALUES (1, 'kept')");
        String plan =
                new SqlSession(db)
                        .declare("t", KEYED, exactlyOnce("t"), "'url' = 'jdbc:moved-since'")
                        .tables
                        .compilePlanSql("INSERT INTO t (id) VALUES (1), (2)")
                        .asJsonString();
        // Flink then refuses a job in which any operator has no uid.
        new SqlSession(db, "pipeline.auto-generate-uids", "false")
                .declare("t", KEYED)
                .tables
                .loadPlan(PlanReference.fromJsonString(plan))
                .execute()
                .await();
        assertThat(rows("T")).isEqualTo("[[1, kept], [2, null]]");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    'sink.max-retrys' = '1' | Did you mean 'sink.max-retries'
                    'sink.delivery-guarantee' = 'exactly-once' | sink.transactional-id-prefix
                    'sink.parallelism' = 'many' | sink.parallelism
                    """)
    void aWrongOptionIsNamedAndThePasswordIsNot(String option, String advice) {
        SqlSession sql =
                new SqlSession(db)
                        .declare(
                                "t",
                                KEYED,
                                option,
                                "'url' = '" + db.url() + "'",
                                "'password' = 'hunter2'",
                                "'properties.sslKeyStorePassword' = 'hunter2'");
        assertThatThrownBy(() -> sql.run("INSERT INTO t VALUES (1, 'a')"))
                .isInstanceOf(ValidationException.class)
                .hasMessageContaining(advice)
                .satisfies(
                        e ->
                                assertThat(ExceptionUtils.stringifyException(e))
                                        .doesNotContain("hunter2", db.url()));
    }

    @Test
    void anUpdatingQueryNeedsAKey() {
        SqlSession sql = new SqlSession(db).declare("t", "id INT, n BIGINT");
        assertThatThrownBy(
                        () ->
                                sql.run(
                                        "INSERT INTO t SELECT id, COUNT(*) FROM (VALUES (1)) AS s"
                                                + " (id) GROUP BY id"))
                .hasMessageContaining("Declare PRIMARY KEY");
    }
}
