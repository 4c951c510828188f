// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql.sync;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.pipeline.mysql.table.MySqlEvent;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tells when all rows that were emitted so far are committed in Db2, and a checkpoint holds the
 * present state. Under exactly-once the commit comes some time after the checkpoint, so the writers
 * mark it.
 */
final class Fences {
    /** Many tables share a fence, as each costs every writer an insert. */
    private static final Duration SPACING = Duration.ofMillis(200);

    private static final Duration POLL_INTERVAL = Duration.ofMillis(40);

    /** The gate may hold a row for one checkpoint, and its commit follows later still. */
    private static final int CHECKPOINTS_WITHOUT_MARKERS = 4;

    private final Sync sync;
    private final Deque<Fence> sent = new ArrayDeque<>();
    private final Deadline nextFence = new Deadline();
    private final Deadline nextLook = new Deadline();
    private Fence open = new Fence();

    private boolean looking;

    Fences(Sync sync) {
        this.sync = sync;
    }

    void after(Work work, Runnable action) {
        open.actions.add(work.unlessOver(action));
    }

    void checkpointTaken(long id) {
        sent.forEach(fence -> fence.checkpoint = Math.min(fence.checkpoint, id));
    }

    void checkpointCompleted(long id) {
        sent.stream().filter(fence -> fence.checkpoint <= id).forEach(fence -> fence.completed++);
    }

    /** Returns whether a fence has passed. */
    boolean poll() {
        boolean commitsLater = sync.policy.sink.isExactlyOnce();
        boolean marked = commitsLater && sync.policy.sink.get(Db2SinkOptions.COMMIT_MARKERS);
        if (!open.actions.isEmpty() && nextFence.hasPassed()) {
            nextFence.setIn(SPACING);
            open.id = UUID.randomUUID();
            if (marked) {
                sync.emit(MySqlEvent.fence(open.id));
            }
            sent.add(open);
            open = new Fence();
        }
        Fence first = sent.peek();
        if (first == null
                || first.completed < (commitsLater && !marked ? CHECKPOINTS_WITHOUT_MARKERS : 1)) {
            return false;
        } else if (!marked) {
            pass();
            return true;
        } else if (!looking && nextLook.hasPassed()) {
            looking = true;
            sync.workers.status.run(
                    new Work(),
                    connections -> connections.db2.hasPassed(requireNonNull(first.id)),
                    this::looked);
        }
        return false;
    }

    private void looked(boolean passed) {
        looking = false;
        if (passed) {
            pass();
        } else {
            nextLook.setIn(POLL_INTERVAL);
        }
    }

    private void pass() {
        sent.remove().actions.forEach(Runnable::run);
    }

    private static final class Fence {
        final List<Runnable> actions = new ArrayList<>();
        @Nullable UUID id;
        long checkpoint = Long.MAX_VALUE;

        /** How many checkpoints that hold it have completed. */
        int completed;
    }
}
