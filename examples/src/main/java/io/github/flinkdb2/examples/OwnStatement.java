// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.examples;

import io.github.flinkdb2.Db2Sink;
import io.github.flinkdb2.change.StatementBinder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Adds the price of each order to a total in SHOP.TAKINGS, with a MERGE of its own. */
public final class OwnStatement {
    private OwnStatement() {}

    public static void main(String[] args) throws Exception {
        Login login = new Login(args);
        String url = login.url;
        String username = login.username;
        String password = login.password;
        try (Connection connection = DriverManager.getConnection(url, username, password);
                Statement ddl = connection.createStatement()) {
            ddl.execute(
                    "CREATE TABLE IF NOT EXISTS SHOP.TAKINGS (ITEM VARCHAR(40) NOT NULL PRIMARY"
                            + " KEY, TOTAL DECIMAL(12,2))");
        }
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        env.enableCheckpointing(10_000);
        DataStream<Order> orders =
                env.fromData(
                        Order.of(1, "tea", "3.50", false),
                        Order.of(2, "rice", "1.20", false),
                        Order.of(3, "tea", "4.00", false));

        // snippet-start: own-sql
        String addToTakings =
                "MERGE INTO SHOP.TAKINGS AS T"
                        + " USING (VALUES (CAST(? AS VARCHAR(40)), CAST(? AS DECIMAL(12,2))))"
                        + " AS S (ITEM, PRICE) ON T.ITEM = S.ITEM"
                        + " WHEN MATCHED THEN UPDATE SET TOTAL = T.TOTAL + S.PRICE"
                        + " WHEN NOT MATCHED THEN INSERT (ITEM, TOTAL) VALUES (S.ITEM, S.PRICE)";
        StatementBinder<Order> parameters = order -> new Object[] {order.item, order.price};
        orders.sinkTo(
                Db2Sink.<Order>builder()
                        .setUrl(url)
                        .setUsername(username)
                        .setPassword(password)
                        .addStatement(addToTakings, parameters, 1) // The first ? is the key.
                        .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                        .setTransactionalIdPrefix("takings")
                        .build());
        // snippet-end

        env.execute("Takings");
    }
}
