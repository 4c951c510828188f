// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.gate;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.internal.model.Placement.Order;
import io.github.flinkdb2.internal.model.Placement.Scope;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.ShapeAnnouncement;
import io.github.flinkdb2.internal.model.ShapeRetirement;
import io.github.flinkdb2.internal.model.TestRows;
import io.github.flinkdb2.internal.model.WriterFence;
import io.github.flinkdb2.internal.model.WriterMessage;
import io.github.flinkdb2.internal.model.WriterSignal;
import io.github.flinkdb2.internal.model.WriterStart;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GateTest {
    private static final RowShape KEYED = TestRows.shape("KEYED", Scope.KEY, Order.PER_KEY);

    private final List<WriterMessage> sent = new ArrayList<>();
    private final List<String> idleSources = new ArrayList<>();
    private long maxBytes = Long.MAX_VALUE;
    private LiveShapes shapes;
    private Gate gate;

    @TempDir private Path directory;

    @BeforeEach
    void startGate() {
        gate = started(true);
    }

    @Test
    void passesEveryChangeOfAKeyWithinOneTransaction() {
        offer("UPSERT 1 a b", "DELETE 1 - -", "UPSERT 1 c d");
        assertThat(received()).containsExactly("UPSERT 1 a b", "DELETE 1 - -", "UPSERT 1 c d");
    }

    @Test
    void holdsOnlyTheKeysOfThePreparedTransactionUntilItsCheckpointCompletes() {
        offer("UPSERT 1 a b");
        gate.barrier(1);
        offer("UPSERT 1 c d", "UPSERT 2 e f", "DELETE 1 - -");
        assertThat(received()).containsExactly("UPSERT 1 a b", "BARRIER 1", "UPSERT 2 e f");

        gate.completed(1);
        offer("UPSERT 1 g h");
        assertThat(received())
                .containsExactly("COMPLETED 1", "UPSERT 1 c d", "DELETE 1 - -", "UPSERT 1 g h");
    }

    @Test
    void aFenceWaitsForTheRowsThatWereHeldBeforeItAndForNoOthers() {
        prepare(1, "UPSERT 1 a b");
        prepare(2, "UPSERT 2 a b");
        gate.offer(new WriterFence(UUID.randomUUID(), 0));
        assertThat(received()).containsExactly("FENCE");

        offer("UPSERT 1 c d");
        gate.offer(new WriterFence(UUID.randomUUID(), 0));
        offer("UPSERT 2 c d");
        assertThat(received()).isEmpty();

        gate.completed(1);
        assertThat(received()).containsExactly("COMPLETED 1", "UPSERT 1 c d", "FENCE");
    }

    @Test
    void barriersOvertakeHeldRowsAfterASavepointOrAFailedCheckpoint() {
        prepare(1, "UPSERT 1 a b");
        offer("UPSERT 1 c d");
        gate.barrier(2);
        gate.barrier(3);
        assertThat(received()).containsExactly("BARRIER 2", "BARRIER 3");

        gate.completed(3);
        assertThat(received()).containsExactly("COMPLETED 3", "UPSERT 1 c d");
    }

    @Test
    void aCompletedCheckpointDoesNotFreeTheKeysOfALaterOne() {
        prepare(1, "UPSERT 1 a b");
        prepare(2, "UPSERT 2 a b");
        offer("UPSERT 2 c d", "UPSERT 1 c d");

        gate.completed(1);
        assertThat(received()).containsExactly("COMPLETED 1", "UPSERT 1 c d");
        gate.completed(2);
        assertThat(received()).containsExactly("COMPLETED 2", "UPSERT 2 c d");
    }

    @Test
    void aReleasedRowLocksItsKeyInTheNextTransaction() {
        prepare(1, "UPSERT 1 a b");
        offer("UPSERT 1 c d");
        gate.completed(1);
        gate.barrier(2);
        offer("UPSERT 1 e f");
        assertThat(received()).containsExactly("COMPLETED 1", "UPSERT 1 c d", "BARRIER 2");
    }

    @ParameterizedTest
    @CsvSource({"NONE, 0", "KEY, 1", "TABLE, 2", "JOB, 3"})
    void theScopeDecidesWhetherTheSameKeyTheSameTableOrEveryTableWaits(Scope scope, int held) {
        RowShape first = TestRows.shape("FIRST", scope, Order.STRICT);
        RowShape second = TestRows.shape("SECOND", scope, Order.STRICT);
        shapes.announce(first, 0);
        shapes.announce(second, 0);
        gate.offer(TestRows.row(first, "INSERT 1 a b"));
        gate.barrier(1);

        gate.offer(TestRows.row(first, "INSERT 1 a b"));
        gate.offer(TestRows.row(first, "INSERT 2 a b"));
        gate.offer(TestRows.row(second, "INSERT 1 a b"));
        assertThat(gate.heldRows()).isEqualTo(held);
    }

    @Test
    void holdsNothingWhereTheWriterPreparesNoTransactions() {
        gate = started(false);
        prepare(1, "UPSERT 1 a b");
        offer("UPSERT 1 c d");
        assertThat(received()).containsExactly("UPSERT 1 c d");
        assertThat(gate.snapshot(false).attempt).isNull();
    }

    @Test
    void unlockCommitsThePreparedTransactionsAndThenTheHeldRows() {
        prepare(1, "UPSERT 1 a b");
        offer("UPSERT 1 c d");
        gate.unlock(new WriterSignal(WriterSignal.Kind.UNLOCK, 0));
        assertThat(received()).containsExactly("UNLOCK 0", "UPSERT 1 c d", "UNLOCK 0");

        gate.barrier(2);
        offer("UPSERT 1 e f");
        assertThat(received()).containsExactly("BARRIER 2", "UPSERT 1 e f");
    }

    @Test
    void unlockIsSentOnceWhenNothingIsHeld() {
        prepare(1, "UPSERT 1 a b");
        gate.unlock(new WriterSignal(WriterSignal.Kind.UNLOCK, 0));
        offer("UPSERT 1 c d");
        assertThat(received()).containsExactly("UNLOCK 0", "UPSERT 1 c d");
    }

    @Test
    void announcesAShapeOnceAndAgainAfterAnUnlock() {
        shapes.announce(KEYED, 0);
        gate.unlock(new WriterSignal(WriterSignal.Kind.UNLOCK, 0));
        shapes.announce(KEYED, 0);
        shapes.announce(KEYED, 1);
        assertThat(received()).containsExactly("UNLOCK 0", "SHAPE S.KEYED");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void restoredRowsOfItsOwnKeysFollowTheStartAndTheirShape(boolean guarding) {
        prepare(1, "UPSERT 1 a b", "UPSERT 2 a b");
        offer("UPSERT 1 c d", "UPSERT 2 c d", "DELETE 2 - -");

        Gate restored = newGate(guarding);
        restored.restore(gate.snapshot(true), row -> row.values()[0].equals(2));
        restored.start(7);
        assertThat(received())
                .containsExactly(
                        "START 7", "SHAPE S.KEYED", "UPSERT 2 c d", "DELETE 2 - -", "RETIRED");
    }

    @Test
    void aShapeGoesWhenNoRouterAndNoHeldRowUsesIt() {
        shapes.announce(KEYED, 1);
        gate.retire(new ShapeRetirement(KEYED.id(), 0, 0));
        prepare(1, "UPSERT 1 a b");
        offer("UPSERT 1 c d");
        gate.retire(new ShapeRetirement(KEYED.id(), 1, 0));
        assertThat(received()).isEmpty();

        gate.completed(1);

        assertThat(received()).containsExactly("COMPLETED 1", "UPSERT 1 c d", "RETIRED");
        assertThat(shapes.byId()).isEmpty();
        assertThat(idleSources).containsExactly(KEYED.source());
    }

    @Test
    void otherKeysOvertakeSpilledRowsButAFenceDoesNot() {
        maxBytes = 0;
        gate = started(true);
        prepare(1, "UPSERT 1 a b");
        offer("UPSERT 1 c d");
        gate.spillIfFull();
        gate.offer(new WriterFence(UUID.randomUUID(), 0));
        offer("UPSERT 2 c d", "DELETE 1 - -");
        assertThat(received()).containsExactly("UPSERT 2 c d");

        gate.completed(1);

        assertThat(received())
                .containsExactly("COMPLETED 1", "UPSERT 1 c d", "DELETE 1 - -", "FENCE");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void theStartNamesTheAttemptsOfAllRestoredGatesButNotTheirShapes() {
        prepare(1, "UPSERT 1 a b");
        offer("UPSERT 1 c d");
        GateState first = gate.snapshot(true);
        GateState second = started(true).snapshot(true);
        GateState atLeastOnce = started(false).snapshot(false);

        Gate restored = newGate(true);
        List.of(first, second, atLeastOnce).forEach(state -> restored.restore(state, row -> false));
        restored.start(7);

        WriterStart start = (WriterStart) sent.get(0);
        assertThat(start.restoredAttempts())
                .containsExactlyInAnyOrder(first.attempt, second.attempt);
        assertThat(start.attempt())
                .isEqualTo(restored.snapshot(true).attempt)
                .isNotIn(first.attempt, second.attempt);
        assertThat(received()).containsExactly("START 7");
    }

    @Test
    void reportsTheRowsAndBytesThatItHolds() {
        prepare(1, "UPSERT 1 a b", "UPSERT 2 a b");
        offer("UPSERT 1 c d", "UPSERT 2 c d", "UPSERT 3 c d");
        assertThat(gate.heldRows()).isEqualTo(2);
        assertThat(gate.heldBytes()).isEqualTo(480);

        gate.completed(1);
        assertThat(gate.heldRows()).isZero();
        assertThat(gate.heldBytes()).isZero();
    }

    private Gate newGate(boolean guarding) {
        shapes = new LiveShapes(sent::add, idleSources::add);
        return new Gate(guarding, true, maxBytes, directory, shapes, sent::add);
    }

    private Gate started(boolean guarding) {
        Gate started = newGate(guarding);
        started.start(WriterSignal.NO_CHECKPOINT);
        shapes.announce(KEYED, 0);
        sent.clear();
        return started;
    }

    private void offer(String... rows) {
        Arrays.stream(rows).forEach(row -> gate.offer(TestRows.row(KEYED, row)));
    }

    private void prepare(long checkpoint, String... rows) {
        offer(rows);
        gate.barrier(checkpoint);
        sent.clear();
    }

    /** What the writer has received since the last call. */
    private List<String> received() {
        List<String> texts = sent.stream().map(GateTest::text).toList();
        sent.clear();
        return texts;
    }

    private static String text(WriterMessage message) {
        if (message instanceof WriterSignal signal) {
            return signal.kind() + " " + signal.checkpoint();
        } else if (message instanceof WriterFence) {
            return "FENCE";
        } else if (message instanceof ShapeRetirement) {
            return "RETIRED";
        } else if (message instanceof WriterStart start) {
            return "START " + start.restoredCheckpoint();
        } else if (message instanceof ShapeAnnouncement announcement) {
            return "SHAPE " + announcement.shape().targetName();
        }
        return TestRows.text((RoutedRow) message);
    }
}
