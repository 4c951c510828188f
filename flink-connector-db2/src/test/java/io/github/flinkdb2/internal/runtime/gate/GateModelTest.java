// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.gate;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.internal.model.ModelTable;
import io.github.flinkdb2.internal.model.Placement.Order;
import io.github.flinkdb2.internal.model.Placement.Scope;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.TestRows;
import io.github.flinkdb2.internal.model.WriterMessage;
import io.github.flinkdb2.internal.model.WriterSignal;
import io.github.flinkdb2.internal.model.WriterStart;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs a gate through random checkpoints and restarts, in front of a model of its writer. */
class GateModelTest {
    private static final int SEEDS = 100;
    private static final int CHANGES = 300;

    @TempDir private static Path directory;

    @ParameterizedTest
    @CsvSource({"KEY, FOLDED", "KEY, PER_KEY", "TABLE, FOLDED", "TABLE, STRICT", "JOB, STRICT"})
    void noRowMeetsALockAndEveryChangeTakesEffectOnceAndInOrder(Scope scope, Order order)
            throws IOException {
        for (int seed = 0; seed < SEEDS; seed++) {
            Job job = new Job(TestRows.shape("T", scope, order), seed);
            job.run();

            String run = "seed " + seed;
            assertThat(job.mostHeld).as(run).isPositive();
            assertThat(job.writer.blocked).as(run).isEmpty();
            assertThat(tableOf(job.writer.committed)).as(run).isEqualTo(tableOf(job.input));

            Map<Object, List<Integer>> written = positionsByLock(job.writer.committed, scope);
            assertThat(written.values())
                    .as(run)
                    .allSatisfy(each -> assertThat(each).isSorted().doesNotHaveDuplicates());
            if (order != Order.FOLDED) {
                assertThat(written).as(run).isEqualTo(positionsByLock(job.input, scope));
            }
        }
    }

    private static Map<Object, List<Object>> tableOf(List<RoutedRow> rows) {
        ModelTable table = new ModelTable();
        rows.forEach(row -> table.apply(row.op(), row.values()));
        return table.rows();
    }

    /** The origin of a row is its position in the input. */
    private static Map<Object, List<Integer>> positionsByLock(List<RoutedRow> rows, Scope scope) {
        return rows.stream()
                .collect(
                        Collectors.groupingBy(
                                row -> lockOf(row, scope),
                                Collectors.mapping(
                                        row -> Integer.valueOf(row.origin()),
                                        Collectors.toList())));
    }

    private static Object lockOf(RoutedRow row, Scope scope) {
        return scope == Scope.KEY ? row.values()[0] : "every row";
    }

    private record Checkpoint(long id, int position, byte[] spilled, byte[] state) {}

    /** Plays Flink's part: it feeds the gate, takes checkpoints and restarts from them. */
    private static final class Job {
        final List<RoutedRow> input = new ArrayList<>();
        final ModelWriter writer;
        int mostHeld;

        private final GateStateSerializer serializer = new GateStateSerializer();
        private final RowShape shape;
        private final Random random;
        private final List<Checkpoint> pending = new ArrayList<>();
        private final long maxBytes;
        private LiveShapes shapes;
        private Gate gate;
        private long lastId;
        private int position;

        Job(RowShape shape, int seed) {
            this.shape = shape;
            this.random = new Random(seed);
            this.writer = new ModelWriter(shape.placement().scope());
            for (int i = 0; i < CHANGES; i++) {
                input.add(TestRows.row(shape, TestRows.randomChange(random), String.valueOf(i)));
            }
            // Every other run spills, after a few rows.
            maxBytes = seed % 2 == 0 ? Long.MAX_VALUE : 100L * (seed % 10);
            newGate();
            gate.start(WriterSignal.NO_CHECKPOINT);
            shapes.announce(shape, 0);
        }

        private void newGate() {
            shapes = new LiveShapes(writer::accept, source -> {});
            gate = new Gate(true, true, maxBytes, directory, shapes, writer::accept);
        }

