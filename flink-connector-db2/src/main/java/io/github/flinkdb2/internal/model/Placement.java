// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import org.apache.flink.annotation.Internal;

/**
 * Which rows of a table must go to the same writer, and how freely that writer may batch them.
 * Checkpoints store the names of the enum constants, so those names cannot change.
 */
@Internal
public final class Placement {

    /** The rows that share a writer, and wait for each other in the gate. */
    public enum Scope {
        /** The rows are appends, which lock nothing that another row needs. */
        NONE,
        KEY,
        TABLE,
        /** All rows of all tables with this scope. */
        JOB
    }

    /** The order that a writer keeps. */
    public enum Order {
        /** Changes are deduplicated: only the latest of each key is written. */
        FOLDED,
        /** Every change is written, those of one key in order. */
        PER_KEY,
        /** Every change is written, in input order. */
        STRICT
    }

    private final Scope scope;
    private final Order order;

    public Placement(Scope scope, Order order) {
        this.scope = scope;
        this.order = order;
    }

    public Scope scope() {
        return scope;
    }

    public Order order() {
        return order;
    }
}
