// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.exactlyonce;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.internal.commit.xa.BranchId;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A DELETE need not wait for an uncommitted insert of its key: with DB2_SKIPINSERTED it finds
 * nothing. So no writer may rely on locks to stay behind a commit.
 */
class SlowCommitITCase extends ExactlyOnceTestBase {
    private static final TableSchema ITEMS =
            TableSchema.builder(TableId.of("app", "items"))
                    .column("id", ColumnType.INTEGER)
                    .primaryKey("id")
                    .build();

    private void sendForTwentyKeys(RowKind kind) {
        IntStream.range(0, 20)
                .forEach(id -> job.send(workload.model.apply(Change.of(ITEMS, kind, id))));
    }

    private final List<Boolean> deletesThatOvertook = new CopyOnWriteArrayList<>();

    private Fault slowDownTheNextCommit() {
        BranchId inserts = inDoubt().iterator().next();
        db.embedded()
                .faults()
                .before(Call.WRITE)
                .matching("DELETE FROM \"APP\"")
                .times(100)
                .run(() -> deletesThatOvertook.add(inDoubt().contains(inserts)));
        return db.embedded()
                .faults()
                .before(Call.COMMIT)
                .matching("MERGE")
                .delay(Duration.ofSeconds(1));
    }

    @Test
    void aDeleteStaysBehindTheCommitOfAnUnchainedCommitter() {
        job.flink(PipelineOptions.OPERATOR_CHAINING, false).manualCheckpoints().start();
        sendForTwentyKeys(RowKind.INSERT);
        job.holdCheckpoints().startCheckpoint();
        job.awaitThat(() -> db.inDoubt().size() == 1);
        sendForTwentyKeys(RowKind.DELETE);
        job.awaitThat(() -> job.metric("gatedRows") == 20);
        Fault slowCommit = slowDownTheNextCommit();

        job.releaseCheckpoints().finish();

        assertThat(slowCommit.fired()).isOne();
        check();
        assertThat(deletesThatOvertook).containsOnly(false);
    }

    @ParameterizedTest
    @EnumSource(names = {"AT_LEAST_ONCE", "XA"})
    void aDeleteStaysBehindTheRestoredCommitOfAnotherSubtask(Delivery restoredAs) {
        sendForTwentyKeys(RowKind.INSERT);
        String savepoint = job.manualCheckpoints().start().awaitRead().savepoint();
        job.cancel();
        sendForTwentyKeys(RowKind.DELETE);
        Fault slowCommit = slowDownTheNextCommit();

        job.delivery(restoredAs).parallelism(3).restore(savepoint).finish();

        assertThat(slowCommit.fired()).isOne();
        check();
        assertThat(deletesThatOvertook).containsOnly(false);
    }
}
