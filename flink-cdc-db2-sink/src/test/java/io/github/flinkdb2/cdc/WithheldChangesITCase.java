// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.cdc.common.pipeline.SchemaChangeBehavior;
import org.apache.flink.cdc.common.route.RouteRule;
import org.apache.flink.cdc.common.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Under lenient and ignore, the schema that Flink CDC shows to the sink is not the source's. */
class WithheldChangesITCase extends PipelineTestBase {
    private static final String CREATE_ORDERS =
            "CREATE TABLE SHOP.ORDERS (ID INTEGER NOT NULL PRIMARY KEY, AMOUNT INTEGER NOT NULL"
                    + " DEFAULT 9, NOTE VARCHAR(48))";

    /** Each leads to shop.orders. Only the last may merge tables, and so hides its source. */
    enum Route {
        NONE("shop.orders", null),
        ONE_TABLE("live.orders", new RouteRule("live.orders", "shop.orders")),
        ONE_SCHEMA("live.orders", new RouteRule("live.\\.*", "shop.<>", "<>")),
        SHARDS("live.orders_1", new RouteRule("live.orders_[0-9]+", "shop.orders"));

        final String source;
        final RouteRule rule;

        Route(String source, RouteRule rule) {
            this.source = source;
            this.rule = rule;
        }
    }

    private SourceTable orders(Route route) {
        if (route.rule != null) {
            pipeline.routes.add(route.rule);
        }
        SourceTable orders = table(route.source, SourceTable.keyed());
        orders.put(Map.of("id", 1, "amount", 5, "note", "a"));
        return orders;
    }

