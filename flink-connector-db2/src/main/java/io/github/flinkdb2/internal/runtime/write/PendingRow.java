// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowKeys;
import io.github.flinkdb2.internal.model.RowValues;
import org.jspecify.annotations.Nullable;

/** A checked row in the buffer. Two are equal when they have the same key, for folding. */
final class PendingRow {
    final WriteTarget target;

    RoutedRow.Op op;
    @Nullable Object[] values;
    @Nullable String origin;
    @Nullable String event;
    long heapBytes;

    /** Whether the key's old row must be deleted before this upsert. */
    boolean deleteFirst;

    /** The first key column if it is a number. Kept here, as a sort would miss the cache for it. */
    private final long keyNumber;

    private int keyHash;

    PendingRow(WriteTarget target, RoutedRow row, @Nullable Object[] values) {
        this.target = target;
        this.op = row.op();
        this.values = values;
        this.origin = row.origin();
        this.event = row.event();
        this.heapBytes = row.heapBytes() + 4L * (values.length - row.values().length);
        Object first = target.key.length == 0 ? null : values[target.key[0]];
        this.keyNumber = first instanceof Number ? ((Number) first).longValue() : 0;
    }

    /** Roughly the order of the key's index: by its first column, if that is a number or text. */
    int compareKeys(PendingRow other) {
        return keyNumber != other.keyNumber
                ? Long.compare(keyNumber, other.keyNumber)
                : keyText().compareTo(other.keyText());
    }

    private String keyText() {
        Object first = values[target.key[0]];
        return first instanceof String ? (String) first : "";
    }

    /** Takes in the next change of the same key. */
    void replaceWith(PendingRow newer) {
        @Nullable Object[] folded = newer.values;
        long bytes = newer.heapBytes;
        if (newer.op == RoutedRow.Op.DELETE) {
            deleteFirst = false;
        } else if (op == RoutedRow.Op.DELETE) {
            // The stored key may have other trailing blanks than the deleted and the new one.
            deleteFirst = !target.replacesWholeRow(folded) || newer.hasTextInKey();
        } else {
            folded = RowValues.overlay(values, folded);
            bytes += folded == newer.values ? 0 : heapBytes;
            // An update leaves the key spelled as it was inserted.
            for (int column : target.key) {
                folded[column] = values[column];
            }
        }
        op = newer.op;
        values = folded;
        origin = newer.origin;
        heapBytes = bytes;
    }

    private boolean hasTextInKey() {
        for (int column : target.key) {
            if (values[column] instanceof String) {
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PendingRow
                && RowKeys.equal(values, ((PendingRow) other).values, target.key);
    }

    @Override
    public int hashCode() {
        if (keyHash == 0) {
            keyHash = Long.hashCode(RowKeys.hash(0, values, target.key));
        }
        return keyHash;
    }
}
