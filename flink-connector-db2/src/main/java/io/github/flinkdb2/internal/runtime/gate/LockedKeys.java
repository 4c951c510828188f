// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.gate;

import java.util.ArrayList;
import java.util.List;

/** The keys that the writer's open and prepared XA transactions have locked. */
final class LockedKeys {
    /** Bounds the memory when checkpoints keep failing. */
    private static final int MAX_FILTERS = 4;

    private final List<Prepared> prepared = new ArrayList<>();
    private KeyFilter open = new KeyFilter();

    void lock(long hash) {
        open.add(hash);
    }

    /** Notes that the open transaction is prepared at this checkpoint's barrier. */
    void prepare(long checkpoint) {
        if (open.isEmpty()) {
            return;
        }
        prepared.add(new Prepared(checkpoint, open));
        open = new KeyFilter();
        if (prepared.size() > MAX_FILTERS) {
            // The oldest keys wait for a later checkpoint, which commits their transaction too.
            Prepared oldest = prepared.remove(0);
            prepared.get(0).keys.addAll(oldest.keys);
        }
    }

    /** A completed checkpoint also commits for the savepoints and failed checkpoints before it. */
    void commitUpTo(long checkpoint) {
        prepared.removeIf(each -> each.checkpoint <= checkpoint);
    }

    boolean isLockedByPrepared(long hash) {
        for (int i = 0; i < prepared.size(); i++) {
            if (prepared.get(i).keys.mightContain(hash)) {
                return true;
            }
        }
        return false;
    }

    private static final class Prepared {
        final long checkpoint;
        final KeyFilter keys;

        Prepared(long checkpoint, KeyFilter keys) {
            this.checkpoint = checkpoint;
            this.keys = keys;
        }
    }
}
