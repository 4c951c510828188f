// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.examples;

import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;

/** Keeps the result of a Flink SQL aggregation in SHOP.TOTALS, exactly once. */
public final class SqlTotals {
    private SqlTotals() {}

    public static void main(String[] args) throws Exception {
        Login login = new Login(args);
        TableEnvironment sql = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
        sql.getConfig().set("execution.checkpointing.interval", "10 s");
        sql.executeSql(
                "CREATE TEMPORARY VIEW sales (item, n) AS VALUES ('tea', 1), ('jam', 2), ('tea',"
                        + " 3)");

        Schema columns =
                Schema.newBuilder()
                        .column("item", "VARCHAR(20) NOT NULL")
                        .column("sold", "INT")
                        .primaryKey("item")
                        .build();
        sql.createTemporaryTable(
                "totals",
                TableDescriptor.forConnector("db2")
                        .schema(columns)
                        .option("url", login.url)
                        .option("username", login.username)
                        .option("password", login.password)
                        .option("table-name", "shop.totals")
                        .option("sink.delivery-guarantee", "exactly-once")
                        .option("sink.transactional-id-prefix", "totals")
                        .build());
        sql.executeSql("INSERT INTO totals SELECT item, SUM(n) FROM sales GROUP BY item").await();
    }
}