    private List<List<Object>> rows() {
        return db.query("SELECT ID, AMOUNT, NOTE FROM SHOP.ORDERS ORDER BY ID");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aColumnThatReturnsWithAnotherTypeHasItsValueOrABadRow(int parallelism) {
        pipeline.lenient();
        pipeline.parallelism = parallelism;
        pipeline.sink.put("sink.bad-rows", "dead-letter");
        SourceTable orders = orders(Route.NONE);
        orders.dropColumn("amount");
        orders.addColumn("amount", DataTypes.VARCHAR(5), null);
        orders.put(Map.of("id", 2, "amount", "x", "note", "b"));
        orders.put(Map.of("id", 3, "amount", "7", "note", "c"));
        run();

        assertThat(rows()).containsExactly(List.of(1, 5, "a"), List.of(3, 7, "c"));
        assertThat(db.query("SELECT * FROM DB2INST1.FLINK_DB2_DEAD_LETTERS"))
                .singleElement()
                .asString()
                .contains("column AMOUNT", "\"amount\":\"x\"");
    }

    /** Flink CDC turns any text into FALSE for the later copy of the column. */
    @Test
    void aReplayReadsAColumnAsItWasBeforeItReturned() {
        allowRestarts(1);
        pipeline.lenient();
        SourceTable orders = orders(Route.NONE);
        start();
        checkpoint();
        orders.put(Map.of("id", 2, "amount", 6, "note", "b"));
        orders.dropColumn("note");
        orders.addColumn("note", DataTypes.BOOLEAN(), null);
        orders.put(Map.of("id", 3, "amount", 7, "note", true));
        crashTask();
        commitAll();

        assertThat(rows())
                .containsExactly(List.of(1, 5, "a"), List.of(2, 6, "b"), List.of(3, 7, "true"));
    }

    @ParameterizedTest
    @CsvSource({
        "NONE, 1, REGULAR",
        "NONE, 4, REGULAR",
        "SHARDS, 4, REGULAR",
        "NONE, 4, DISTRIBUTED"
    })
    void aNullInAColumnThatWasMadeNullableIsABadRow(
            Route route, int parallelism, Pipeline.Topology topology) {
        pipeline.behavior = SchemaChangeBehavior.IGNORE;
        pipeline.parallelism = parallelism;
        pipeline.topology = topology;
        SourceTable orders = orders(route);
        orders.retype("amount", DataTypes.INT());
        orders.put(Map.of("id", 1, "note", "b"));
        db.execute(CREATE_ORDERS);

        assertThat(runToFailure()).contains("column AMOUNT", "drop the column's NOT NULL");
    }

    /**
     * Behind this route only the sink's state tells that a type has changed. The fixture is a
     * savepoint from Flink 1.20, so the log before it cannot change.
     */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void thatNullIsWrittenOnceDb2TakesIt(boolean fromFixture) throws Exception {
        pipeline.behavior = SchemaChangeBehavior.IGNORE;
        pipeline.parallelism = 1;
        pipeline.sink
                .keySet()
                .removeAll(Set.of("sink.delivery-guarantee", "sink.transactional-id-prefix"));
        db.execute(CREATE_ORDERS.replace("NOT NULL DEFAULT 9", "DEFAULT 9"));
        SourceTable orders = orders(Route.SHARDS);
        orders.retype("amount", DataTypes.INT());
        if (fromFixture) {
            resubmitFrom(getClass().getResource("/savepoint-v1-withheld").toURI().toString());
        } else {
            start();
            resubmitFrom(checkpoint());
        }
        orders.put(Map.of("id", 1, "note", "b"));
        checkpoint();

        assertThat(rows()).containsExactly(Arrays.asList(1, null, "b"));
    }

    /** PostgreSQL's source reports no schema changes unless it is told to. */
    @Test
    void aNullThatNoSchemaChangeAnnouncedIsABadRow() {
        pipeline.lenient();
        orders(Route.NONE).put(Map.of("id", 1, "note", "b"));

        assertThat(runToFailure()).contains("column AMOUNT", "NULL does not fit");
    }

    @ParameterizedTest
    @EnumSource
    void aDroppedNotNullColumnIsLeftAsItIs(Route route) {
        pipeline.behavior = SchemaChangeBehavior.IGNORE;
        db.execute(CREATE_ORDERS);
        SourceTable orders = orders(route);
        orders.dropColumn("amount");
        if (route != Route.SHARDS) {
            orders.retype("note", DataTypes.VARCHAR(20));
        }
        orders.put(Map.of("id", 1, "note", "b"));
        orders.put(Map.of("id", 2, "note", "c"));
        run();

        assertThat(rows()).containsExactly(List.of(1, 5, "b"), List.of(2, 9, "c"));
    }

    @Test
    void replayedRowsGetTheDefaultsOfSeveralNotNullColumns() {
        allowRestarts(1);
        SourceTable orders = orders(Route.NONE);
        start();
        checkpoint();
        for (String column : List.of("red", "green", "blue")) {
            orders.grow();
            orders.addColumn(column, DataTypes.VARCHAR(12).notNull(), column);
        }
        orders.grow();
        crashTask();
        commitAll();

        assertEqualToSource(orders);
    }

    @ParameterizedTest
    @CsvSource({
        "LENIENT, NONE, 1, REGULAR",
        "LENIENT, ONE_SCHEMA, 4, REGULAR",
        "LENIENT, SHARDS, 4, REGULAR",
        "LENIENT, NONE, 4, DISTRIBUTED",
        "IGNORE, NONE, 4, REGULAR"
    })
    void aRenamedKeyColumnStopsTheJobEvenIfBadRowsAreSkipped(
            SchemaChangeBehavior behavior,
            Route route,
            int parallelism,
            Pipeline.Topology topology) {
        pipeline.behavior = behavior;
        pipeline.parallelism = parallelism;
        pipeline.topology = topology;
        pipeline.sink.put("sink.bad-rows", "skip");
        SourceTable orders = orders(route);
        orders.renameColumn("id", "order_id");
        orders.write(2);

        assertThat(runToFailure())
                .contains("shop.orders no longer has the key column id", "start the pipeline anew");
    }

    @Test
    void aRenamedColumnOfDb2sOwnKeyStopsTheJob() {
        pipeline.lenient();
        db.execute(CREATE_ORDERS);
        table("shop.orders", SourceTable.columns().build()).renameColumn("id", "order_id");

        assertThat(runToFailure()).contains("no longer has the key column id");
    }

    @Test
    void theStoppedJobFollowsTheRenameUnderEvolve() {
        pipeline.lenient();
        SourceTable orders = orders(Route.NONE);
        start();
        String checkpoint = checkpoint();
        orders.churn();
        orders.renameColumn("id", "order_id");
        orders.churn();
        assertThat(awaitFailure()).contains("last checkpoint with schema.change.behavior: evolve");

        pipeline.behavior = SchemaChangeBehavior.EVOLVE;
        resubmitFrom(checkpoint);
        commitAll();

        assertEqualToSource(orders);
    }
}
