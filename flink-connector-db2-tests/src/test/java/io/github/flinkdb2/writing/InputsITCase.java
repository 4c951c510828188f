// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.writing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.Db2Sink;
import io.github.flinkdb2.Db2SinkBuilder;
import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.decode.debezium.DebeziumJson;
import io.github.flinkdb2.decode.debezium.DebeziumRecord;
import io.github.flinkdb2.decode.row.RowDecoders;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.support.Cluster;
import java.nio.charset.StandardCharsets;
import java.util.stream.LongStream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Streams as users build them, each ending in a plain sinkTo with no uid. */
class InputsITCase extends JobTestBase {
    private static final TableSchema NAMES = keyed("names", string("name", 10));
    private static final TableSchema VERSIONS = keyed("versions", integer("version"));
    private static final RowType ROW_TYPE =
            RowType.of(
                    new LogicalType[] {new IntType(), new VarCharType(10)},
                    new String[] {"id", "name"});

    /** Each thousand numbers are the rising versions of ten keys. */
    private static final ChangeDecoder<Long> RISING =
            (n, out) -> out.emit(update(VERSIONS, keyOf(n), n % 1000 / 10));

    private final StreamExecutionEnvironment env =
            new StreamExecutionEnvironment(
                    new Configuration()
                            .set(PipelineOptions.GENERIC_TYPES, false)
                            .set(CoreOptions.DEFAULT_PARALLELISM, 3)
                            .set(RestartStrategyOptions.RESTART_STRATEGY, "none"));

    @Test
    void writesAChangelogOfRows() throws Exception {
        env.fromData(
                        Types.ROW_NAMED(new String[] {"id", "name"}, Types.INT, Types.STRING),
                        Row.of(1, "a"),
                        Row.of(2, "b"),
                        Row.of(3, "c"),
                        Row.ofKind(RowKind.UPDATE_BEFORE, 1, "a"),
                        Row.ofKind(RowKind.UPDATE_AFTER, 4, "moved"),
                        Row.ofKind(RowKind.DELETE, 2, "b"))
                .sinkTo(sink(RowDecoders.forRow(NAMES.getId(), ROW_TYPE, "id")).build());

        execute();

        assertThat(rows("SELECT * FROM APP.NAMES ORDER BY ID")).containsExactly("3|c", "4|moved");
    }

    @Test
    void writesRowDataThatItsProducerReuses() throws Exception {
        env.getConfig().enableObjectReuse();
        env.fromData(1)
                .<RowData>flatMap(
                        (unused, out) -> {
                            GenericRowData row = new GenericRowData(2);
                            for (int i = 0; i < 6; i++) {
                                row.setRowKind(i == 5 ? RowKind.DELETE : RowKind.INSERT);
                                row.setField(0, i % 3);
                                row.setField(1, StringData.fromString("v" + i));
                                out.collect(row);
                            }
                        },
                        InternalTypeInfo.of(ROW_TYPE))
                .setParallelism(1)
                .sinkTo(sink(RowDecoders.forRowData(NAMES.getId(), ROW_TYPE, "id")).build());

        execute();

        assertThat(rows("SELECT * FROM APP.NAMES ORDER BY ID")).containsExactly("0|v3", "1|v4");
    }

    @Test
    void writesDebeziumBytes() throws Exception {
        env.fromData(
                        byte[].class,
                        event("c", "null", "{'id':1,'name':'Zürich'}"),
                        utf8("null"),
                        event("u", "null", "{'id':1,'name':'上海'}"))
                .sinkTo(sink(DebeziumJson.ofBytes()).setPrimaryKey(".*", "id").build());

        execute();

        assertThat(rows("SELECT * FROM APP.NAMES")).containsExactly("1|上海");
    }

    @Test
    void takesTheKeyFromKeyedRecords() throws Exception {
        env.fromData(
                        DebeziumRecord.typeInformation(),
                        new DebeziumRecord(
                                utf8("{'id':1}"), event("c", "null", "{'id':1,'name':'a'}"), null),
                        new DebeziumRecord(
                                utf8("{'id':2}"), event("c", "null", "{'id':2,'name':'b'}"), null),
                        new DebeziumRecord(utf8("{'id':1}"), event("d", "null", "null"), null),
                        new DebeziumRecord(utf8("{'id':1}"), null, null),
                        new DebeziumRecord(
                                utf8("{'id':2}"), event("u", "null", "{'id':2,'name':'c'}"), null))
                .sinkTo(sink(DebeziumJson.builder().buildForRecords()).build());

        execute();

        assertThat(rows("SELECT * FROM APP.NAMES")).containsExactly("2|c");
        assertThat(columns("NAMES")).contains("ID BIGINT NOT NULL");
    }

