// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.internal.model.EventText;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowHint;
import io.github.flinkdb2.internal.model.RowKeys;
import io.github.flinkdb2.internal.model.RowValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A checked row in the buffer. Rows with the same key are equal, for deduplication. */
final class PendingRow {
    final WriteTarget target;

    RoutedRow.Op op;
    @Nullable Object[] values;
    @Nullable String origin;
    @Nullable EventText event;
    RowHint hint;
    long heapBytes;

    /** The changes that this row stands for, if there are several and Db2 may refuse it. */
    private @Nullable List<PendingRow> changes;

    /** Whether the key's old row must be deleted before this upsert. */
    boolean deleteFirst;

    /** The first key column, if it is a number. This copy saves CPU cache misses in the sort. */
    private final long keyNumber;

    private int keyHash;

    PendingRow(WriteTarget target, RoutedRow row, @Nullable Object[] values) {
        this.target = target;
        this.op = row.op();
        this.values = values;
        this.origin = row.origin();
        this.event = row.deferredEvent();
        this.hint = row.hint();
        this.heapBytes = row.heapBytes() + 4L * (values.length - row.values().length);
        Object first = target.key.length == 0 ? null : values[target.key[0]];
        this.keyNumber = first instanceof Number ? ((Number) first).longValue() : 0;
    }

    /** A copy of one change, with other values of the same key. */
    PendingRow(PendingRow row, @Nullable Object[] values) {
        this.target = row.target;
        this.op = row.op;
        this.values = values;
        this.origin = row.origin;
        this.event = row.event;
        this.hint = row.hint;
        this.keyNumber = row.keyNumber;
    }

    boolean keepsChanges() {
        return changes != null;
    }

    /** The changes to write one by one, once Db2 has refused this row's delete or its upsert. */
    List<PendingRow> changesLeftBy(RoutedRow.Op refused) {
        List<PendingRow> all = requireNonNull(changes);
        int from = 0;
        for (int i = 0; deleteFirst && refused != RoutedRow.Op.DELETE && i < all.size(); i++) {
            // The delete has run, and has settled all that came before it.
            from = all.get(i).op == RoutedRow.Op.DELETE ? i + 1 : from;
        }
        return all.subList(from, all.size());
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

    /** Merges the next change of the same key into this row. */
    void replaceWith(PendingRow newer) {
        if (target.toleratesBadRows()) {
            changes =
                    changes == null
                            ? new ArrayList<>(List.of(new PendingRow(this, values)))
                            : changes;
            changes.add(newer);
        }
        @Nullable Object[] merged = newer.values;
        long bytes = newer.heapBytes;
        if (newer.op == RoutedRow.Op.DELETE) {
            deleteFirst = false;
        } else if (op == RoutedRow.Op.DELETE) {
            // The key in Db2 may differ in trailing blanks from both the deleted and the new key.
            deleteFirst = !target.replacesWholeRow(merged) || newer.hasTextInKey();
        } else {
            merged = RowValues.overlay(values, merged);
            bytes += merged == newer.values ? 0 : heapBytes;
            // An update would keep the key as it was inserted, trailing blanks included.
            for (int column : target.key) {
                if (!Objects.deepEquals(merged[column], values[column])) {
                    merged = merged.clone();
                    merged[column] = values[column];
                }
            }
        }
        op = newer.op;
        values = merged;
        origin = newer.origin;
        event = newer.event;
        hint = hint.followedBy(newer.hint);
        heapBytes = changes == null ? bytes : heapBytes + newer.heapBytes;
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
