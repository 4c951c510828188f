// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.writing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.decode.debezium.DebeziumJson;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.support.SinkJob;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Debezium's encodings, all the way into the database. Single quotes stand for double ones. */
class DebeziumValuesITCase extends JobTestBase {
    private static final String DECIMAL =
            "'type':'bytes','name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2','connect.decimal.precision':'6'}";
    private static final String DATE = "'type':'int32','name':'io.debezium.time.Date'";
    private static final String MILLIS = "'type':'int64','name':'io.debezium.time.Timestamp'";
    private static final String MICROS = "'type':'int64','name':'io.debezium.time.MicroTimestamp'";
    private static final String ZONED = "'type':'string','name':'io.debezium.time.ZonedTimestamp'";

    private static final String MYSQL_SOURCE =
            "{'type':'struct','field':'source','name':'io.debezium.connector.mysql.Source'}";

    private SinkJob job;

    @BeforeEach
    void keyEveryTableById() {
        job = job().sink(sink -> sink.setPrimaryKey(".*", "id"));
    }

    @Test
    void readsDecimalsByTheirSchemaAndNeverByTheirLooks() {
        db.execute("CREATE TABLE APP.FINER (ID INT NOT NULL PRIMARY KEY, C DECIMAL(12,4))");
        send("prices", DECIMAL, "'BNI='", "'+y4='");
        send("finer", DECIMAL, "'BNI='", "'1234'");

        job.run();

        assertThat(values("PRICES")).containsExactly("12.34", "-12.34");
        assertThat(values("FINER")).containsExactly("12.3400", "-26588.2400");
    }

    @ParameterizedTest
    @CsvSource({"precise, -26588.24", "string, 1234.00"})
    void readsADecimalWithNoSchemaInTheConfiguredMode(String mode, String stored) {
        db.execute("CREATE TABLE APP.PRICES (ID INT NOT NULL PRIMARY KEY, C DECIMAL(12,2))");

        job.json(
                        DebeziumJson.builder()
                                .setOptions(Map.of("decimal.handling.mode", mode))
                                .buildForString())
                .run(json(payload("prices", "c", "{'id':1,'c':'1234'}")));

        assertThat(values("PRICES")).containsExactly(stored);
    }

    @Test
    void takesTheUnitOfDatesAndTimestampsFromTheSchemaOrTheConfiguration() {
        send("days", DATE, "19782", "-1");
        send("micros", MICROS, "1709210096123456", "86400000");
        send("millis", MILLIS, "253402300799000", "86400000", "-1");
        job.json(
                DebeziumJson.builder()
                        .setColumnType("app.declared", "c", "DATETIME(3)")
                        .buildForString());

        job.run(json(payload("declared", "c", "{'id':1,'c':86400000}")));

        assertThat(values("DAYS")).containsExactly("2024-02-29", "1969-12-31");
        assertThat(values("MICROS"))
                .containsExactly("2024-02-29T12:34:56.123456", "1970-01-01T00:01:26.400");
        assertThat(values("MILLIS"))
                .containsExactly(
                        "9999-12-31T23:59:59", "1970-01-02T00:00", "1969-12-31T23:59:59.999");
        assertThat(values("DECLARED")).containsExactly("1970-01-02T00:00");
    }

    @Test
    void movesInstantsToTheConfiguredZoneAndLeavesLocalTimestampsAlone() {
        send("datetimes", MILLIS, "1710037800000");
        send("instants", ZONED, "'2024-03-09T18:30:00Z'", "'2024-03-10T02:30:00+08:00'");

        job.set(Db2SinkOptions.TIME_ZONE, "Asia/Shanghai").run();

        assertThat(values("DATETIMES")).containsExactly("2024-03-10T02:30");
        assertThat(values("INSTANTS")).containsExactly("2024-03-10T02:30", "2024-03-10T02:30");
    }

    @Test
    void storesTheLargestUnsignedBigintAsAKeyWhicheverWayItIsSent() {
        String precise =
                "{'field':'id','type':'bytes','name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'0'}},{'field':'c','type':'int32'}";
        String wrapped =
                "{'field':'id','type':'int64','parameters':{'__debezium.source.column.type':'BIGINT"
                        + " UNSIGNED'}},{'field':'c','type':'int32'}";

        job.run(
                event("big", precise, "r", "{'id':'AP//////////','c':1}"),
                event("big", wrapped, "u", "{'id':-1,'c':2}"));

        assertThat(columns("BIG")).contains("ID DECIMAL(20,0) NOT NULL");
        assertThat(rows("SELECT * FROM APP.BIG")).containsExactly("18446744073709551615|2");
    }

