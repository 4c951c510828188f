// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.gate;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.internal.model.HalfCopy;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowKeys;
import io.github.flinkdb2.internal.model.RowShape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * A gate's copies of the first halves of updates. A checkpoint stores them, and they matter only if
 * it is restored with another number of route subtasks: then the gate pairs them, by their key.
 */
final class HalfCopies {
    /** The copies for each checkpoint whose barrier has yet to pass. */
    private final NavigableMap<Long, Stored> coming = new TreeMap<>();

    private final Map<Long, List<Restored>> restoredByHash = new LinkedHashMap<>();

    void add(HalfCopy copy, RowShape shape) {
        coming.computeIfAbsent(copy.checkpoint, id -> new Stored(copy.routers))
                .add(copy.row, shape);
    }

    List<Stored> snapshot(long checkpoint) {
        List<Stored> all =
                new ArrayList<>(coming.subMap(checkpoint, true, checkpoint, true).values());
        coming.headMap(checkpoint, true).clear();
        if (!restoredByHash.isEmpty()) {
            Stored ownerless = new Stored(Stored.NO_ROUTERS);
            restoredByHash
                    .values()
                    .forEach(halves -> halves.forEach(half -> ownerless.add(half.row, half.shape)));
            all.add(ownerless);
        }
        return all;
    }

    void restore(Stored stored, Predicate<RoutedRow> isOwn) {
        for (RoutedRow row : stored.state.rows) {
            if (isOwn.test(row)) {
                RowShape shape = requireNonNull(stored.state.shapes.get(row.shapeId()));
                restoredByHash
                        .computeIfAbsent(row.hash(), hash -> new ArrayList<>())
                        .add(new Restored(row, shape, stored.routers));
            }
        }
    }

    boolean hasRestored() {
        return !restoredByHash.isEmpty();
    }

    /** Drops the halves that the route subtasks have restored themselves. */
    void dropFor(int routers) {
        restoredByHash
                .values()
                .removeIf(
                        halves ->
                                halves.removeIf(half -> half.routers == routers)
                                        && halves.isEmpty());
    }

    /** Drops the half that this row completes, and releases those that it must not overtake. */
    void settleBefore(RoutedRow row, RowShape shape, BiConsumer<RoutedRow, RowShape> delete) {
        for (Restored half :
                Objects.requireNonNullElse(
                        restoredByHash.remove(row.hash()), List.<Restored>of())) {
            boolean completed =
                    row.op() == RoutedRow.Op.UPSERT
                            && half.shape.targetName().equals(shape.targetName())
                            && RowKeys.identical(
                                    half.row.values(), half.shape.key(), row.values(), shape.key());
            if (!completed) {
                delete.accept(half.row, half.shape);
            }
        }
    }

    void releaseAll(BiConsumer<RoutedRow, RowShape> delete) {
        restoredByHash
                .values()
                .forEach(halves -> halves.forEach(half -> delete.accept(half.row, half.shape)));
        restoredByHash.clear();
    }

    /** Halves, with the parallelism of the route stage that has them too. */
    static final class Stored {
        static final int NO_ROUTERS = 0;

        final int routers;
        final GateState state;

        Stored(int routers) {
            this(routers, new GateState(null, new HashMap<>(), new ArrayList<>()));
        }

        Stored(int routers, GateState state) {
            this.routers = routers;
            this.state = state;
        }

        private void add(RoutedRow row, RowShape shape) {
            state.shapes.put(shape.id(), shape);
            state.rows.add(row);
        }
    }

    private static final class Restored {
        final RoutedRow row;
        final RowShape shape;
        final int routers;

        Restored(RoutedRow row, RowShape shape, int routers) {
            this.row = row;
            this.shape = shape;
            this.routers = routers;
        }
    }
}
