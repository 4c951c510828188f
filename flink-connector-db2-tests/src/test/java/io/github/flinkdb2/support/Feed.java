// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.support;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The events that a test sends, kept for replays as a log would keep them. Jobs find it by its id,
 * and their streams carry only positions in it.
 */
final class Feed {
    private static final Map<UUID, Feed> ALL = new ConcurrentHashMap<>();

    final UUID id = UUID.randomUUID();
    final AtomicBoolean crashDue = new AtomicBoolean();
    final AtomicInteger checkpointsToDecline = new AtomicInteger();

    /** No checkpoint completes until this is done. */
    volatile CompletableFuture<Void> checkpointsAllowed = CompletableFuture.completedFuture(null);

    /** The id of the latest checkpoint whose barrier passed while checkpoints were allowed. */
    volatile long lastCheckpointNotHeld;

    /** The position that the source has read up to. */
    volatile int read;

    private final List<Object> events = new ArrayList<>();
    private CompletableFuture<Void> changed = new CompletableFuture<>();
    private boolean ended;

    Feed() {
        ALL.put(id, this);
    }

    static Feed of(UUID id) {
        return ALL.get(id);
    }

    synchronized void add(Collection<?> more) {
        events.addAll(more);
        wake();
    }

    synchronized void end() {
        ended = true;
        wake();
    }

    synchronized void wake() {
        changed.complete(null);
        changed = new CompletableFuture<>();
    }

    synchronized Object get(int position) {
        return events.get(position);
    }

    synchronized int size() {
        return events.size();
    }

    synchronized boolean endsAt(int position) {
        return ended && position == events.size();
    }

    synchronized CompletableFuture<Void> whenReadableAt(int position) {
        return position < events.size() || ended || crashDue.get()
                ? CompletableFuture.completedFuture(null)
                : changed;
    }

    void discard() {
        ALL.remove(id);
    }
}
