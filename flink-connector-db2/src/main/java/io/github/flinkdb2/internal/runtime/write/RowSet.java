// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.internal.model.RoutedRow;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one set statement, which must not meet a key twice. Of a key's changes it keeps the
 * one that would have prevailed had they been written one by one. All set the same columns.
 */
final class RowSet {
    private final RoutedRow.Op op;
    private final int versionColumn;
    private final List<@Nullable Object[]> values = new ArrayList<>();
    private final Map<PendingRow, Integer> positions = new HashMap<>();

    /** {@code versionColumn} is -1 if the statement tests no version. */
    RowSet(RoutedRow.Op op, int versionColumn) {
        this.op = op;
        this.versionColumn = versionColumn;
    }

    /**
     * Returns false if only Db2 can tell which change prevails, so that the row needs a new set.
     */
    boolean add(PendingRow row) {
        Integer position =
                op == RoutedRow.Op.INSERT ? null : positions.putIfAbsent(row, values.size());
        if (position == null) {
            values.add(row.values);
            return true;
        }
        @Nullable Object[] kept = values.get(position);
        Object keptVersion = versionColumn < 0 ? null : kept[versionColumn];
        if (keptVersion != null) {
            Object version = row.values[versionColumn];
            OptionalInt order =
                    version == null ? OptionalInt.of(-1) : compare(version, keptVersion);
            if (order.isEmpty()) {
                return false;
            } else if (order.getAsInt() < (op == RoutedRow.Op.UPSERT ? 1 : 0)) {
                // An update needs a higher version, and a delete at least the same.
                return true;
            }
        }
        @Nullable Object[] newer = row.values.clone();
        // An update would keep the key as it was inserted, trailing blanks included.
        for (int column : row.target.key) {
            newer[column] = kept[column];
        }
        values.set(position, newer);
        return true;
    }

    List<@Nullable Object[]> values() {
        return values;
    }

    /** Gives no order for text, whose collation is Db2's, or for numbers that may be NaN. */
    private static OptionalInt compare(Object one, Object other) {
        if (isExact(one) && isExact(other)) {
            return OptionalInt.of(
                    new BigDecimal(one.toString()).compareTo(new BigDecimal(other.toString())));
        } else if (one instanceof LocalDateTime && other instanceof LocalDateTime) {
            return OptionalInt.of(((LocalDateTime) one).compareTo((LocalDateTime) other));
        }
        return OptionalInt.empty();
    }

    private static boolean isExact(Object value) {
        return value instanceof Integer || value instanceof Long || value instanceof BigDecimal;
    }
}
