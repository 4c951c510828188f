// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.ddl;

import io.github.flinkdb2.message.Shape;
import org.apache.flink.annotation.Internal;

/** What a source has done to a column, and so what the sink may do to it in a user's table. */
@Internal
public enum SourceChange {
    RETYPED("type:"),
    /** Made nullable, or dropped. */
    OPTIONAL("null:");

    /** Kept in checkpoints. */
    private final String prefix;

    SourceChange(String prefix) {
        this.prefix = prefix;
    }

    /** The entry for {@link Shape#changedColumns}. */
    public String of(String column) {
        return prefix + column;
    }

    boolean happenedTo(String column, Shape shape) {
        return shape.changedColumns().stream().anyMatch(of(column)::equalsIgnoreCase);
    }
}
