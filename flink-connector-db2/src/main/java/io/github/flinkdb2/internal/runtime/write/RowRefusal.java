// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.internal.sql.SqlCondition;
import org.jspecify.annotations.Nullable;

/** Takes the rows that Db2 or its driver refuses. It throws if bad rows are not tolerated. */
interface RowRefusal {
    void refuse(PendingRow row, String reason, @Nullable Throwable cause);

    /** For a partial row that could only have updated a row, and found none. */
    default void refuseAsNew(PendingRow row, @Nullable String lackedColumn) {
        refuse(
                row,
                "The row is new, and has no value for the NOT NULL column "
                        + lackedColumn
                        + " "
                        + SqlCondition.NULL_NOT_ALLOWED.cite()
                        + ". Send that column, or give it a default.",
                null);
    }
}
