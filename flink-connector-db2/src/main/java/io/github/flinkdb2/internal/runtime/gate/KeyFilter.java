// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.gate;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The key hashes that one XA transaction has locked. A small set is exact. A large one becomes a
 * bit set of fixed size, in which a false positive only makes a change wait needlessly.
 */
final class KeyFilter {
    private static final int MAX_EXACT_SLOTS = 1 << 18;
    private static final int BITS = 1 << 26;
    private static final long EMPTY = 0;

    private long[] slots = new long[64];
    private int size;
    private @Nullable BitSet bits;

    void add(long hash) {
        // The lowest bit is always set, so that no entry equals EMPTY.
        long entry = hash | 1;
        if (bits != null) {
            bits.set(bitOf(entry));
            return;
        }
        int slot = slotOf(entry);
        if (slots[slot] == EMPTY) {
            slots[slot] = entry;
            if (++size * 2 > slots.length) {
                rebuild(slots.length >= MAX_EXACT_SLOTS);
            }
        }
    }

    void addAll(KeyFilter other) {
        if (other.bits == null) {
            addEntries(other.slots);
            return;
        }
        if (bits == null) {
            rebuild(true);
        }
        requireNonNull(bits).or(other.bits);
    }

    boolean mightContain(long hash) {
        long entry = hash | 1;
        return bits == null ? slots[slotOf(entry)] != EMPTY : bits.get(bitOf(entry));
    }

    boolean isEmpty() {
        return bits == null && size == 0;
    }

    private void rebuild(boolean asBits) {
        long[] entries = slots;
        slots = new long[asBits ? 0 : entries.length * 2];
        bits = asBits ? new BitSet(BITS) : null;
        size = 0;
        addEntries(entries);
    }

    private void addEntries(long[] entries) {
        for (long entry : entries) {
            if (entry != EMPTY) {
                add(entry);
            }
        }
    }

    private int slotOf(long entry) {
        int mask = slots.length - 1;
        int slot = bitOf(entry) & mask;
        while (slots[slot] != EMPTY && slots[slot] != entry) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private static int bitOf(long entry) {
        return (int) (entry >>> 1) & (BITS - 1);
    }
}
