// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.configuration.ExecutionOptions;
import org.junit.jupiter.api.Test;

/** What is visible before its checkpoint, and what stays exact. */
class EarlyCommitITCase extends PipelineTestBase {

    @Test
    void creating200TablesCommitsNoRowEarly() {
        flink.set(ExecutionOptions.BUFFER_TIMEOUT, Duration.ofMillis(2));
        List<SourceTable> tables = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            SourceTable table = table("shop.t" + i, SourceTable.keyed());
            IntStream.range(0, 4).forEach(table::write);
            tables.add(table);
        }
        Fault commits =
                db.faults()
                        .before(Call.COMMIT)
                        .matching("MERGE")
                        .times(Integer.MAX_VALUE)
                        .run(() -> {});
        start();
        prepareBranches();

        assertThat(commits.fired()).isZero();
        for (SourceTable table : tables) {
            assertThat(db.query("SELECT * FROM " + table.id)).isEmpty();
        }
        commitAll();
        tables.forEach(this::assertEqualToSource);
        assertThat(commits.fired()).isBetween(1, 4);
    }

    @Test
    void lenientKeepsDroppedColumnsAndRowsAndCommitsNothingEarly() {
        pipeline.lenient();
        SourceTable orders = table("shop.orders", SourceTable.keyed());
        orders.put(Map.of("id", 1, "amount", 5, "note", "kept"));
        orders.dropColumn("note");
        orders.truncate();
        orders.put(Map.of("id", 2, "amount", 6));
        orders.drop();
        start();
        prepareBranches();
        assertThat(db.query("SELECT * FROM SHOP.ORDERS")).isEmpty();
        commitAll();

        assertThat(db.query("SELECT * FROM SHOP.ORDERS ORDER BY ID"))
                .containsExactly(List.of(1, 5, "kept"), Arrays.asList(2, 6, null));
        assertThat(columnsOf("DB2INST1.FLINK_DB2_SCHEMA_CHANGES")).isEmpty();
    }

    @Test
    void appendsStayExactAndGetTheDefaultOfAnAddedColumn() {
        pipeline.lenient();
        allowRestarts(1);
        SourceTable visits = table("shop.visits", SourceTable.columns().build());
        visits.grow();
        start();
        checkpoint();
        visits.grow();
        awaitThat(() -> db.inDoubt().isEmpty() && db.unfinishedBranches() == 4);
        visits.addColumn("status", DataTypes.VARCHAR(12), "new");
        visits.put(Map.of("id", 1, "amount", 2));
        visits.grow();
        awaitRestartAfter(0);
        commitAll();

        assertEqualToSource(visits);
    }

    @Test
    void stagedAppendsNeedNoRestartForAnAddedColumn() {
        pipeline.sink.putAll(
                Map.of("sink.commit-protocol", "staged", "sink.table-organization", "column"));
        SourceTable visits = table("shop.visits", SourceTable.columns().build());
        visits.grow();
        visits.addColumn("status", DataTypes.VARCHAR(12), "new");
        visits.grow();
        start();
        prepareBranches();
        assertThat(db.query("SELECT STATUS FROM SHOP.VISITS")).isEmpty();

        commitAll();
        assertEqualToSource(visits);
    }

    @Test
    void aColumnOrganizedTableKeepsItsColumnUnderLenient() {
        pipeline.sink.putAll(
                Map.of("sink.commit-protocol", "staged", "sink.table-organization", "column"));
        SourceTable orders = table("shop.orders", SourceTable.keyed());
        orders.put(Map.of("id", 1, "amount", 5, "note", "kept"));
        orders.dropColumn("note");
        orders.put(Map.of("id", 2, "amount", 6));
        assertThat(runToFailure()).contains("organized by column", "lenient");

        pipeline.lenient();
        run();
        assertThat(db.query("SELECT NOTE FROM SHOP.ORDERS ORDER BY ID"))
                .containsExactly(List.of("kept"), Arrays.asList((Object) null));
    }

    @Test
    void aDropStopsTheJobWhileAppendsWaitForTheirCheckpoint() {
        SourceTable visits = table("shop.visits", SourceTable.columns().build());
        visits.grow();
        visits.dropColumn("note");

        assertThat(runToFailure()).contains("sink.schema-change.early-commit");
        assertThat(columnsOf("SHOP.VISITS")).contains("NOTE");
        assertThat(db.query("SELECT * FROM SHOP.VISITS")).isEmpty();
    }

    @Test
    void appendsCommittedForADropAreNotRepeatedByItsReplay() {
        allowRestarts(1);
        pipeline.sink.put("sink.schema-change.early-commit", "always");
        SourceTable visits = table("shop.visits", SourceTable.columns().build());
        start();
        checkpoint();
        visits.grow();
        visits.dropColumn("note");
        visits.grow();
        crashTask();
        commitAll();

        assertEqualToSource(visits);
    }
}
