// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import static io.github.flinkdb2.decode.debezium.Events.SOURCE;
import static io.github.flinkdb2.decode.debezium.Events.bytes;
import static io.github.flinkdb2.decode.debezium.Events.event;
import static io.github.flinkdb2.decode.debezium.Events.insert;
import static io.github.flinkdb2.decode.debezium.Events.json;
import static io.github.flinkdb2.decode.debezium.Events.withSchema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.decode.Decoding;
import io.github.flinkdb2.error.BadInputException;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The kinds of events, their keys and their framing. */
class EnvelopeTest {
    private static final String ID_AND_V =
            "{'type':'int32','field':'id'},{'type':'string','field':'v'}";
    private static final String UNAVAILABLE = "'__debezium_unavailable_value'";

    private final Decoding<String> strings = new Decoding<>(DebeziumJson.ofString());
    private final Decoding<byte[]> binary = new Decoding<>(DebeziumJson.ofBytes());
    private final Decoding<DebeziumRecord> records =
            new Decoding<>(DebeziumJson.builder().buildForRecords());

    private static DebeziumRecord record(String key, String value) {
        return new DebeziumRecord(bytes(key), bytes(value), null);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    c | null | {'id':1,'v':'a'} | [+I[1, a]]
                    r | null | {'id':1,'v':null} | [+I[1, null]]
                    u | {'id':1,'v':'a'} | {'id':1,'v':'b'} | [-U[1, a], +U[1, b]]
                    u | {'id':1,'v':'a'} | {'id':2,'v':'a'} | [-U[1, a], +U[2, a]]
                    u | null | {'id':1,'v':'b'} | [+U[1, b]]
                    u | {'id':1} | {'id':1,'v':'b'} | [-U[1, ABSENT], +U[1, b]]
                    d | {'id':1,'v':'a'} | null | [-D[1, a]]
                    """)
    void eachOpGivesItsChanges(String op, String before, String after, String changes) {
        assertThat(strings.show(event(op, before, after))).hasToString(changes);
        assertThat(strings.show(json("{'schema':null,'payload':" + event(op, before, after) + "}")))
                .hasToString(changes);
        assertThat(strings.show(withSchema(ID_AND_V, event(op, before, after))))
                .hasToString(changes);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " \r\n",
                "null",
                "\uFEFFnull\r",
                "{'schema':null,'payload':null}",
                "{'ts_ms':1}",
                "{'schema':{'type':'struct','name':'io.debezium.connector.common.Heartbeat'},'payload':{'ts_ms':1}}",
                "{'status':'BEGIN','id':'5:1','ts_ms':1,'event_count':null,'data_collections':null}",
                "{'status':'END','id':'5:1','event_count':2,'data_collections':[{'event_count':2}]}",
                "{'source':{'db':'db'},'databaseName':'db','ddl':'DROP TABLE t','tableChanges':[]}",
                "{'source':{'db':'db'},'historyRecord':'{}'}",
                "{'op':'m','source':{'table':''},'message':{'prefix':'p'}}"
            })
    void eventsThatChangeNoRowGiveNothing(String event) {
        assertThat(strings.decode(json(event))).isEmpty();
        assertThat(binary.decode(bytes(event))).isEmpty();
    }

    @Test
    void aTombstoneGivesNothing() {
        assertThat(records.decode(record("{'id':1}", null))).isEmpty();
        assertThat(strings.decode(null)).isEmpty();
        assertThat(binary.decode(null)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    {} | ExtractNewRecordState
                    {'id':1,'status':'shipped'} | ExtractNewRecordState
                    {'id':1,'ts_ms':5} | ExtractNewRecordState
                    {'id':1,'status':'END','name':'a'} | ExtractNewRecordState
                    {'payload':null,'name':'a'} | ExtractNewRecordState
                    {'after':{'id':1},SOURCE} | has no "op"
                    {'op':'c','after':{'id':1}} | set default-table
                    {'op':'x',SOURCE} | Table db.t: the op "x"
                    {'op':'u','before':{'id':1},SOURCE} | has no row in "after"
                    {'op':'d','before':null,SOURCE} | REPLICA IDENTITY
                    {'op':'c','after':'{}',SOURCE} | MongoDB
                    {'op':'c','after':'x',SOURCE} | "after" is a string
                    {'op':'c','after':{'id':1,'id':2},SOURCE} | column id: it is in the row twice
                    {'schema':{'fields':{}},'payload':null} | not a Kafka Connect schema at /schema/fields
                    [{'op':'c'}] | is an array
                    {'ts_ms':1}{'ts_ms':1} | More JSON follows
                    {'op':'c','after':{ | ends before its JSON is complete
                    {op:1} | not valid JSON near position 1
                    """)
    void whatIsNotAnEventIsRefusedWithItsCause(String event, String cause) {
        String text = json(event.replace("SOURCE", SOURCE));
        assertThatThrownBy(() -> strings.decode(text))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
        assertThatThrownBy(() -> binary.decode(bytes(text)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ISO-8859-1", "UTF-16", "UTF-16LE"})
    void anotherEncodingIsRefused(String charset) {
        assertThatThrownBy(() -> binary.decode(insert("{'v':'Zürich'}").getBytes(charset)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("UTF-8");
    }

    @Test
    void aFieldThatTheSchemaLacksIsNotDropped() {
        assertThatThrownBy(() -> strings.decode(withSchema(ID_AND_V, insert("{'id':1,'w':2}"))))
                .hasMessageStartingWith("Table db.t, column w: it is not in the event's schema");
    }

    @Test
    void aTruncateIsPassedOn() {
        assertThat(strings.decode(event("t", "null", "null"))).isEmpty();
        assertThat(strings.truncated).containsExactly(TableId.of("db", "t"));
    }

    @Test
    void fieldsMayComeInAnyOrderAndLayout() {
        String payload =
                "{ 'op' : 'c' ,\n"
                    + " 'source' : { 'table':'t', 'x':{'table':'no'}, 'db':'db' }, 'after' : { 'v'"
                    + " : { 'é' : [ 1 ] } , 'id' : 1 } }";
        String event =
                json(
                        "\uFEFF { 'payload' : "
                                + payload
                                + " , 'schema' : "
                                + Events.schema(ID_AND_V)
                                + " }\r\n");
        for (int uncachedThenCached = 0; uncachedThenCached < 2; uncachedThenCached++) {
            assertThat(strings.one(event)).hasToString("+I db.t [1, { \"é\" : [ 1 ] }]");
            assertThat(binary.one(bytes(event))).hasToString("+I db.t [1, { \"é\" : [ 1 ] }]");
        }
    }

    @Test
    void theSchemaInstanceLastsUntilTheTableChanges() {
        TableSchema first = strings.one(withSchema(ID_AND_V, insert("{'id':1}"))).getSchema();
        assertThat(strings.one(withSchema(ID_AND_V, insert("{'id':2}"))).getSchema())
                .isSameAs(first);
        assertThat(strings.one(withSchema(" " + ID_AND_V, insert("{'id':2}"))).getSchema())
                .isSameAs(first);
        assertThat(
                        strings.one(withSchema(ID_AND_V.replace("32", "64"), insert("{'id':3}")))
                                .getSchema())
                .hasToString("db.t [id BIGINT, v STRING]");
        assertThat(
                        strings.one(
                                        withSchema(
                                                ID_AND_V,
                                                insert("{'id':4}").replace("\"t\"", "\"shard\"")))
                                .getSchema())
                .hasToString("db.shard [id INTEGER, v STRING]");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    'db':'d','schema':'public','table':'t','ts_ms':1500 | d.public.t | 1970-01-01T00:00:01.500Z
                    'ts_us':1500001,'ts_ms':1500,'db':'','keyspace':'k','table':'t' | k.t | 1970-01-01T00:00:01.500001Z
                    'db':'d','table':'t','ts_ms':0 | d.t | 1970-01-01T00:00:09Z
                    'ts_ms':1000 | fall.back | 1970-01-01T00:00:01Z
                    """)
    void theSourceGivesTheTableAndTheTime(String source, String table, Instant time) {
        Change change =
                new Decoding<>(
                                DebeziumJson.builder()
                                        .set(DebeziumJsonOptions.DEFAULT_TABLE, "fall.back")
                                        .buildForString())
                        .one(
                                json(
                                        "{'op':'c','after':{'id':1},'ts_ms':9000,'source':{"
                                                + source
                                                + "}}"));
        assertThat(change.getSchema().getId()).hasToString(table);
        assertThat(change.getSourceTime()).isEqualTo(time);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'id':7}",
                "{'schema':{'type':'struct','fields':[]},'payload':{'id':7}}",
                "{'id':7,'__dbz__physicalTableIdentifier':'db.t_1'}"
            })
    void theRecordsKeyNamesTheKeyAndStandsInForTheOldRow(String key) {
        for (String delete :
                List.of(
                        event("d", "null", "null"),
                        withSchema(ID_AND_V, event("d", "null", "null")))) {
            Change change = records.one(record(key, delete));
            assertThat(change.getSchema().getPrimaryKey()).containsExactly("id");
            assertThat(change.getKind()).isEqualTo(RowKind.DELETE);
            assertThat(change.getValue(0)).hasToString("7");
        }
    }

    @Test
    void aKeyOnceKnownIsKept() {
        assertThat(records.one(record("null", insert("{'a':1,'b':2}"))).getSchema().getPrimaryKey())
                .isEmpty();
        TableSchema keyed =
                records.one(record("{'b':2,'a':1}", insert("{'a':1,'b':2}"))).getSchema();
        assertThat(keyed.getPrimaryKey()).containsExactly("b", "a");
        assertThat(records.one(record(null, insert("{'a':1,'b':2}"))).getSchema()).isSameAs(keyed);
    }

    @Test
    void aKeyThatIsNotOfTheRowIsRefused() {
        assertThatThrownBy(
                        () ->
                                records.decode(
                                        record(
                                                "{'other':1}",
                                                withSchema(ID_AND_V, insert("{'id':1}")))))
                .hasMessageContaining("column other: it is in the record's key");
        assertThatThrownBy(() -> records.decode(record("7", insert("{'id':1}"))))
                .hasMessageContaining("key is a number");
    }

    @Test
    void aRecordNeedsNoKryoAndKeepsItsOrigin() throws IOException {
        SerializerConfigImpl noKryo = new SerializerConfigImpl();
        noKryo.configure(
                new Configuration().set(PipelineOptions.GENERIC_TYPES, false),
                getClass().getClassLoader());
        TypeSerializer<DebeziumRecord> serializer =
                DebeziumRecord.typeInformation().createSerializer(noKryo);
        byte[] written =
                InstantiationUtil.serializeToByteArray(
                        serializer, new DebeziumRecord(null, bytes("'é'"), "events.jsonl:12"));
        DebeziumRecord read = InstantiationUtil.deserializeFromByteArray(serializer, written);
        assertThat(read.key).isNull();
        assertThat(records.decoder.textOf(read)).isEqualTo("\"é\"");
        assertThat(records.decoder.originOf(read)).isEqualTo("events.jsonl:12");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                UNAVAILABLE,
                "'X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ=='",
                "'5f5f646562657a69756d5f756e617661696c61626c655f76616c7565'",
                "[ " + UNAVAILABLE + " ]",
                "{" + UNAVAILABLE + ":" + UNAVAILABLE + "}",
                "['b68a35a7-17ad-35b3-af2a-ae46edb4545a']",
                "[95,95,100,101,98,101,122,105,117,109,95,117,110,97,118,97,105,108,97,98,108,101,95,118,97,108,117,101]"
            })
    void anUnavailableValueLeavesItsColumnAlone(String placeholder) {
        String update = event("u", "null", "{'id':1,'v':" + placeholder + "}");
        assertThat(strings.show(update)).containsExactly("+U[1, ABSENT]");
        assertThat(strings.show(withSchema(ID_AND_V, update))).containsExactly("+U[1, ABSENT]");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {"'large' | large", "null | ABSENT", "'' | ABSENT", UNAVAILABLE + " | ABSENT"})
    void anUnavailableValueComesFromAnOldRowThatReallyHasIt(String old, String expected) {
        assertThat(
                        strings.show(
                                event(
                                        "u",
                                        "{'id':1,'v':" + old + "}",
                                        "{'id':2,'v':" + UNAVAILABLE + "}")))
                .last()
                .isEqualTo("+U[2, " + expected + "]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"x", "hex:78"})
    void thePlaceholderCanBeChosen(String placeholder) {
        Decoding<String> decoding =
                new Decoding<>(
                        Events.builder("unavailable.value.placeholder=" + placeholder)
                                .buildForString());
        assertThat(decoding.show(insert("{'a':'x','b':'78','c':" + UNAVAILABLE + "}")))
                .containsExactly("+I[ABSENT, 78, __debezium_unavailable_value]");
    }

    @Test
    void anUpdateThatMendsAValueDb2CannotHoldGetsThrough() {
        String fields =
                "{'type':'int32','field':'id'},{'type':'int64','name':'io.debezium.time.MicroTime','field':'v'}";
        assertThat(
                        strings.show(
                                withSchema(
                                        fields, event("u", "{'id':1,'v':-1}", "{'id':1,'v':0}"))))
                .containsExactly("-U[1, ABSENT]", "+U[1, 00:00]");
    }
}
