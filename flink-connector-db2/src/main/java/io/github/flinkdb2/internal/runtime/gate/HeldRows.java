// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.gate;

import io.github.flinkdb2.internal.model.Placement;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowKeys;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.RowValues;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The changes that wait in the gate, in order for each hash, and deduplicated where allowed. */
final class HeldRows {
    private final Map<Long, List<RoutedRow>> byHash = new LinkedHashMap<>();
    private final boolean deduplicates;
    private long bytes;
    private volatile int count;

    /**
     * Where bad rows are tolerated it must not deduplicate, as a bad change may follow a good one.
     */
    HeldRows(boolean deduplicates) {
        this.deduplicates = deduplicates;
    }

    void add(RoutedRow row, RowShape shape) {
        List<RoutedRow> rows = byHash.computeIfAbsent(row.hash(), hash -> new ArrayList<>(2));
        RoutedRow added = row;
        while (deduplicates
                && shape.placement().order() == Placement.Order.FOLDED
                && !rows.isEmpty()
                && replaces(added, rows.get(rows.size() - 1), shape)) {
            RoutedRow replaced = rows.remove(rows.size() - 1);
            account(replaced, -1);
            if (added.op() == RoutedRow.Op.UPSERT) {
                @Nullable Object[] merged = RowValues.overlay(replaced.values(), added.values());
                added = added.with(added.hash(), merged);
            }
        }
        rows.add(added);
        account(added, 1);
    }

    /** An upsert never replaces a delete: the columns that it lacks must not come back. */
    private static boolean replaces(RoutedRow newer, RoutedRow older, RowShape shape) {
        boolean replaceable =
                newer.op() == RoutedRow.Op.DELETE
                        || (newer.op() == RoutedRow.Op.UPSERT && older.op() == RoutedRow.Op.UPSERT);
        return replaceable
                && older.shapeId() == newer.shapeId()
                && RowKeys.identical(older.values(), shape.key(), newer.values(), shape.key());
    }

    boolean holds(long hash) {
        return !byHash.isEmpty() && byHash.containsKey(hash);
    }

    /** Removes and returns the rows whose hash is free. */
    List<RoutedRow> take(LongPredicate free) {
        List<RoutedRow> taken = new ArrayList<>();
        byHash.entrySet()
                .removeIf(entry -> free.test(entry.getKey()) && taken.addAll(entry.getValue()));
        taken.forEach(row -> account(row, -1));
        return taken;
    }

    List<RoutedRow> all() {
        return byHash.values().stream().flatMap(List::stream).collect(Collectors.toList());
    }

    Set<Long> hashes() {
        return new HashSet<>(byHash.keySet());
    }

    long bytes() {
        return bytes;
    }

    /** Metric reporters call this from their own threads. */
    int count() {
        return count;
    }

    private void account(RoutedRow row, int sign) {
        bytes += sign * row.heapBytes();
        count = count + sign;
    }
}
