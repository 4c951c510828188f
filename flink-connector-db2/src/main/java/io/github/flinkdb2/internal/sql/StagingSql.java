// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import java.util.UUID;
import org.apache.flink.annotation.Internal;

/** The statements on the staging table of the staged protocol. */
@Internal
public final class StagingSql {
    private static final String NAME_PREFIX = "FLINK_DB2_STAGED_";
    private static final String ENTRY =
            "\"ATTEMPT\", \"LAST_ROW\", \"ROW_COUNT\", \"SUBTASK\", \"AFTER_CHECKPOINT\"";
    private static final String CONTENT = ", \"FORMAT\", \"FLUSH\"";
    private static final String OF_ATTEMPT = " WHERE \"ATTEMPT\" = ? AND \"LAST_ROW\" ";

    private final String table;

    public StagingSql(TableName table) {
        this.table = table.sql();
    }

    /**
     * Each sink has its own table, beside the commit markers. Restored jobs find it by this name.
     */
    public static TableName nameOf(String prefix, TableName markers) {
        return new TableName(markers.schema(), NAME_PREFIX + prefix);
    }

    /** Takes a value for each column of {@link BookkeepingLayout#STAGING}. */
    public SqlText insert(Object... values) {
        String columns = " (" + ENTRY + CONTENT + ")";
        return new SqlText(
                "INSERT INTO " + table + columns + " VALUES (?, ?, ?, ?, ?, ?, ?)", values);
    }

    /** Selects all flushes without their content, each attempt's in order. */
    public SqlText list() {
        return new SqlText(
                "SELECT " + ENTRY + " FROM " + table + " ORDER BY \"ATTEMPT\", \"LAST_ROW\"");
    }

    /** Selects the first flush that ends after one row, and no later than another. */
    public SqlText next(UUID attempt, long afterRow, long lastRow) {
        String range = "BETWEEN ? AND ? ORDER BY \"ATTEMPT\", \"LAST_ROW\" FETCH FIRST 1 ROWS ONLY";
        String select = "SELECT " + ENTRY + CONTENT + " FROM " + table + OF_ATTEMPT + range;
        return new SqlText(select, attempt.toString(), afterRow + 1, lastRow);
    }

    public SqlText delete(UUID attempt, long lastRow) {
        return new SqlText(
                "DELETE FROM " + table + OF_ATTEMPT + "= ?", attempt.toString(), lastRow);
    }

    public SqlText lock() {
        return new SqlText("LOCK TABLE " + table + " IN EXCLUSIVE MODE");
    }
}
