// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.internal.model.RoutedRow.Op;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A table in a map, whose first column is its key. It applies changes one by one. */
public final class ModelTable {
    private final Map<Object, List<Object>> rows = new TreeMap<>();

    public void apply(Op op, Object[] values) {
        switch (op) {
            case TRUNCATE -> rows.clear();
            case DELETE -> rows.remove(values[0]);
            case UPSERT -> upsert(values);
            default -> throw new AssertionError(op);
        }
    }

    public Map<Object, List<Object>> rows() {
        return rows;
    }

    /** An absent column keeps its value, or takes a default that differs from null. */
    private void upsert(Object[] values) {
        List<Object> row =
                rows.computeIfAbsent(
                        values[0],
                        key -> new ArrayList<>(Collections.nCopies(values.length, "default")));
        for (int i = 0; i < values.length; i++) {
            if (values[i] != Change.ABSENT) {
                row.set(i, values[i]);
            }
        }
    }
}
