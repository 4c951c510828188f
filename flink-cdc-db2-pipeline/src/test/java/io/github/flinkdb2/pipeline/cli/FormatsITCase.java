// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import static io.github.flinkdb2.pipeline.cli.InProcess.job;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Flattened rows and Canal's messages. */
class FormatsITCase extends EventFileTestBase {

    @Test
    void flattenedRowsAreKnownByTheirFieldsWhichAreNoColumns() throws IOException {
        events(
                "{'id':1,'op':'x','__op':'c','__table':'t','__deleted':'false','__lsn':7}",
                "{'id':2,'op':'y','__op':'r','__table':'t'}",
                "{'id':2,'op':null,'__op':'d','__table':'t','__deleted':'true'}",
                "null");

        job(pipeline("events\n  default-table: app.other", KEY)).endsWith(0);

        assertThat(rows("SELECT * FROM APP.T")).containsExactly("1|x|7");
    }

    @Test
    void aTombstoneDeletesOnlyOnceTheFormatSaysSo() throws IOException {
        events(
                "{'id':1}\t{'id':1,'source':'a','__op':'c'}",
                "{'id':2}\t{'id':2,'source':'b','__op':'c'}",
                "{'id':1}\tnull");
        job(pipeline("events\n  default-table: app.t", "")).endsWith(1);

        job(pipeline("events\n  default-table: app.t\n  format: debezium-json-flattened", ""))
                .endsWith(0);

        assertThat(rows("SELECT * FROM APP.T")).containsExactly("2|b");
    }

    @Test
    void canalsTextBecomesTheTypesThatItNames() throws IOException {
        String table =
                "'database':'app','table':'t','pkNames':['id'],'isDdl':false,'es':1700000000000,'mysqlType':{'id':'bigint(20)"
                    + " unsigned','price':'decimal(5,2)','at':'datetime(3)','bits':'bit(8)','raw':'varbinary(4)','size':'enum(§s§,§it§§s§)','tags':'set(§a§,§b§,§c§)','day':'date','span':'time'}";
        String row =
                "{'id':'%s','price':'%s','at':'2024-03-10"
                    + " 02:30:00.123','bits':'5','raw':'\\u0000ÿ','size':'2','tags':'5','day':'1999-12-31','span':'10:00:01'}";
        events(
                "{"
                        + table
                        + ",'type':'INSERT','data':["
                        + row.formatted(1, "1.50")
                        + ","
                        + row.formatted(2, "2.50")
                        + ","
                        + row.formatted(3, "3.50")
                        + "]}",
                "{'database':'app','table':'t','isDdl':true,'type':'ALTER','data':null,'sql':'ALTER"
                        + " TABLE t ENGINE=InnoDB'}",
                "{"
                        + table
                        + ",'type':'UPDATE','data':["
                        + row.formatted("18446744073709551615", "1.50")
                        + ","
                        + row.formatted(2, "1234e-2")
                        + "],'old':[{'id':'1'},{'price':'2.50'}]}",
                "{" + table + ",'type':'DELETE','data':[" + row.formatted(3, "3.50") + "]}");
        Files.writeString(
                folder.resolve("events"),
                Files.readString(folder.resolve("events")).replace('§', '\''));

        job(pipeline("events", "")).endsWith(0);

        String rest = "|2024-03-10T02:30:00.123|5|00ff|it's|a,c|1999-12-31|10:00:01";
        assertThat(rows("SELECT * FROM APP.T ORDER BY ID"))
                .containsExactly("2|12.34" + rest, "18446744073709551615|1.50" + rest);
    }

    @Test
    void canalAsFlinkWritesItTakesItsTypesFromDb2() throws IOException {
        db2.execute(
                "CREATE TABLE APP.T (ID INT NOT NULL PRIMARY KEY, PRICE DECIMAL(5,2), SEEN"
                        + " TIMESTAMP)");
        events(
                "{'data':[{'id':1,'price':'1234e-2','seen':'2024-01-02"
                        + " 03:04:05'}],'type':'INSERT'}");

        job(pipeline("events\n  default-table: app.t\n  format: canal-json", "")).endsWith(0);

        assertThat(rows("SELECT * FROM APP.T")).containsExactly("1|12.34|2024-01-02T03:04:05");
    }

    @ParameterizedTest
    @CsvSource({
        "protobuf-confluent, Protobuf is not supported",
        "mongodb, MongoDB's events",
        "debezium-avro-confluent, debezium-avro-confluent.url",
        "csv, none of debezium-json"
    })
    void aFormatThatCannotBeReadIsAMistakeInTheFile(String format, String message)
            throws IOException {
        assertThat(job(pipeline("events\n  format: " + format, "")).endsWith(2))
                .contains("job.yaml:", message);
    }
}
