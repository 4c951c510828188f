// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.internal.model.Placement;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.sql.RowStatement;

/** A statement together with its target and the kind of change that it writes. Immutable. */
final class WriteStatement {
    final WriteTarget target;
    final RoutedRow.Op op;
    final RowStatement sql;

    WriteStatement(WriteTarget target, RoutedRow.Op op, RowStatement sql) {
        this.target = target;
        this.op = op;
        this.sql = sql;
    }

    /** Whether a replay that applies older changes after this one still gives the correct rows. */
    boolean isReplayable() {
        return op != RoutedRow.Op.INSERT
                && op != RoutedRow.Op.EXECUTE
                && sql.lackedColumn == null
                && (op == RoutedRow.Op.TRUNCATE
                        || target.placement.order() != Placement.Order.STRICT);
    }
}
