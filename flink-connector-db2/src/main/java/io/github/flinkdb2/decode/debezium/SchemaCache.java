// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * Caches schema blocks by their raw text, so that a repeated block is not parsed again.
 *
 * <p>A hash lookup would need the block's end, which only parsing finds. But no JSON object is a
 * prefix of another, so a binary search can compare just as much text as each candidate has.
 */
final class SchemaCache {
    /** In bytes or characters. This is enough for some thousands of tables. */
    private static final int DEFAULT_CAPACITY = 16 << 20;

    /** The size of an entry's objects. Counting it also bounds the number of tiny blocks. */
    private static final int ENTRY_OVERHEAD = 256;

    static final class Entry {
        final JsonInput text;
        final EventSchema schema;

        private Entry(JsonInput text, EventSchema schema) {
            this.text = text;
            this.schema = schema;
        }
    }

    private final List<Entry> sorted = new ArrayList<>();
    private final Random victims = new Random(0);
    private final int capacity;
    private long size;

    SchemaCache() {
        this(DEFAULT_CAPACITY);
    }

    SchemaCache(int capacity) {
        this.capacity = capacity;
    }

    @Nullable Entry find(JsonInput event, int from) {
        int index = search(event, from);
        return index < 0 ? null : sorted.get(index);
    }

    /** Adds a block that {@link #find} did not find. */
    void add(JsonInput event, int from, int to, EventSchema schema) {
        long weight = (long) to - from + ENTRY_OVERHEAD;
        if (weight > capacity) {
            return;
        }
        // Evict at random. Tables often recur in a cycle, so evicting the oldest would always miss.
        while (size + weight > capacity) {
            size -= sorted.remove(victims.nextInt(sorted.size())).text.length() + ENTRY_OVERHEAD;
        }
        sorted.add(-search(event, from) - 1, new Entry(event.copy(from, to), schema));
        size += weight;
    }

    private int search(JsonInput event, int from) {
        int low = 0;
        int high = sorted.size() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int order = event.compareAt(from, sorted.get(middle).text);
            if (order == 0) {
                return middle;
            } else if (order > 0) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return -low - 1;
    }
}
