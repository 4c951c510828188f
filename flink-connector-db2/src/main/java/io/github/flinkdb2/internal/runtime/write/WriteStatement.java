// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.internal.model.Placement;
import io.github.flinkdb2.internal.model.RoutedRow;
import org.jspecify.annotations.Nullable;

/** One SQL statement, and the position in a row's values of each of its markers. Immutable. */
final class WriteStatement {
    /** The null types of a statement whose markers only Db2 can type. */
    static final int[] ASK_THE_DRIVER = new int[0];

    final WriteTarget target;
    final RoutedRow.Op op;
    final String sql;
    final int[] markers;
    final int[] nullTypes;

    /**
     * A column without which the row cannot be inserted, if the statement only updates for that.
     */
    final @Nullable String lackedColumn;

    WriteStatement(
            WriteTarget target,
            RoutedRow.Op op,
            String sql,
            int[] markers,
            int[] nullTypes,
            @Nullable String lackedColumn) {
        this.target = target;
        this.op = op;
        this.sql = sql;
        this.markers = markers;
        this.nullTypes = nullTypes;
        this.lackedColumn = lackedColumn;
    }

    /** Whether older changes of the same rows can be run after this one without harm. */
    boolean isReplayable() {
        return op != RoutedRow.Op.INSERT
                && op != RoutedRow.Op.EXECUTE
                && lackedColumn == null
                && (op == RoutedRow.Op.TRUNCATE
                        || target.placement.order() != Placement.Order.STRICT);
    }
}
