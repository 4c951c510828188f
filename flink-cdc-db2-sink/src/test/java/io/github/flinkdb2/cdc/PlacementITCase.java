// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.Db2Sink;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.common.data.GenericArrayData;
import org.apache.flink.cdc.common.route.RouteRule;
import org.apache.flink.cdc.common.types.DataTypes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows reach the right table, and the changes of a key the same writer. */
class PlacementITCase extends PipelineTestBase {

    @Test
    @Tag("bundle")
    void theBundleAloneRunsAPipeline() {
        assertThat(Db2Sink.class.getProtectionDomain().getCodeSource().getLocation().getPath())
                .endsWith("-bundle.jar");
        SourceTable orders =
                table(
                        "shop.orders",
                        SourceTable.columns()
                                .physicalColumn("tags", DataTypes.ARRAY(DataTypes.INT()))
                                .primaryKey("id")
                                .build());
        orders.put(Map.of("id", 1, "amount", 2, "tags", new GenericArrayData(new int[] {3, 4})));
        orders.dropColumn("note");
        run();

        assertThat(db.query("SELECT * FROM SHOP.ORDERS")).containsExactly(List.of(1, 2, "[3,4]"));
    }

    @Test
    void tableNameAppliesOnlyToTablesThatNoRouteMatches() {
        pipeline.sink.put("table-name", "STAGE.RAW_${table_name}");
        pipeline.routes.add(new RouteRule("shop.orders", "ODS.ORDERS"));
        pipeline.routes.add(new RouteRule("crm.\\.*", "ods.crm_<>", "<>"));
        SourceTable orders = table("shop.orders", SourceTable.keyed());
        SourceTable leads = table("crm.leads", SourceTable.keyed());
        SourceTable customers = table("shop.customers", SourceTable.keyed());
        List.of(orders, leads, customers).forEach(SourceTable::churn);
        orders.renameColumn("note", "remark");
        run();

        assertEqualToSource("ODS.ORDERS", orders);
        assertEqualToSource("ODS.CRM_LEADS", leads);
        assertEqualToSource("STAGE.RAW_CUSTOMERS", customers);
    }

    @Test
    void aRouteMergesShardsAndOneShardsTruncateEmptiesNothing() {
        pipeline.routes.add(new RouteRule("shop.orders_[0-9]+", "ODS.ORDERS"));
        SourceTable first = table("shop.orders_1", SourceTable.keyed());
        first.put(Map.of("id", 1, "amount", 5, "note", "a"));
        SourceTable second =
                table(
                        "shop.orders_2",
                        SourceTable.columns()
                                .physicalColumn("extra", DataTypes.INT())
                                .primaryKey("id")
                                .build());
        second.put(Map.of("id", 2, "amount", 6, "note", "b", "extra", 7));
        second.truncate();
        first.put(Map.of("id", 3, "amount", 8, "note", "c"));
        run();

        assertThat(db.query("SELECT * FROM ODS.ORDERS ORDER BY ID"))
                .containsExactly(
                        Arrays.asList(1, 5, "a", null),
                        List.of(2, 6, "b", 7),
                        Arrays.asList(3, 8, "c", null));
    }

    @Test
    void aTruncateIsRefusedWhereTableNameMergesTables() {
        pipeline.sink.put("table-name", "ODS.${table_name}");
        table("east.orders", SourceTable.keyed()).write(1);
        table("west.orders", SourceTable.keyed()).truncate();

        assertThat(runToFailure())
                .contains("west.orders would destroy the data of east.orders", "ODS.ORDERS");
    }

    @ParameterizedTest
    @EnumSource(names = {"REGULAR", "DISTRIBUTED"})
    void gatedRowsOfARoutedTableReturnToTheWritersOfTheirKeys(Pipeline.Topology topology) {
        pipeline.lenient();
        pipeline.topology = topology;
        pipeline.routes.add(new RouteRule("shop.orders", "ODS.ORDERS"));
        SourceTable orders = table("shop.orders", SourceTable.keyed());

        churnAcrossARescale(orders);
        orders.addColumn("status", DataTypes.VARCHAR(12), null);
        orders.churn();
        commitAll();

        assertEqualToSource("ODS.ORDERS", orders);
    }

    @ParameterizedTest
    @ValueSource(strings = {"key", "source"})
    void aTableWithASecondUniqueIndexHasOneWriter(String writeOrder) {
        pipeline.sink.put("sink.write-order", writeOrder);
        db.execute(
                "CREATE TABLE SHOP.ORDERS (ID INTEGER NOT NULL PRIMARY KEY, AMOUNT INTEGER NOT NULL"
                        + " UNIQUE, NOTE VARCHAR(48))");
        SourceTable orders = table("shop.orders", SourceTable.keyed());

        churnAcrossARescale(orders);
        prepareBranches();
        assertThat(db.inDoubt()).hasSize(1);
        commitAll();

        assertEqualToSource(orders);
    }

    @Test
    void aKeylessSourceIsPartitionedByTheKeyOfItsDb2Table() {
        db.execute(
                "CREATE TABLE SHOP.ORDERS (ID INTEGER NOT NULL PRIMARY KEY, AMOUNT INTEGER, NOTE"
                        + " VARCHAR(48))");
        SourceTable orders = table("shop.orders", SourceTable.columns().build());
        orders.churn();
        run();

        assertEqualToSource(orders);
    }

    @Test
    void anUpdateThatMovesAKeyToAnotherWriterStopsTheJob() {
        moveKeys();

        assertThat(runToFailure())
                .contains("An update of shop.orders changes its key", "sink.write-order");
    }

    @Test
    void oneWriterFollowsUpdatesThatChangeKeys() {
        pipeline.sink.put("sink.write-order", "source");
        SourceTable orders = moveKeys();
        run();

        assertEqualToSource(orders);
    }

    @Test
    void aBatchPipelineCommitsAtItsEnd() {
        pipeline.topology = Pipeline.Topology.BATCH;
        pipeline.routes.add(new RouteRule("shop.orders", "ODS.ORDERS"));
        SourceTable orders = table("shop.orders", SourceTable.keyed());
        orders.grow();
        run();

        assertEqualToSource("ODS.ORDERS", orders);
    }

    private SourceTable moveKeys() {
        SourceTable orders = table("shop.orders", SourceTable.keyed());
        for (int key = 0; key < 20; key++) {
            orders.write(key);
            orders.changeKey(key, key + 100);
        }
        return orders;
    }

    private void churnAcrossARescale(SourceTable table) {
        pipeline.sink.put("connection.lock-timeout", "20 s");
        table.churn();
        start();
        prepareBranches();
        table.churn();
        String checkpoint = checkpoint();
        pipeline.parallelism = 3;
        resubmitFrom(checkpoint);
        table.churn();
    }
}
