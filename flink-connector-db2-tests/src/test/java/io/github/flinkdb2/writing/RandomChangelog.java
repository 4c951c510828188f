// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.writing;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.TableSchema;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.flink.types.RowKind;

/**
 * Random changes of one source table, and the rows that they must leave. The table's last two
 * columns are data, and all before them are its key.
 */
final class RandomChangelog {
    private final TableSchema schema;
    private final Random random;
    private final Function<Random, List<Object>> keys;
    private final int keyColumns;
    private final Map<Object, Object[]> rows = new HashMap<>();

    RandomChangelog(TableSchema schema, Random random, Function<Random, List<Object>> keys) {
        this.schema = schema;
        this.random = random;
        this.keys = keys;
        this.keyColumns = schema.getColumns().size() - 2;
    }

    String table() {
        return schema.getId().toString();
    }

    List<String> expectedRows() {
        return rows.values().stream()
                .map(
                        row ->
                                Arrays.stream(row)
                                        .map(RandomChangelog::stored)
                                        .collect(Collectors.joining("|")))
                .toList();
    }

    /** One change, or the two halves of an update. */
    List<Change> next() {
        Object[] row = randomRow();
        if (schema.getPrimaryKey().isEmpty()) {
            rows.put(rows.size(), row);
            return List.of(Change.of(schema, RowKind.INSERT, row));
        }
        Object[] old = rows.get(keyOf(row));
        int dice = random.nextInt(10);
        if (dice < 2) {
            rows.remove(keyOf(row));
            return List.of(Change.of(schema, RowKind.DELETE, row));
        } else if (dice < 5 && old != null) {
            Object[] updated = randomRow();
            if (dice == 2 || rows.containsKey(keyOf(updated))) {
                System.arraycopy(old, 0, updated, 0, keyColumns);
            }
            rows.remove(keyOf(old));
            rows.put(keyOf(updated), updated);
            return List.of(
                    Change.of(schema, RowKind.UPDATE_BEFORE, old),
                    Change.of(schema, RowKind.UPDATE_AFTER, updated));
        }
        // An upsert leaves the key as it was first spelled, and what it lacks as it is.
        Object[] merged =
                old == null
                        ? Arrays.copyOf(Arrays.copyOf(row, keyColumns), row.length)
                        : old.clone();
        for (int i = keyColumns; i < row.length; i++) {
            if (random.nextInt(3) == 0) {
                row[i] = Change.ABSENT;
            } else {
                merged[i] = row[i];
            }
        }
        rows.put(keyOf(row), merged);
        return List.of(Change.of(schema, old == null ? RowKind.INSERT : RowKind.UPDATE_AFTER, row));
    }

    private Object[] randomRow() {
        List<Object> row = new ArrayList<>(keys.apply(random));
        row.add(random.nextInt(5) == 0 ? null : random.nextInt(1_000_000));
        row.add(
                random.nextInt(5) == 0
                        ? null
                        : "é" + random.nextInt(1000) + " ".repeat(random.nextInt(2)));
        return row.toArray();
    }

    private List<String> keyOf(Object[] row) {
        return Arrays.stream(row, 0, keyColumns)
                .map(value -> stored(value).stripTrailing())
                .toList();
    }

    private static String stored(Object value) {
        return JobTestBase.text(value instanceof BigDecimal number ? number.setScale(3) : value);
    }
}
