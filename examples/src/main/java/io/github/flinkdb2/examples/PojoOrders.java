// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.examples;

import io.github.flinkdb2.Db2Sink;
import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.RowKind;

/** Writes a stream of POJOs to SHOP.ORDERS, exactly once. */
public final class PojoOrders {
    private PojoOrders() {}

    public static void main(String[] args) throws Exception {
        Login login = new Login(args);
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        env.enableCheckpointing(10_000);
        DataStream<Order> orders =
                env.fromData(
                        Order.of(1, "tea", "3.50", false),
                        Order.of(2, "rice", "1.20", false),
                        Order.of(1, "green tea", "4.00", false),
                        Order.of(2, "rice", "1.20", true));
        write(orders, login.url, login.username, login.password);
        env.execute("Orders");
    }

    static void write(DataStream<Order> orders, String url, String username, String password) {
        // snippet-start: pojos
        TableSchema table =
                TableSchema.builder(TableId.of("shop", "orders"))
                        .column("id", ColumnType.BIGINT)
                        .column("item", ColumnType.string(40))
                        .column("price", ColumnType.decimal(10, 2))
                        .primaryKey("id")
                        .build();
        ChangeDecoder<Order> decoder =
                (order, out) -> {
                    RowKind kind = order.cancelled ? RowKind.DELETE : RowKind.INSERT;
                    out.emit(Change.of(table, kind, order.id, order.item, order.price));
                };
        Db2Sink<Order> sink =
                Db2Sink.<Order>builder()
                        .setUrl(url)
                        .setUsername(username)
                        .setPassword(password)
                        .setDecoder(decoder)
                        .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                        .setTransactionalIdPrefix("orders")
                        .build();
        orders.sinkTo(sink).uid("orders-to-db2");
        // snippet-end
    }
}
