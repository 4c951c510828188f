// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.config;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.flink.annotation.Internal;

/** A map that drops its least recently used entry once it is over its size. */
@Internal
public final class RecentlyUsed<K, V> extends LinkedHashMap<K, V> {
    private static final long serialVersionUID = 1L;

    private final int maxSize;
    private final transient BiConsumer<K, V> dropped;

    public RecentlyUsed(int maxSize) {
        this(maxSize, (key, value) -> {});
    }

    /** The listener must not change this map. */
    public RecentlyUsed(int maxSize, BiConsumer<K, V> dropped) {
        super(16, 0.75f, true);
        this.maxSize = maxSize;
        this.dropped = dropped;
    }

    @Override
    protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
        if (size() <= maxSize) {
            return false;
        }
        dropped.accept(eldest.getKey(), eldest.getValue());
        return true;
    }
}
