// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import io.github.flinkdb2.Db2Sink;
import io.github.flinkdb2.Db2SinkBuilder;
import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.decode.row.RowDecoders;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.WriteMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.data.RowData;

/** This project's sink, at its defaults but for the options given on the command line. */
record Db2SinkSetup(DeliveryGuarantee guarantee, Map<String, String> options)
        implements FlinkJobRunner.SinkSetup {
    @Override
    public void attach(DataStream<RowData> changes, Trial trial) {
        DatabaseLogin login = trial.database.login;
        attach(
                changes,
                trial.workload,
                Db2Sink.<RowData>builder()
                        .setUrl(login.url())
                        .setUsername(login.username())
                        .setPassword(login.password()));
    }

    void attach(
            DataStream<RowData> changes,
            OrderWorkload workload,
            Db2SinkBuilder<RowData> connected) {
        connected.setDecoder(decoder(workload.tables)).setDeliveryGuarantee(guarantee);
        if (guarantee == DeliveryGuarantee.EXACTLY_ONCE) {
            connected
                    .setTransactionalIdPrefix("flink-db2-benchmark")
                    .set(Db2SinkOptions.COMMIT_MARKER_TABLE, Orders.SCHEMA + ".COMMITS");
        }
        if (workload.kind == OrderWorkload.Kind.INSERTS) {
            connected.set(Db2SinkOptions.WRITE_MODE, WriteMode.INSERT);
        }
        changes.sinkTo(connected.setOptions(options).build()).uid("db2");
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
