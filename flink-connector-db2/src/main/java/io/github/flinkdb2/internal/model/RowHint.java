// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.BitSet;
import java.util.Objects;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * What the source says of the row that an upsert will meet. It may be wrong, so it only picks the
 * statement to try first. No checkpoint stores it.
 */
@Internal
public final class RowHint {
    public static final RowHint NONE = new RowHint(new BitSet());

    /** There is no row with this key yet. */
    public static final RowHint NEW = new RowHint(new BitSet());

    /** In characters or bytes. A shorter value costs less to send than to compare. */
    private static final int LARGE = 4096;

    private final BitSet unchanged;

    private RowHint(BitSet unchanged) {
        this.unchanged = unchanged;
    }

    /** Finds the large values that an update leaves as they were. */
    public static RowHint ofUpdate(@Nullable Object[] before, @Nullable Object[] after) {
        BitSet same = null;
        for (int i = 0; i < after.length; i++) {
            if (isLarge(after[i]) && Objects.deepEquals(before[i], after[i])) {
                same = same == null ? new BitSet() : same;
                same.set(i);
            }
        }
        return same == null ? NONE : new RowHint(same);
    }

    private static boolean isLarge(@Nullable Object value) {
        return value instanceof String
                ? ((String) value).length() >= LARGE
                : value instanceof byte[] && ((byte[]) value).length >= LARGE;
    }

    /** The positions of the large values that the row already has. Callers do not change it. */
    public BitSet unchanged() {
        return unchanged;
    }

    /** Moves each column to its new position, or drops it if that is -1. */
    public RowHint movedTo(int[] positions) {
        if (unchanged.isEmpty()) {
            return this;
        }
        BitSet moved = new BitSet();
        unchanged.stream().map(i -> positions[i]).filter(i -> i >= 0).forEach(moved::set);
        return new RowHint(moved);
    }

    /** The hint for one write that stands for this change and the next of the same key. */
    public RowHint followedBy(RowHint next) {
        if (unchanged.isEmpty()) {
            return this;
        }
        BitSet both = (BitSet) unchanged.clone();
        both.and(next.unchanged);
        return new RowHint(both);
    }

    public void write(DataOutput out) throws IOException {
        out.writeBoolean(this == NEW);
        out.writeShort(unchanged.cardinality());
        for (int i = unchanged.nextSetBit(0); i >= 0; i = unchanged.nextSetBit(i + 1)) {
            out.writeShort(i);
        }
    }

    public static RowHint read(DataInput in) throws IOException {
        boolean isNew = in.readBoolean();
        int count = in.readShort();
        if (count == 0) {
            return isNew ? NEW : NONE;
        }
        BitSet unchanged = new BitSet();
        for (int i = 0; i < count; i++) {
            unchanged.set(in.readShort());
        }
        return new RowHint(unchanged);
    }
}
