// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.gate;

import io.github.flinkdb2.message.Keys;
import io.github.flinkdb2.message.Placement;
import io.github.flinkdb2.message.Row;
import io.github.flinkdb2.message.Shape;
import io.github.flinkdb2.message.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;

/**
 * The changes that wait in the gate, in order for each hash, and folded where their table allows.
 */
final class HeldRows {
    private final Map<Long, List<Row>> byHash = new LinkedHashMap<>();
    private long bytes;
    private volatile int count;

    void add(Row row, Shape shape) {
        List<Row> rows = byHash.computeIfAbsent(row.hash(), hash -> new ArrayList<>(2));
        Row added = row;
        while (shape.placement().order() == Placement.Order.FOLDED
                && !rows.isEmpty()
                && replaces(added, rows.get(rows.size() - 1), shape)) {
            Row replaced = rows.remove(rows.size() - 1);
            account(replaced, -1);
            if (added.op() == Row.Op.UPSERT) {
                added = added.with(added.hash(), Values.overlay(replaced.values(), added.values()));
            }
        }
        rows.add(added);
        account(added, 1);
    }

    /** An upsert never replaces a delete: the columns that it lacks must not come back. */
    private static boolean replaces(Row newer, Row older, Shape shape) {
        boolean foldable =
                newer.op() == Row.Op.DELETE
                        || (newer.op() == Row.Op.UPSERT && older.op() == Row.Op.UPSERT);
        return foldable
                && older.shapeId() == newer.shapeId()
                && Keys.identical(older.values(), shape.key(), newer.values(), shape.key());
    }

    boolean holds(long hash) {
        return !byHash.isEmpty() && byHash.containsKey(hash);
    }

    /** Removes and returns the rows whose hash passes the test. */
    List<Row> take(LongPredicate free) {
        List<Row> taken = new ArrayList<>();
        byHash.entrySet()
                .removeIf(entry -> free.test(entry.getKey()) && taken.addAll(entry.getValue()));
        taken.forEach(row -> account(row, -1));
        return taken;
    }

    List<Row> all() {
        return byHash.values().stream().flatMap(List::stream).collect(Collectors.toList());
    }

    long bytes() {
        return bytes;
    }

    /** Read by metric reporters. */
    int count() {
        return count;
    }

    private void account(Row row, int sign) {
        bytes += sign * row.heapBytes();
        count = count + sign;
    }
}
