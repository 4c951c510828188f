// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.cdc.common.pipeline.SchemaChangeBehavior;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The sink's options mean in a pipeline file what they mean elsewhere, or are refused. */
class OptionsITCase extends PipelineTestBase {

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    EVOLVE    | sink.delivery-guarante            | exactly-once | sink.delivery-guarantee
                    EVOLVE    | sink.metadata.source-table-column | ORIGIN       | __table_name__
                    EVOLVE    | sink.schema-save-mode             | ignore       | exclude.schema.changes
                    EVOLVE    | sink.schema-change.behavior       | exception    | drop.column
                    IGNORE    | sink.truncates                    | apply        | passes no truncate on
                    LENIENT   | sink.schema-change.journal-table  | A.B.C        | TABLE or SCHEMA.TABLE
                    """)
    void aWrongOptionIsRefusedBeforeTheJobStarts(
            SchemaChangeBehavior behavior, String key, String value, String message) {
        pipeline.behavior = behavior;
        pipeline.sink.put(key, value);

        assertThatThrownBy(this::compose)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message);
    }

    @Test
    void exactlyOnceWithoutCheckpointsIsRefused() {
        flink.removeConfig(CheckpointingOptions.CHECKPOINTING_INTERVAL);

        assertThatThrownBy(this::compose).hasMessageContaining("execution.checkpointing.interval");
    }

    @Test
    void aJobWithoutChainingIsRefused() {
        flink.set(PipelineOptions.OPERATOR_CHAINING, false);

        assertThatThrownBy(this::compose)
                .hasMessageContaining(PipelineOptions.OPERATOR_CHAINING.key());
    }

    @ParameterizedTest
    @CsvSource({"LENIENT, apply, 0", "EVOLVE, ignore, 30"})
    void sinkTruncatesOverridesTheListsOfSchemaChanges(
            SchemaChangeBehavior behavior, String policy, int rows) {
        if (behavior == SchemaChangeBehavior.LENIENT) {
            pipeline.lenient();
        }
        pipeline.sink.put("sink.truncates", policy);
        growAndTruncate();
        run();

        assertThat(db.query("SELECT * FROM SHOP.ORDERS")).hasSize(rows);
    }

    @Test
    void sinkTruncatesCanStopTheJob() {
        pipeline.lenient();
        pipeline.sink.put("sink.truncates", "fail");
        growAndTruncate();

        assertThat(runToFailure()).contains("shop.orders was truncated");
    }

    @Test
    void ignoreAltersNoExistingTable() {
        pipeline.behavior = SchemaChangeBehavior.IGNORE;
        db.execute("CREATE TABLE SHOP.ORDERS (ID INTEGER NOT NULL PRIMARY KEY, AMOUNT INTEGER)");
        SourceTable orders = table("shop.orders", SourceTable.keyed());
        orders.put(Map.of("id", 1, "amount", 5, "note", "left out"));
        orders.dropColumn("amount");
        orders.put(Map.of("id", 1, "note", "left out"));
        run();

        assertThat(db.query("SELECT * FROM SHOP.ORDERS")).containsExactly(List.of(1, 5));
    }

    @Test
    void atLeastOnceFollowsARenameAcrossACrashWithAJournalOfAnotherName() {
        allowRestarts(1);
        flink.set(PipelineOptions.OBJECT_REUSE, true);
        pipeline.sink
                .keySet()
                .removeAll(Set.of("sink.delivery-guarantee", "sink.transactional-id-prefix"));
        pipeline.sink.put("sink.schema-change.journal-table", "ops.ddl");
        SourceTable orders = table("shop.orders", SourceTable.keyed());
        start();
        checkpoint();
        orders.grow();
        orders.renameColumn("note", "remark");
        orders.churn();
        crashTask();
        checkpoint();

        assertEqualToSource(orders);
        assertThat(db.query("SELECT TARGET FROM OPS.DDL WHERE WRITER < 0"))
                .containsExactly(List.of("\"SHOP\".\"ORDERS\""));
    }

    @Test
    void aDroppedTableReturnsWhenItsSourceDoes() {
        SourceTable orders = table("shop.orders", SourceTable.keyed());
        orders.grow();
        orders.drop();
        orders.create(SourceTable.keyed());
        orders.churn();
        run();

        assertEqualToSource(orders);
    }

    @Test
    void aRenameOntoAColumnThatDb2HasStopsTheJob() {
        db.execute(
                "CREATE TABLE SHOP.ORDERS (ID INTEGER NOT NULL PRIMARY KEY, AMOUNT INTEGER, NOTE"
                        + " VARCHAR(48), REMARK VARCHAR(48))");
        table("shop.orders", SourceTable.keyed()).renameColumn("note", "remark");

        assertThat(runToFailure()).contains("renamed NOTE to REMARK, and SHOP.ORDERS has both");
    }

    @Test
    void aDroppedKeyColumnStopsTheJob() {
        table("shop.orders", SourceTable.keyed()).dropColumn("id");

        assertThat(runToFailure()).contains("dropped ID, which is in the key of SHOP.ORDERS");
    }

    @Test
    void aDeadLetterKeepsTheEventsValues() {
        pipeline.sink.put("sink.bad-rows", "dead-letter");
        db.execute(
                "CREATE TABLE SHOP.ORDERS (ID INTEGER NOT NULL PRIMARY KEY, AMOUNT SMALLINT, NOTE"
                        + " VARCHAR(48))");
        SourceTable orders = table("shop.orders", SourceTable.keyed());
        orders.put(Map.of("id", 1, "amount", 70_000));
        orders.put(Map.of("id", 2, "amount", 7));
        run();

        assertThat(db.query("SELECT ID FROM SHOP.ORDERS")).containsExactly(List.of(2));
        assertThat(db.query("SELECT * FROM DB2INST1.FLINK_DB2_DEAD_LETTERS").get(0))
                .contains(
                        "{\"table\":\"shop.orders\",\"op\":\"INSERT\",\"after\":{\"id\":1,\"amount\":70000,\"note\":null}}");
    }

    private void growAndTruncate() {
        SourceTable orders = table("shop.orders", SourceTable.keyed());
        orders.grow();
        orders.truncate();
    }
}
