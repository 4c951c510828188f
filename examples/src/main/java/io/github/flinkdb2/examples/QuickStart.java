// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.examples;

import io.github.flinkdb2.Db2Sink;
import io.github.flinkdb2.decode.debezium.DebeziumJson;
import java.util.List;
import java.util.Locale;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Keeps SHOP.CUSTOMERS in step with a stream of Debezium events, exactly once. */
public final class QuickStart {
    private static final List<String> EVENTS =
            List.of(
                    event("c", 1, "Ada"),
                    event("c", 2, "Grace"),
                    event("u", 1, "Ada L."),
                    event("d", 2, "Grace"));

    private QuickStart() {}

    public static void main(String[] args) throws Exception {
        Login login = new Login(args);
        String url = login.url;
        String username = login.username;
        String password = login.password;
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        DataStream<String> debeziumEvents = env.fromData(EVENTS);

        // snippet-start: readme
        env.enableCheckpointing(10_000);
        debeziumEvents.sinkTo(
                Db2Sink.<String>builder()
                        .setUrl(url) // jdbc:db2://host:50000/SAMPLE
                        .setUsername(username)
                        .setPassword(password)
                        .setDecoder(DebeziumJson.ofString())
                        .setPrimaryKey("shop\\.customers", "id")
                        .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                        .setTransactionalIdPrefix("shop")
                        .build());
        // snippet-end

        env.execute("Quick start");
    }

    private static String event(String op, int id, String name) {
        String json =
                "{'op':'%s','%s':{'id':%s,'name':'%s'},'source':{'db':'shop','table':'customers'}}";
        return String.format(
                Locale.ROOT,
                json.replace('\'', '"'),
                op,
                op.equals("d") ? "before" : "after",
                id,
                name);
    }
}
