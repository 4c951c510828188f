// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.pipeline.SchemaChangeBehavior;
import org.apache.flink.cdc.common.types.DataTypes;
import org.apache.flink.configuration.CheckpointingOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each kind of schema change, under exactly-once at parallelism 4, with rows in flight and a crash.
 */
class SchemaChangeCrashITCase extends PipelineTestBase {

    enum Kind {
        CREATE_TABLE("CREATE TABLE \"SHOP\".\"LATE\"", table -> {}),
        ADD_COLUMN(
                "ADD COLUMN",
                table -> table.addColumn("status", DataTypes.VARCHAR(12).notNull(), "new")),
        ALTER_COLUMN_TYPE("SET DATA TYPE", table -> table.widenToBigint("amount")),
        RENAME_COLUMN("RENAME COLUMN", table -> table.renameColumn("note", "remark")),
        DROP_COLUMN("DROP COLUMN", table -> table.dropColumn("amount")),
        TRUNCATE_TABLE("TRUNCATE", SourceTable::truncate),
        DROP_TABLE("DROP TABLE", SourceTable::drop);

        final String sql;
        final Consumer<SourceTable> change;

        Kind(String sql, Consumer<SourceTable> change) {
            this.sql = sql;
            this.change = change;
        }
    }

    enum Crash {
        JUST_BEFORE_THE_DDL,
        JUST_AFTER_THE_DDL,
        TASK_FAILS_LATER,
        JOB_IS_LOST_LATER_AND_RESCALED
    }

