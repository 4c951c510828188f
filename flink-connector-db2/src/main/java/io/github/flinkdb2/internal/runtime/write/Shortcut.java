// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import java.sql.SQLException;
import java.util.List;

/** A way to write rows that may be faster than their plain statement, and need not write all. */
interface Shortcut {
    /**
     * Adds the rows that it has not written to {@code left}. If it throws an error that spares the
     * transaction, it has added them too.
     */
    void write(List<PendingRow> rows, List<PendingRow> left) throws SQLException;

    /** The number of rows in each of its statements. */
    int rowsPerStatement();
}