    @Test
    void letsADecoderEmitNoChangeOrManyForAnyTable() throws Exception {
        TableSchema parts = table("parts").column("part", ColumnType.bytes(1)).build();
        ChangeDecoder<Integer> decoder =
                (count, out) -> {
                    for (byte part = 0; part < count; part++) {
                        out.emit(insert(parts, (Object) new byte[] {part}));
                        out.emit(insert(NAMES, count, "of " + part));
                    }
                    out.declare(VERSIONS);
                };
        env.fromData(0, 2, 0, 3).sinkTo(sink(decoder).build());

        execute();

        assertThat(rows("SELECT * FROM APP.PARTS"))
                .containsExactlyInAnyOrder("00", "01", "00", "01", "02");
        assertThat(rows("SELECT * FROM APP.NAMES ORDER BY ID")).containsExactly("2|of 1", "3|of 2");
        assertThat(rows("SELECT * FROM APP.VERSIONS")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"STREAMING", "BATCH"})
    void keepsEachKeysOrderFromAParallelSource(RuntimeExecutionMode mode) throws Exception {
        env.setRuntimeMode(mode);
        thousands(0, 3).setParallelism(2).sinkTo(sink(RISING).build());

        assertLastVersionsOf(40);
    }

    @ParameterizedTest
    @EnumSource(names = {"STREAMING", "BATCH"})
    void keepsEachKeysOrderFromAKeyedStream(RuntimeExecutionMode mode) throws Exception {
        env.setRuntimeMode(mode);
        env.fromSequence(0, 1999)
                .setParallelism(1)
                .keyBy(InputsITCase::keyOf, Types.INT)
                .sinkTo(sink(RISING).build());

        assertLastVersionsOf(20);
    }

    @Test
    void keepsEachKeysOrderFromAUnion() throws Exception {
        thousands(0, 1)
                .setParallelism(2)
                .union(thousands(2, 3).setParallelism(2))
                .sinkTo(sink(RISING).build());

        assertLastVersionsOf(40);
    }

    @Test
    void refusesAUnionThatFlinkWouldRebalance() {
        thousands(0, 1)
                .setParallelism(2)
                .union(thousands(2, 3).setParallelism(1))
                .sinkTo(sink(RISING).build());

        assertThatThrownBy(env::getStreamGraph)
                .hasMessageContaining("union of streams of different parallelism");
    }

    @Test
    void writesExactlyOnceWithNoUidUnderUnalignedCheckpoints() throws Exception {
        env.enableCheckpointing(50).getCheckpointConfig().enableUnalignedCheckpoints();
        thousands(0, 3)
                .sinkTo(
                        sink(RISING)
                                .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                                .setTransactionalIdPrefix("plain")
                                .build());

        assertLastVersionsOf(40);
    }

    /** Each thousand is produced in order by one subtask. */
    private SingleOutputStreamOperator<Long> thousands(int first, int last) {
        return env.fromSequence(first, last)
                .flatMap(
                        (thousand, out) ->
                                LongStream.range(thousand * 1000, thousand * 1000 + 1000)
                                        .forEach(out::collect),
                        Types.LONG);
    }

    private static int keyOf(long number) {
        return (int) (number / 1000 * 10 + number % 10);
    }

    private void assertLastVersionsOf(int keys) throws Exception {
        execute();
        assertThat(rows("SELECT VERSION, COUNT(*) FROM APP.VERSIONS GROUP BY VERSION"))
                .containsExactly("99|" + keys);
    }

    private <T> Db2SinkBuilder<T> sink(ChangeDecoder<T> decoder) {
        return Db2Sink.<T>builder()
                .setUrl(db.url())
                .setUsername(db.username())
                .setPassword(db.password())
                .setDecoder(decoder)
                .set(Db2SinkOptions.FLUSH_MAX_ROWS, 5);
    }

    private void execute() throws Exception {
        JobGraph graph = env.getStreamGraph().getJobGraph();
        Cluster.get().executeJobBlocking(graph);
    }

    private static byte[] event(String op, String before, String after) {
        return utf8(
                "{'before':"
                        + before
                        + ",'after':"
                        + after
                        + ",'source':{'db':'app','table':'names'},'op':'"
                        + op
                        + "'}");
    }

    private static byte[] utf8(String json) {
        return json.replace('\'', '"').getBytes(StandardCharsets.UTF_8);
    }
}
