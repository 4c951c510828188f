// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.writing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.decode.debezium.DebeziumJson;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.DeleteMode;
import io.github.flinkdb2.support.SinkJob;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Debezium sends for PostgreSQL and Oracle. Single quotes stand for double ones. */
class PostgresEventsITCase extends JobTestBase {
    private static final String ID = "{'field':'id','type':'int32','optional':false}";
    private static final String UNAVAILABLE = "'__debezium_unavailable_value'";
    private static final String DATE = "'type':'int32','name':'io.debezium.time.Date'";
    private static final String MICROS = "'type':'int64','name':'io.debezium.time.MicroTimestamp'";
    private static final String ZONED = "'type':'string','name':'io.debezium.time.ZonedTimestamp'";
    private static final String TIME = "'type':'int64','name':'io.debezium.time.MicroTime'";

    private SinkJob keyedJob(int parallelism) {
        return job().parallelism(parallelism)
                .set(Db2SinkOptions.TABLE_NAME, "APP.${table_name}")
                .sink(sink -> sink.setPrimaryKey(".*", "id"));
    }

    @ParameterizedTest
    @CsvSource({"1, delete", "4, delete", "4, soft"})
    void aDeleteAppliesIfItsVersionWasFilledInButNotIfItIsOld(int parallelism, String deletes) {
        SinkJob job = keyedJob(parallelism).set(Db2SinkOptions.VERSION_COLUMN, "ver");
        boolean soft = deletes.equals("soft");
        if (soft) {
            job.set(Db2SinkOptions.DELETES, DeleteMode.SOFT);
        }
        String name = ID + ",{'field':'name','type':'string','optional':false";
        String zeros = name + "},{'field':'ver','type':'int64','optional':false}";
        String defaults =
                name
                        + ",'default':'new'},{'field':'ver','type':'int64','optional':false,'default':5}";
        String times = name + "},{'field':'ver','optional':false," + ZONED + "}";
        insertTwoAndDelete(job, "zeros", zeros, "7", "'name':'','ver':0", "0");
        insertTwoAndDelete(job, "defaults", defaults, "7", "'name':'new','ver':5", "5");
        insertTwoAndDelete(
                job,
                "times",
                times,
                "'2024-01-02T00:00:00Z'",
                "'name':'','ver':'1970-01-01T00:00:00.000000Z'",
                "'2024-01-01T00:00:00Z'");
        insertTwoAndDelete(job, "bare0", null, "7", "'name':'','ver':0", "6");
        insertTwoAndDelete(job, "bare1", null, "7", "'name':'new','ver':1", "6");

        try (Warnings warnings = new Warnings()) {
            job.run();
            assertThat(warnings.containing("delete's version"))
                    .hasSize(2)
                    .allMatch(text -> text.contains("bare"));
        }

        String live = soft ? " WHERE NOT " + Db2SinkOptions.SOFT_DELETE_COLUMN.defaultValue() : "";
        for (String table : List.of("ZEROS", "DEFAULTS", "TIMES", "BARE0", "BARE1")) {
            assertThat(rows("SELECT ID FROM APP." + table + live)).as(table).containsExactly("2");
        }
        assertThat(rows("SELECT VER FROM APP.ZEROS")).hasSize(soft ? 2 : 1).containsOnly("7");
    }

    /** Row 1 is deleted with only its key. Row 2 gets a whole old row that is out of date. */
    private static void insertTwoAndDelete(
            SinkJob job, String table, String fields, String version, String filled, String stale) {
        job.send(
                event(table, fields, "c", null, "{'id':1,'name':'Ada','ver':" + version + "}"),
                event(table, fields, "c", null, "{'id':2,'name':'Bob','ver':" + version + "}"),
                event(table, fields, "d", "{'id':1," + filled + "}", null),
                event(table, fields, "d", "{'id':2,'name':'Bob','ver':" + stale + "}", null));
    }