        void run() throws IOException {
            while (position < input.size()) {
                step();
                List<RoutedRow> held = gate.snapshot(true).rows;
                assertThat(gate.heldRows()).isEqualTo(held.size() + gate.spilled().count());
                assertThat(gate.heldBytes())
                        .isEqualTo(held.stream().mapToLong(RoutedRow::heapBytes).sum());
                assertThat(gate.heldBytes()).isLessThanOrEqualTo(maxBytes);
                mostHeld = Math.max(mostHeld, gate.heldRows());
            }
            // The first checkpoint frees the held rows, and the second commits them.
            for (int i = 0; i < 2; i++) {
                barrier();
                gate.completed(lastId);
                assertThat(gate.heldRows()).isZero();
            }
        }

        private void step() throws IOException {
            int dice = random.nextInt(100);
            if (dice < 80) {
                gate.offer(input.get(position++));
                gate.spillIfFull();
            } else if (dice < 92) {
                barrier();
            } else if (dice < 99 && !pending.isEmpty()) {
                // The checkpoints that this one passes over are savepoints, or have failed.
                Checkpoint completed = pending.get(random.nextInt(pending.size()));
                pending.removeIf(checkpoint -> checkpoint.id <= completed.id);
                if (dice < 97) {
                    gate.completed(completed.id);
                } else {
                    restartFrom(completed);
                }
            } else if (dice == 99) {
                gate.unlock(new WriterSignal(WriterSignal.Kind.UNLOCK, 0));
                // A restart from before this early commit would write rows twice.
                pending.clear();
            }
        }

        private void barrier() throws IOException {
            gate.barrier(++lastId);
            ByteArrayOutputStream spilled = new ByteArrayOutputStream();
            gate.spilled().copyTo(spilled);
            pending.add(
                    new Checkpoint(
                            lastId,
                            position,
                            spilled.toByteArray(),
                            serializer.serialize(gate.snapshot(true))));
        }

        private void restartFrom(Checkpoint checkpoint) throws IOException {
            pending.clear();
            position = checkpoint.position;
            gate.close();
            newGate();
            SpilledRows.read(
                    new ByteArrayInputStream(checkpoint.spilled),
                    chunk -> gate.restore(chunk, row -> true));
            gate.restore(
                    serializer.deserialize(serializer.getVersion(), checkpoint.state), row -> true);
            gate.start(checkpoint.id);
            shapes.announce(shape, 0);
        }
    }

    /** Keeps transactions as a writer does, and notes each row that would wait for a lock. */
    private static final class ModelWriter {
        final List<RoutedRow> committed = new ArrayList<>();
        final List<String> blocked = new ArrayList<>();

        private final Scope scope;
        private final NavigableMap<Long, List<RoutedRow>> prepared = new TreeMap<>();
        private final List<RoutedRow> open = new ArrayList<>();

        ModelWriter(Scope scope) {
            this.scope = scope;
        }

        void accept(WriterMessage message) {
            if (message instanceof RoutedRow row) {
                write(row);
            } else if (message instanceof WriterStart start) {
                commitUpTo(start.restoredCheckpoint());
                prepared.clear();
                open.clear();
            } else if (message instanceof WriterSignal signal) {
                switch (signal.kind()) {
                    case BARRIER -> prepare(signal.checkpoint());
                    case COMPLETED -> commitUpTo(signal.checkpoint());
                    case UNLOCK, LAST_UNLOCK -> {
                        prepare(Long.MAX_VALUE);
                        commitUpTo(Long.MAX_VALUE);
                    }
                }
            }
        }

        private void write(RoutedRow row) {
            if (prepared.values().stream()
                    .flatMap(List::stream)
                    .anyMatch(earlier -> lockOf(earlier, scope).equals(lockOf(row, scope)))) {
                blocked.add(TestRows.text(row));
            }
            open.add(row);
        }

        private void prepare(long checkpoint) {
            prepared.put(checkpoint, List.copyOf(open));
            open.clear();
        }

        private void commitUpTo(long checkpoint) {
            Map<Long, List<RoutedRow>> due = prepared.headMap(checkpoint, true);
            due.values().forEach(committed::addAll);
            due.clear();
        }
    }
}