    static Stream<Arguments> kindsAndCrashes() {
        List<Arguments> cases = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            for (Crash crash : Crash.values()) {
                cases.add(Arguments.of(kind, crash, "xa"));
                // Half of the cases keep the build short, and still have each kind and each crash.
                if ((kind.ordinal() + crash.ordinal()) % 2 == 0) {
                    cases.add(Arguments.of(kind, crash, "staged"));
                }
            }
        }
        return cases.stream();
    }

    @ParameterizedTest
    @MethodSource("kindsAndCrashes")
    void theTablesEndEqualToTheSource(Kind kind, Crash crash, String protocol) {
        pipeline.sink.put("sink.commit-protocol", protocol);
        // A fault in the JobManager also fails the task that waits for it.
        allowRestarts(2);
        pipeline.sink.put("sink.max-retries", "0");
        SourceTable orders = table("shop.orders", SourceTable.keyed());
        List<SourceTable> tables =
                new ArrayList<>(List.of(orders, table("shop.bystander", SourceTable.keyed())));
        start();
        String checkpoint = checkpointWithGatedRows(tables);
        putRowsInFlight(tables);

        // A crash, not a lost connection: the sink would simply try that again.
        Runnable die =
                () -> {
                    throw new IllegalStateException("The test crashed the DDL.");
                };
        Fault fault =
                switch (crash) {
                    case JUST_BEFORE_THE_DDL ->
                            db.faults().before(Call.DDL).matching(kind.sql).run(die);
                    case JUST_AFTER_THE_DDL ->
                            db.faults().after(Call.COMMIT).matching(kind.sql).run(die);
                    default -> db.faults().after(Call.DDL).matching(kind.sql).run(() -> {});
                };
        kind.change.accept(orders);
        if (kind == Kind.CREATE_TABLE) {
            tables.add(table("shop.late", SourceTable.keyed()));
        } else if (kind == Kind.DROP_TABLE) {
            tables.remove(orders);
        }
        tables.forEach(SourceTable::churn);
        awaitThat(() -> fault.fired() == 1);
        switch (crash) {
            case TASK_FAILS_LATER -> crashTask();
            case JOB_IS_LOST_LATER_AND_RESCALED -> {
                pipeline.parallelism = 3;
                awaitRead();
                resubmitFrom(checkpoint);
            }
            default -> awaitRestartAfter(0);
        }
        tables.forEach(SourceTable::grow);
        commitAll();

        tables.forEach(this::assertEqualToSource);
        if (kind == Kind.DROP_TABLE) {
            assertThat(columnsOf("SHOP.ORDERS")).isEmpty();
        }
        if (kind == Kind.DROP_COLUMN || kind == Kind.ALTER_COLUMN_TYPE) {
            assertThat(statementsWith("ADMIN_CMD")).isPositive();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReplayOverSeveralChangesRepeatsNone(boolean jobIsLost) {
        allowRestarts(1);
        SourceTable orders = table("shop.orders", SourceTable.keyed());
        start();
        String checkpoint = checkpointWithGatedRows(List.of(orders));
        for (Runnable change :
                List.<Runnable>of(
                        orders::truncate,
                        () -> orders.dropColumn("note"),
                        () -> orders.addColumn("note", DataTypes.VARCHAR(12), null),
                        () -> orders.renameColumn("amount", "total"),
                        () -> orders.renameColumn("total", "price"))) {
            change.run();
            orders.churn();
            orders.grow();
        }
        awaitRead();
        if (jobIsLost) {
            resubmitFrom(checkpoint);
        } else {
            crashTask();
        }
        commitAll();
        assertEqualToSource(orders);

        orders.truncate();
        orders.grow();
        commitAll();
        assertEqualToSource(orders);
    }

    /** Flink CDC's coordinator takes both changes for new, and then has the column twice. */
    @ParameterizedTest
    @EnumSource(names = {"EVOLVE", "LENIENT"})
    void aColumnThatIsAddedAndRenamedSurvivesAReplay(SchemaChangeBehavior behavior) {
        allowRestarts(1);
        pipeline.behavior = behavior;
        SourceTable orders = table("shop.orders", SourceTable.keyed());
        start();
        checkpoint();
        orders.addColumn("draft", DataTypes.VARCHAR(12), null);
        orders.put(Map.of("id", 1, "amount", 1, "draft", "a"));
        orders.renameColumn("draft", "state");
        orders.put(Map.of("id", 2, "amount", 2, "state", "b"));
        crashTask();
        orders.put(Map.of("id", 3, "amount", 3, "state", "c"));
        commitAll();

        String value =
                behavior == SchemaChangeBehavior.LENIENT ? "COALESCE(STATE, DRAFT)" : "STATE";
        assertThat(db.query("SELECT " + value + " FROM SHOP.ORDERS ORDER BY ID"))
                .containsExactly(List.of("a"), List.of("b"), List.of("c"));
    }

    @Test
    void randomChangesAndCrashesBetweenFrequentCheckpointsEndEqualToTheSource() {
        Random random = new Random(Long.getLong("test.seed", 1));
        allowRestarts(100);
        flink.set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofMillis(150));
        List<SourceTable> tables =
                List.of(table("shop.a", SourceTable.keyed()), table("shop.b", SourceTable.keyed()));
        start();
        awaitThat(() -> !columnsOf("SHOP.B").isEmpty());
        checkpoint();
        for (int step = 0; step < 12; step++) {
            SourceTable table = tables.get(random.nextInt(2));
            List<String> columns = table.columnNames();
            String last = columns.get(columns.size() - 1);
            switch (columns.size() < 3 ? 0 : random.nextInt(4)) {
                case 0 -> table.addColumn("c" + step, DataTypes.VARCHAR(12), null);
                case 1 -> table.renameColumn(last, "c" + step);
                case 2 -> table.dropColumn(last);
                default -> table.truncate();
            }
            tables.forEach(SourceTable::churn);
            table.grow();
            if (random.nextInt(4) == 0) {
                crashTask();
            }
        }
        commitAll();

        tables.forEach(this::assertEqualToSource);
    }

    @Test
    void aRenamedKeyColumnStaysTheKey() {
        allowRestarts(1);
        SourceTable orders = table("shop.orders", SourceTable.keyed());
        start();
        checkpointWithGatedRows(List.of(orders));
        orders.churn();
        orders.renameColumn("id", "order_id");
        orders.churn();
        crashTask();
        commitAll();

        assertEqualToSource(orders);
    }

    @Test
    void aReorgThatACrashPreventedIsRunWithoutFurtherRows() {
        allowRestarts(1);
        SourceTable orders = table("shop.orders", SourceTable.keyed());
        orders.churn();
        start();
        checkpoint();
        Fault crash =
                db.faults()
                        .before(Call.REORG)
                        .run(
                                () -> {
                                    throw new IllegalStateException("The test crashed the REORG.");
                                });
        Fault reorganized = db.faults().after(Call.REORG).run(() -> {});
        orders.dropColumn("note");
        awaitRestartAfter(0);
        commitAll();

        assertThat(List.of(crash.fired(), reorganized.fired())).containsOnly(1);
        db.execute("UPDATE SHOP.ORDERS SET AMOUNT = AMOUNT");
        assertEqualToSource(orders);
    }

    @Test
    void aCrashBetweenTheWritersEarlyCommitsLosesNothing() {
        allowRestarts(1);
        pipeline.sink.put("sink.buffer-flush.max-rows", "0");
        pipeline.sink.put("sink.buffer-flush.interval", "0");
        SourceTable orders = table("shop.orders", SourceTable.keyed());
        start();
        checkpoint();
        String arrivals = "SELECT WRITER FROM DB2INST1.FLINK_DB2_SCHEMA_CHANGES WHERE WRITER >= 0";
        Fault crash =
                db.faults()
                        .before(Call.WRITE)
                        .matching("MERGE")
                        .run(
                                () -> {
                                    awaitThat(
                                            () ->
                                                    !columnsOf("DB2INST1.FLINK_DB2_SCHEMA_CHANGES")
                                                                    .isEmpty()
                                                            && db.query(arrivals).size() == 3);
                                    throw new IllegalStateException(
                                            "The test crashed the last writer.");
                                });
        orders.grow();
        orders.truncate();
        orders.churn();
        awaitRestartAfter(0);
        orders.grow();
        commitAll();

        assertEqualToSource(orders);
        assertThat(crash.fired()).isOne();
    }

    @Test
    void aCheckpointWithOutdatedColumnsIsRefused() {
        SourceTable orders = table("shop.orders", SourceTable.keyed());
        orders.churn();
        start();
        checkpoint();
        CompletableFuture<CompletableFuture<String>> duringTheDdl = new CompletableFuture<>();
        db.faults()
                .before(Call.DDL)
                .matching("RENAME COLUMN")
                .run(
                        () -> {
                            duringTheDdl.complete(triggerCheckpoint());
                            // The idle source subtasks answer only after the coordinators have.
                            awaitThat(() -> acknowledgedSubtasks() >= 3);
                        });
        orders.renameColumn("note", "remark");
        resubmitFrom(duringTheDdl.join().join());
        orders.churn();

        assertThat(awaitFailure())
                .contains("was taken while shop.orders changed", "another checkpoint");
        assertThat(columnsOf("SHOP.ORDERS")).containsExactly("ID", "AMOUNT", "REMARK");
    }

    @Test
    void aRestartFromNoCheckpointAfterADropIsRefused() {
        allowRestarts(1);
        SourceTable orders = table("shop.orders", SourceTable.keyed());
        orders.churn();
        orders.dropColumn("note");
        start();
        awaitRead();
        binlog.crashReader();

        assertThat(awaitFailure()).contains("before its first checkpoint", "ORDERS");
    }

    private String checkpointWithGatedRows(List<SourceTable> tables) {
        tables.forEach(SourceTable::churn);
        prepareBranches();
        tables.forEach(SourceTable::churn);
        return checkpoint();
    }

    /** Leaves rows in prepared branches, in open ones, in the gates and in the buffers. */
    private void putRowsInFlight(List<SourceTable> tables) {
        tables.forEach(SourceTable::churn);
        tables.forEach(SourceTable::grow);
        prepareBranches();
        boolean staged = "staged".equals(pipeline.sink.get("sink.commit-protocol"));
        List<?> waiting =
                staged ? db.query("SELECT 1 FROM \"FLINK_DB2_STAGED_cdc\"") : db.inDoubt();
        assertThat(waiting).hasSizeGreaterThanOrEqualTo(4);
        tables.forEach(SourceTable::churn);
        tables.forEach(SourceTable::grow);
        awaitRead();
    }
}
