// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.gate;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.internal.model.Placement;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.ShapeRetirement;
import io.github.flinkdb2.internal.model.TableReload;
import io.github.flinkdb2.internal.model.WriterFence;
import io.github.flinkdb2.internal.model.WriterMessage;
import io.github.flinkdb2.internal.model.WriterSignal;
import io.github.flinkdb2.internal.model.WriterStart;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Holds back changes to rows that a prepared XA transaction has locked. Those locks last until a
 * checkpoint completes, which after a savepoint or a failed checkpoint takes another barrier. A
 * writer that waited for such a lock would block that barrier. So the rows wait here instead, where
 * barriers overtake them.
 */
final class Gate implements AutoCloseable {
    private final boolean guarding;
    private final long maxBytes;
    private final Path spillDirectory;
    private final LiveShapes shapes;
    private final Consumer<WriterMessage> writer;
    private final UUID attempt = UUID.randomUUID();
    private final Set<UUID> restoredAttempts = new HashSet<>();
    private final HeldRows held;

    /** Each waiting fence, with the hashes of the rows that were held when it came. */
    private final Map<WriterFence, Set<Long>> fences = new LinkedHashMap<>();

    /** The rows here are older than those that are held in memory. */
    private volatile SpilledRows spilled;

    private LockedKeys locked = new LockedKeys();

    /** Without {@code guarding}, the gate holds nothing back, but still sends its restored rows. */
    Gate(
            boolean guarding,
            boolean deduplicates,
            long maxBytes,
            Path spillDirectory,
            LiveShapes shapes,
            Consumer<WriterMessage> writer) {
        this.guarding = guarding;
        this.held = new HeldRows(deduplicates);
        this.maxBytes = maxBytes;
        this.spillDirectory = spillDirectory;
        this.shapes = shapes;
        this.writer = writer;
        this.spilled = new SpilledRows(spillDirectory);
    }

    /** The spilled rows of a checkpoint must be restored ahead of its other rows. */
    void restore(GateState state, Predicate<RoutedRow> isOwn) {
        if (state.attempt != null) {
            restoredAttempts.add(state.attempt);
        }
        for (RoutedRow row : state.rows) {
            if (isOwn.test(row)) {
                RowShape shape = requireNonNull(state.shapes.get(row.shapeId()));
                shapes.restore(shape);
                held.add(row, shape);
                spillIfFull();
            }
        }
    }

    /** The state without the rows of {@link #spilled}. */
    GateState snapshot(boolean exactlyOnce) {
        return new GateState(exactlyOnce ? attempt : null, shapes.byId(), held.all());
    }

    SpilledRows spilled() {
        return spilled;
    }

    /** Starts the writer and gives it the restored rows, ahead of any newer row. */
    void start(long restoredCheckpoint) {
        writer.accept(new WriterStart(attempt, restoredCheckpoint, restoredAttempts));
        List.copyOf(shapes.byId().values()).forEach(shapes::tellWriter);
        release();
    }

    void offer(RoutedRow row) {
        RowShape shape = guarding ? shapes.get(row.shapeId()) : null;
        if (shape == null || shape.placement().scope() == Placement.Scope.NONE) {
            writer.accept(row);
        } else if (held.holds(row.hash())
                || locked.isLockedByPrepared(row.hash())
                || spilled.mayHold(row.hash())) {
            held.add(row, shape);
        } else {
            pass(row);
        }
    }

    /** Offers a restored row whose shape no route subtask may have announced. */
    void offer(RoutedRow row, RowShape shape) {
        shapes.restore(shape);
        shapes.tellWriter(shapes.get(shape.id()));
        offer(row);
    }

    /** A fence must not overtake the rows that are held now. */
    void offer(WriterFence fence) {
        fences.put(fence, held.hashes());
        releaseFences();
    }

    void retire(ShapeRetirement retirement) {
        shapes.retire(retirement.shapeId(), retirement.router());
        if (isEmpty()) {
            shapes.dropRetired(List::of);
        }
    }

    void reload(TableReload reload) {
        shapes.forgetAnnouncements();
        writer.accept(reload);
    }

    void barrier(long checkpoint) {
        locked.prepare(checkpoint);
        writer.accept(new WriterSignal(WriterSignal.Kind.BARRIER, checkpoint));
    }

    /** Tells the writer that the checkpoint is complete, and sends the rows that waited for it. */
    void completed(long checkpoint) {
        locked.commitUpTo(checkpoint);
        writer.accept(new WriterSignal(WriterSignal.Kind.COMPLETED, checkpoint));
        release();
    }

    /** Makes the writer commit its XA transactions, and then write and commit the held rows. */
    void unlock(WriterSignal unlock) {
        drain(unlock);
        writer.accept(unlock);
        locked = new LockedKeys();
        shapes.forgetAnnouncements();
    }

    /** If rows are held, makes the writer commit its XA transactions and then write those rows. */
    void drain(WriterSignal unlock) {
        if (!isEmpty()) {
            writer.accept(unlock);
            locked = new LockedKeys();
            release();
        }
    }

    boolean isFull() {
        return held.bytes() > maxBytes;
    }

    boolean isEmpty() {
        return held.count() == 0 && spilled.isEmpty();
    }

    void spillIfFull() {
        if (isFull()) {
            spill();
        }
    }

    private void spill() {
        spilled.add(held.take(hash -> true), shapes.byId());
    }

    private void release() {
        if (spilled.isEmpty()) {
            held.take(hash -> !locked.isLockedByPrepared(hash)).forEach(this::pass);
        } else {
            offerAllAgain();
        }
        releaseFences();
        if (spilled.isEmpty()) {
            shapes.dropRetired(held::all);
        }
    }

    private void offerAllAgain() {
        spill();
        try (SpilledRows all = spilled) {
            spilled = new SpilledRows(spillDirectory);
            all.forEach(
                    row -> {
                        offer(row);
                        spillIfFull();
                    });
        }
        // Any of the rows that still wait may have come ahead of a fence.
        fences.replaceAll((fence, ahead) -> held.hashes());
    }

    private void releaseFences() {
        if (!spilled.isEmpty()) {
            return;
        }
        for (WriterFence fence : List.copyOf(fences.keySet())) {
            Set<Long> ahead = requireNonNull(fences.get(fence));
            ahead.removeIf(hash -> !held.holds(hash));
            if (ahead.isEmpty()) {
                fences.remove(fence);
                writer.accept(fence);
            }
        }
    }

    private void pass(RoutedRow row) {
        if (guarding) {
            locked.lock(row.hash());
        }
        writer.accept(row);
    }

    /** The rows in memory and on disk. */
    int heldRows() {
        return (int) Math.min(Integer.MAX_VALUE, held.count() + spilled.count());
    }

    long heldBytes() {
        return held.bytes();
    }

    @Override
    public void close() {
        spilled.close();
    }
}
