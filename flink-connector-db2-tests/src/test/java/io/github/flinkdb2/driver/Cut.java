// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;

/** A connection to be cut once, at a step of the protocol. */
final class Cut {

    private final Step step;
    private final boolean after;
    private final int skip;
    private final AtomicInteger seen = new AtomicInteger();
    private final Runnable action;
    private volatile boolean struck;

    /** The action runs just before the cut, while the driver waits. */
    Cut(Step step, boolean after, int skip, Runnable action) {
        this.step = step;
        this.after = after;
        this.skip = skip;
        this.action = action;
    }

    boolean hasStruck() {
        return struck;
    }

    int stepsSeen() {
        return seen.get();
    }

    boolean isAfter() {
        return after;
    }

    boolean isDueAt(Step reached) {
        return reached == step && seen.getAndIncrement() == skip;
    }

    void strike() throws IOException {
        action.run();
        struck = true;
        throw new IOException("Cut at " + step);
    }
}
