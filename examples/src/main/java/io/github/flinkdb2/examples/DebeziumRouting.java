// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.examples;

import io.github.flinkdb2.Db2Sink;
import io.github.flinkdb2.decode.debezium.DebeziumJson;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Routes the four tables of examples/shop. A third argument names another file of events. */
public final class DebeziumRouting {
    private DebeziumRouting() {}

    public static void main(String[] args) throws Exception {
        Login login = new Login(args);
        String url = login.url;
        String username = login.username;
        String password = login.password;
        Path capture = Path.of(args.length > 2 ? args[2] : "examples/shop/with-source-types.jsonl");
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        DataStream<String> events = env.fromData(Files.readAllLines(capture));

        // snippet-start: routing
        Db2Sink<String> sink =
                Db2Sink.<String>builder()
                        .setUrl(url)
                        .setUsername(username)
                        .setPassword(password)
                        .setDecoder(DebeziumJson.ofString())
                        .addRoute("shop\\.customers", "CRM.CLIENTS")
                        .addRoute("shop\\.order_(.*)", "SALES.${1}")
                        .setTableName("ODS.${database_name}_${table_name}")
                        .setPrimaryKey("shop\\.order_items", "order_id", "line")
                        .setPrimaryKey("shop\\.tags", "item", "tag")
                        .setPrimaryKey(".*", "id")
                        .build();
        events.sinkTo(sink).setParallelism(4).uid("shop-to-db2");
        // snippet-end

        env.execute("Debezium routing");
    }
}
