// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.write;

import org.jspecify.annotations.Nullable;

/** A bad row that the job goes on without. */
final class Rejection {
    /** The Db2 table, or null if the event did not get as far as having one. */
    final @Nullable String table;

    final @Nullable String origin;
    final String problem;
    final @Nullable String event;

    Rejection(
            @Nullable String table,
            @Nullable String origin,
            String problem,
            @Nullable String event) {
        this.table = table;
        this.origin = origin;
        this.problem = problem;
        this.event = event;
    }
}