    @Test
    void storesZeroDatesAsDebeziumSendsThem() {
        String fields =
                "{'field':'id','type':'int32'},{'field':'may','optional':true,"
                        + DATE
                        + "},{'field':'must','optional':false,'default':0,"
                        + DATE
                        + "}";

        job.run(
                event("zero", fields, "r", "{'id':1,'may':null,'must':0}"),
                event("zero", fields, "c", "{'id':2,'may':null,'must':0}"));

        assertThat(rows("SELECT * FROM APP.ZERO ORDER BY ID"))
                .containsExactly("1|null|1970-01-01", "2|null|1970-01-01");
    }

    @Test
    void refusesTheYearZero() {
        send("zero", DATE, "-719528");

        assertThat(job.runToFailure())
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("event 0", "9999");
    }

    @Test
    void storesBitsTinyIntsEnumsAndSets() {
        send(
                "bits",
                "'type':'bytes','name':'io.debezium.data.Bits','parameters':{'length':'16'}",
                "'AgE='",
                "'//8='");
        send(
                "flags",
                "'type':'int16','parameters':{'__debezium.source.column.type':'TINYINT','__debezium.source.column.length':'1'}",
                "2");
        send(
                "enums",
                "'type':'string','name':'io.debezium.data.Enum','parameters':{'allowed':'new,shipped'}",
                "'shipped'");
        send(
                "sets",
                "'type':'string','name':'io.debezium.data.EnumSet','parameters':{'allowed':'a,b'}",
                "'a,b'");

        job.run();

        assertThat(values("BITS")).containsExactly("258", "65535");
        assertThat(values("FLAGS")).containsExactly("2");
        assertThat(values("ENUMS")).containsExactly("shipped");
        assertThat(values("SETS")).containsExactly("a,b");
        assertThat(columns("ENUMS").get(1)).startsWith("C VARCHAR(");
        assertThat(columns("SETS").get(1)).startsWith("C VARCHAR(");
    }

    @Test
    void keepsLargeJsonAsItIsWhenAnotherColumnChanges() {
        String fields =
                "{'field':'id','type':'int32'},{'field':'n','type':'int32'},{'field':'c','type':'string','name':'io.debezium.data.Json'}";
        String document = "{'list':[" + "{'k':{'二':[1,null]}},".repeat(5000) + "0]}";
        String quoted = "'" + document.replace("'", "\\'") + "'";

        job.set(Db2SinkOptions.FLUSH_MAX_ROWS, 1)
                .run(
                        event("docs", fields, "c", "{'id':1,'n':1,'c':" + quoted + "}"),
                        event("docs", fields, "u", "{'id':1,'n':2,'c':" + quoted + "}"),
                        event(
                                "docs",
                                fields,
                                "u",
                                "{'id':1,'n':3,'c':'__debezium_unavailable_value'}"));

        assertThat(db.query("SELECT N, C FROM APP.DOCS"))
                .containsExactly(List.of(3, json(document)));
    }

    private void send(String table, String attributes, String... values) {
        String fields = "{'field':'id','type':'int32'},{'field':'c'," + attributes + "}";
        for (int id = 0; id < values.length; id++) {
            job.send(
                    event(
                            table,
                            fields,
                            id == 0 ? "r" : "c",
                            "{'id':" + id + ",'c':" + values[id] + "}"));
        }
    }

    private List<String> values(String table) {
        return rows("SELECT C FROM APP." + table + " ORDER BY ID");
    }

    private static String event(String table, String fields, String op, String row) {
        return json(
                "{'schema':{'type':'struct','fields':[{'type':'struct','field':'after','fields':["
                        + fields
                        + "]},"
                        + MYSQL_SOURCE
                        + "]},'payload':"
                        + payload(table, op, row)
                        + "}");
    }

    private static String payload(String table, String op, String row) {
        return "{'after':"
                + row
                + ",'source':{'connector':'mysql','db':'app','table':'"
                + table
                + "'},'op':'"
                + op
                + "'}";
    }

    private static String json(String text) {
        return text.replace('\'', '"');
    }
}
