// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A bad row that is skipped or written to the dead-letter table. */
@Internal
public final class RejectedRow implements WriterMessage {
    /** The Db2 table, or null if the event failed before its table was known. */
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

    /** An estimate of the heap that the row takes while it waits in a buffer. */
    public long heapBytes() {
        return 128 + Stream.of(table, origin, problem, event).mapToLong(RowValues::heapBytes).sum();
    }
}
