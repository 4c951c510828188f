// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.internal.sql.Db2Limits;

/**
 * How far a table's new rows are believed to be new. A duplicate costs a failed INSERT and a MERGE,
 * so after many of them, as in a replay, rows go straight to MERGE for a while.
 */
final class NewRowTrust {
    private static final int FIRST_ROWS = 100;
    private static final int ROWS_PER_TOLERATED_DUPLICATE = 100;
    private static final int SHORTEST_PAUSE_ROWS = 20_000;
    private static final int LONGEST_PAUSE_ROWS = 1_000_000;

    private boolean confirmed;
    private int nextPauseRows = SHORTEST_PAUSE_ROWS;
    private int rowsToMerge;

    /** Returns how many of these rows are to be merged without trying an INSERT. */
    int distrust(int rows) {
        int merged = Math.min(rows, rowsToMerge);
        rowsToMerge -= merged;
        return merged;
    }

    /** The most rows to insert before the next {@link #record}. */
    int limit() {
        return confirmed ? Db2Limits.MAX_BATCH_ROWS : FIRST_ROWS;
    }

    void record(int rows, int refused) {
        if (refused <= rows / ROWS_PER_TOLERATED_DUPLICATE) {
            nextPauseRows =
                    confirmed ? Math.max(nextPauseRows - rows, SHORTEST_PAUSE_ROWS) : nextPauseRows;
            confirmed = true;
        } else {
            confirmed = false;
            rowsToMerge = nextPauseRows;
            nextPauseRows = Math.min(2 * nextPauseRows, LONGEST_PAUSE_ROWS);
        }
    }
}