    @Test
    void aChangedKeyLeavesNoRowBehindUnderAVersionColumn() {
        String fields = ID + ",{'field':'ver','type':'int64','optional':false}";
        keyedJob(4)
                .set(Db2SinkOptions.VERSION_COLUMN, "ver")
                .run(
                        event("t", fields, "c", null, "{'id':1,'ver':7}"),
                        event("t", fields, "u", "{'id':1,'ver':0}", "{'id':2,'ver':8}"));

        assertThat(rows("SELECT * FROM APP.T")).containsExactly("2|8");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aLargeValueThatAChangedKeyLosesIsReported(int parallelism) {
        String fields = column("'type':'string'");
        SinkJob job = keyedJob(parallelism);
        try (Warnings warnings = new Warnings()) {
            job.run(
                    event("t", fields, "c", null, "{'id':1,'c':'long text'}"),
                    event("t", fields, "d", "{'id':1,'c':null}", null),
                    event("t", fields, "c", null, "{'id':2,'c':" + UNAVAILABLE + "}"),
                    event("t", fields, "c", null, "{'id':3,'c':" + UNAVAILABLE + "}"),
                    event("kept", fields, "c", null, "{'id':1,'c':'long text'}"),
                    event("kept", fields, "u", null, "{'id':1,'c':" + UNAVAILABLE + "}"),
                    event(
                            "kept",
                            fields,
                            "u",
                            "{'id':1,'c':'long text'}",
                            "{'id':2,'c':" + UNAVAILABLE + "}"));

            assertThat(warnings.containing("placeholder"))
                    .singleElement()
                    .asString()
                    .contains("pg.app.t, column c", "REPLICA IDENTITY FULL");
        }
        assertThat(job.metric("numUnavailableValues")).isEqualTo(2);
        assertThat(values("T")).containsExactly("null", "null");
        assertThat(rows("SELECT * FROM APP.KEPT")).containsExactly("2|long text");
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "'{}'"})
    void anUpdateOfTheKeyThatHasTheLargeValueInNeitherRowIsABadRow(String filler) {
        String fields = column("'type':'string'");
        Db2SinkException failure =
                keyedJob(1)
                        .runToFailure(
                                event(
                                        "t",
                                        fields,
                                        "u",
                                        "{'id':1,'c':" + filler + "}",
                                        "{'id':2,'c':" + UNAVAILABLE + "}"));

        assertThat(failure).hasMessageContainingAll("column C", "REPLICA IDENTITY FULL");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aVariableScaleDecimalNeedsNoSchema(int parallelism) {
        db.execute(
                "CREATE TABLE APP.FIXED (ID INTEGER NOT NULL PRIMARY KEY, C DECIMAL(10,3))",
                "CREATE TABLE APP.DIGITS (ID BIGINT NOT NULL PRIMARY KEY, C VARCHAR(20))");
        String ten = "{'scale':0,'value':'Cg=='}";
        String twenty = "{'value':'Ag==','scale':-1}";
        SinkJob job = keyedJob(parallelism);
        for (String table : List.of("created", "fixed", "digits")) {
            job.send(
                    event(
                            table,
                            null,
                            "c",
                            null,
                            "{'id':" + ten + ",'c':{'scale':2,'value':'MDk='}}"),
                    event(table, null, "c", null, "{'id':" + twenty + ",'c':null}"),
                    event(table, null, "d", "{'id':{'scale':0,'value':'FA=='}}", null));
        }
        send(
                job,
                "nested",
                null,
                "[" + ten + ",null," + twenty + "]",
                "{'scale':'1','value':'Cg=='}",
                "{'scale':1,'value':'?'}");

        job.run();

        assertThat(columns("CREATED")).containsExactly("ID DECFLOAT NOT NULL", "C DECFLOAT");
        assertThat(rows("SELECT * FROM APP.CREATED")).containsExactly("10|123.45");
        assertThat(rows("SELECT * FROM APP.FIXED")).containsExactly("10|123.450");
        assertThat(rows("SELECT * FROM APP.DIGITS")).containsExactly("10|123.45");
        assertThat(values("NESTED"))
                .containsExactly(
                        "[10,null,20]",
                        json("{'scale':'1','value':'Cg=='}"),
                        json("{'scale':1,'value':'?'}"));
    }

    @Test
    void anInfinityIsABadRowThatNamesTheOption() {
        SinkJob job = keyedJob(1);
        send(job, "t", column(DATE), "-2147472692");

        assertThat(job.runToFailure())
                .hasMessageContainingAll(
                        "column c", "PostgreSQL's infinity", "Set clamp-times to infinite");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Asia/Shanghai", "America/New_York"})
    void infinitiesBecomeTheEndsOfDb2sRangeInAnyZone(String zone) {
        db.execute("CREATE TABLE APP.BARE (ID INTEGER NOT NULL PRIMARY KEY, C TIMESTAMP(6))");
        SinkJob job =
                keyedJob(1)
                        .set(Db2SinkOptions.TIME_ZONE, zone)
                        .json(
                                DebeziumJson.builder()
                                        .setOptions(Map.of("clamp-times", "infinite"))
                                        .buildForString());
        send(job, "days", column(DATE + ",'default':-2147472692"), "-2147472692", "-2147472691");
        send(job, "micros", column(MICROS), "9223372036825200000", "-9223372036832400000");
        send(job, "zoned", column(ZONED), "'infinity'", "'-infinity'");
        send(job, "bare", null, "9223372036825200000", "'-infinity'");

        job.run();

        assertThat(values("DAYS")).containsExactly("9999-12-31", "0001-01-01");
        for (String table : List.of("MICROS", "ZONED", "BARE")) {
            assertThat(values(table))
                    .as(table)
                    .containsExactly("9999-12-31T23:59:59.999999", "0001-01-01T00:00");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void theEndOfTheDayIsStoredAndIsAKeyOfItsOwn(int parallelism) {
        String end = "86400000000";
        String byTime = "{'field':'id','optional':false," + TIME + "},{'field':'c','type':'int32'}";
        SinkJob job =
                job().parallelism(parallelism)
                        .set(Db2SinkOptions.TABLE_NAME, "APP.${table_name}")
                        .sink(sink -> sink.setPrimaryKey("app.(t|slots)", "id"))
                        .set(Db2SinkOptions.FLUSH_MAX_ROWS, 1);
        send(job, "t", column(TIME + ",'default':" + end), "86399000000", end, "0", "null");
        send(job, "no_key", column(TIME), end, "0");
        job.run(
                event("t", column(TIME + ",'default':" + end), "c", null, "{'id':4}"),
                event("slots", byTime, "c", null, "{'id':0,'c':1}"),
                event("slots", byTime, "c", null, "{'id':" + end + ",'c':2}"),
                event("slots", byTime, "d", "{'id':" + end + "}", null));

        assertThat(values("T"))
                .containsExactly("23:59:59", "24:00:00", "00:00", "null", "24:00:00");
        assertThat(rows("SELECT CHAR(C, JIS) FROM APP.NO_KEY ORDER BY ID"))
                .containsExactly("24:00:00", "00:00:00");
        assertThat(rows("SELECT * FROM APP.SLOTS")).containsExactly("00:00|1");
    }

    @Test
    void theEndOfTheDayNeedsATextMarkerInTheUsersStatement() {
        db.execute("CREATE TABLE APP.T (ID INTEGER, C TIME)");
        SinkJob refused = job().set(Db2SinkOptions.STATEMENT, "INSERT INTO APP.T VALUES (?, ?)");
        send(refused, "t", column(TIME), "0", "86400000000");
        String marker = "CAST(CAST(? AS VARCHAR(8)) AS TIME)";
        assertThat(refused.runToFailure()).hasMessageContainingAll("event 1", "24:00:00", marker);

        SinkJob mended =
                job().set(Db2SinkOptions.STATEMENT, "INSERT INTO APP.T VALUES (?, " + marker + ")");
        send(mended, "t", column(TIME), "0", "86400000000");
        mended.run();

        assertThat(values("T")).containsExactly("00:00", "24:00:00");
    }

    @Test
    void theNamesOfNanAndTheInfinitiesReachADecfloatColumn() {
        SinkJob job = keyedJob(1);
        for (String table : List.of("described", "bare")) {
            db.execute(
                    "CREATE TABLE APP." + table + " (ID INTEGER NOT NULL PRIMARY KEY, C DECFLOAT)");
            send(
                    job,
                    table,
                    table.equals("bare") ? null : column("'type':'string'"),
                    "'NAN'",
                    "'NEGATIVE_INFINITY'");
        }

        job.run();

        assertThat(values("DESCRIBED")).containsExactly("NaN", "-Infinity");
        assertThat(values("BARE")).containsExactly("NaN", "-Infinity");
    }

    @Test
    void aColumnTypeMatchesSchemaAndTableAsRoutesAndKeysDo() {
        job().json(
                        DebeziumJson.builder()
                                .setOptions(
                                        Map.of("column-types.app.orders.price", "DECIMAL(10,2)"))
                                .buildForString())
                .sink(
                        sink ->
                                sink.addRoute("app.orders", "ODS.ORDERS")
                                        .setPrimaryKey("app.orders", "id"))
                .run(event("orders", null, "c", null, "{'id':1,'price':'BNI='}"));

        assertThat(rows("SELECT * FROM ODS.ORDERS")).containsExactly("1|12.34");
    }

    private static String column(String attributes) {
        return ID + ",{'field':'c'," + attributes + "}";
    }

    private static void send(SinkJob job, String table, String fields, String... values) {
        for (int id = 0; id < values.length; id++) {
            job.send(event(table, fields, "c", null, "{'id':" + id + ",'c':" + values[id] + "}"));
        }
    }

    private List<String> values(String table) {
        return rows("SELECT C FROM APP." + table + " ORDER BY ID");
    }

    /** An event of pg.app.TABLE. It has no schema if {@code fields} is null. */
    private static String event(
            String table, String fields, String op, String before, String after) {
        String source =
                "{'connector':'postgresql','db':'pg','schema':'app','table':'" + table + "'}";
        String payload =
                "{'before':%s,'after':%s,'source':%s,'op':'%s'}"
                        .formatted(before, after, source, op);
        String schema =
                "{'type':'struct','fields':[{'type':'struct','field':'after','fields':["
                        + fields
                        + "]}]}";
        return json(
                fields == null ? payload : "{'schema':" + schema + ",'payload':" + payload + "}");
    }

    private static String json(String text) {
        return text.replace('\'', '"');
    }
}
