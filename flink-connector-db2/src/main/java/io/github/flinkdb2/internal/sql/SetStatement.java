// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The statements that write many rows at once, through a temporary table. Immutable. */
@Internal
public final class SetStatement {
    /** Makes the temporary table anew, without rows. */
    public final SqlText declare;

    /** Inserts one row into the temporary table. */
    public final RowStatement fill;

    /** Selects a row that the target lacks. It is set if {@link #apply} cannot insert. */
    public final @Nullable SqlText findNewRow;

    public final SqlText apply;

    /** The position of the version that {@link #apply} tests, or -1. */
    public final int versionColumn;

    SetStatement(
            SqlText declare,
            RowStatement fill,
            @Nullable SqlText findNewRow,
            SqlText apply,
            int versionColumn) {
        this.declare = declare;
        this.fill = fill;
        this.findNewRow = findNewRow;
        this.apply = apply;
        this.versionColumn = versionColumn;
    }
}
