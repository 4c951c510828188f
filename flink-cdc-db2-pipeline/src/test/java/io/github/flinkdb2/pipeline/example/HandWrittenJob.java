// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.example;

import io.github.flinkdb2.Db2Sink;
import io.github.flinkdb2.decode.debezium.DebeziumJson;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.debezium.JsonDebeziumDeserializationSchema;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Flink CDC's MySQL source into the sink by way of Debezium JSON, with no pipeline file. */
final class HandWrittenJob {

    static void addTo(
            StreamExecutionEnvironment env, String host, int port, String password, String db2Url) {
        Properties debezium = new Properties();
        // Without this, every string becomes the widest VARCHAR.
        debezium.setProperty("column.propagate.source.type", ".*");
        // Without this, a NULL arrives as its column's default. It needs connect-json 3.6 or later.
        Map<String, Object> converter = Map.of("replace.null.with.default", false);

        MySqlSource<String> source =
                MySqlSource.<String>builder()
                        .hostname(host)
                        .port(port)
                        .username("sync")
                        .password(password)
                        .databaseList("shop")
                        .tableList("shop\\..*")
                        .serverTimeZone("Asia/Shanghai")
                        .debeziumProperties(debezium)
                        .deserializer(new JsonDebeziumDeserializationSchema(true, converter))
                        .build();
        Db2Sink<String> sink =
                Db2Sink.<String>builder()
                        .setUrl(db2Url)
                        .setDecoder(DebeziumJson.ofString())
                        .setPrimaryKey("shop\\.(customers|all_types)", "id")
                        .setPrimaryKey("shop\\.order_items", "order_id", "line")
                        .setPrimaryKey("shop\\.tags", "item", "tag")
                        .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                        .setTransactionalIdPrefix("shop")
                        .build();

        env.enableCheckpointing(1000);
        env.fromSource(source, WatermarkStrategy.noWatermarks(), "MySQL").sinkTo(sink).uid("db2");
    }

    private HandWrittenJob() {}
}
