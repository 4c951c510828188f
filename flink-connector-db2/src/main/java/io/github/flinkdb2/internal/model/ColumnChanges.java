// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import org.apache.flink.annotation.Internal;

/** What a source has done to a column, and so what the sink may do to it in a user's table. */
@Internal
public enum ColumnChanges {
    RETYPED("type:"),
    /** Made nullable, or dropped. */
    OPTIONAL("null:");

    /** Kept in checkpoints. */
    private final String prefix;

    ColumnChanges(String prefix) {
        this.prefix = prefix;
    }

    /** The entry for {@link RowShape#changedColumns}. */
    public String of(String column) {
        return prefix + column;
    }

    public boolean happenedTo(String column, RowShape shape) {
        return shape.changedColumns().stream().anyMatch(of(column)::equalsIgnoreCase);
    }
}
