// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A bad row that the job goes on without. */
@Internal
public final class RejectedRow {
    /** The Db2 table, or null if the event did not get as far as having one. */
    public final @Nullable String table;

    public final @Nullable String origin;
    public final String problem;
    public final @Nullable String event;

    public RejectedRow(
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
