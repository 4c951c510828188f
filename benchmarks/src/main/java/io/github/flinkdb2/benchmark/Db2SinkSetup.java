// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import io.github.flinkdb2.Db2Sink;
import io.github.flinkdb2.Db2SinkBuilder;
import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.decode.row.RowDecoders;
import io.github.flinkdb2.options.BadRowPolicy;
import io.github.flinkdb2.options.CommitProtocol;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.WriteMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.data.RowData;

/** This project's sink, at its defaults but for the options given on the command line. */
record Db2SinkSetup(Contender.Id id, Map<String, String> options, Connector connector)
        implements FlinkJobRunner.SinkSetup {
    /** Tells a sink how to reach the database. */
    interface Connector {
        void connect(Db2SinkBuilder<?> sink, DatabaseLogin login);
    }

    Db2SinkSetup(Contender.Id id, Map<String, String> options) {
        this(
                id,
                options,
                (sink, login) ->
                        sink.setUrl(login.url())
                                .setUsername(login.username())
                                .setPassword(login.password()));
    }

    @Override
    public void attachToRows(DataStream<RowData> changes, Trial trial) {
        attach(changes, decoder(trial.workload.tables), trial);
    }

    @Override
    public void attachToEvents(DataStream<byte[]> events, Trial trial) {
        attach(events, DebeziumEvents.ourDecoder(true), trial);
    }

    private <T> void attach(DataStream<T> input, ChangeDecoder<T> decoder, Trial trial) {
        Db2SinkBuilder<T> sink = Db2Sink.<T>builder().setDecoder(decoder);
        connector.connect(sink, trial.database.login);
        if (id == Contender.Id.SINK_XA || id == Contender.Id.SINK_STAGED) {
            sink.setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                    .set(
                            Db2SinkOptions.COMMIT_PROTOCOL,
                            id == Contender.Id.SINK_XA ? CommitProtocol.XA : CommitProtocol.STAGED)
                    .setTransactionalIdPrefix("flink-db2-benchmark")
                    .set(Db2SinkOptions.COMMIT_MARKER_TABLE, Orders.SCHEMA + ".COMMITS");
        } else if (id == Contender.Id.SINK_DEAD_LETTER) {
            sink.set(Db2SinkOptions.BAD_ROWS, BadRowPolicy.DEAD_LETTER)
                    .set(Db2SinkOptions.DEAD_LETTER_TABLE, Orders.SCHEMA + ".DEAD_LETTERS");
        }
        if (trial.workload.kind == OrderWorkload.Kind.INSERTS) {
            sink.set(Db2SinkOptions.WRITE_MODE, WriteMode.INSERT);
        }
        input.sinkTo(sink.setOptions(options).build()).uid("db2");
    }

    private static ChangeDecoder<RowData> decoder(int tables) {
        List<ChangeDecoder<RowData>> decoders = new ArrayList<>();
        for (int table = 0; table < tables; table++) {
            TableId id = TableId.of(Orders.SCHEMA, Orders.tableName(table));
            decoders.add(RowDecoders.forRowData(id, Orders.ROW_TYPE, Orders.KEY));
        }
        if (tables == 1) {
            return decoders.get(0);
        }
        return (row, out) ->
                decoders.get(OrderWorkload.tableOf(row.getLong(0), tables)).decode(row, out);
    }
}
