// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import java.util.List;
import java.util.stream.IntStream;
import javax.transaction.xa.Xid;
import org.apache.flink.annotation.Internal;

/** The columns of the sink's bookkeeping tables. Users keep these tables across releases. */
@Internal
public enum BookkeepingLayout {
    COMMIT_MARKERS(
            2,
            text("ATTEMPT", 36),
            Column.of("SEQ", ColumnType.BIGINT),
            text("PREFIX", Xid.MAXBQUALSIZE),
            Column.of("WRITTEN_AT", ColumnType.timestamp(6))),
    SAVE_MODES(
            1,
            text("CLAIM", 36),
            text("TARGET", 260),
            Column.of("APPLIED_AT", ColumnType.timestamp(6))),
    /** The lengths are chosen so that a row fits a 4 KB page. */
    DEAD_LETTERS(
            0,
            Column.of("REJECTED_AT", ColumnType.instant(6)),
            text("TABLE_NAME", 100),
            text("ORIGIN", 200),
            text("ERROR", 600),
            Column.of("EVENT", ColumnType.TEXT)),
    SCHEMA_CHANGES(
            2,
            text("TARGET_ID", 36),
            Column.of("WRITER", ColumnType.INTEGER),
            text("TARGET", 260),
            text("RUN", 36),
            Column.of("CHANGE", ColumnType.BIGINT),
            Column.of("WRITERS", ColumnType.INTEGER),
            Column.of("DONE", ColumnType.SMALLINT)),
    /** One row for each flush of the staged protocol. An attempt numbers its rows from 1. */
    STAGING(
            2,
            text("ATTEMPT", 36),
            Column.of("LAST_ROW", ColumnType.BIGINT),
            Column.of("ROW_COUNT", ColumnType.INTEGER),
            Column.of("SUBTASK", ColumnType.INTEGER),
            Column.of("AFTER_CHECKPOINT", ColumnType.BIGINT),
            Column.of("FORMAT", ColumnType.INTEGER),
            Column.of("FLUSH", ColumnType.BLOB)),

    /** One row for each table that db2-sync follows, and one for each run. */
    SYNC_STATUS(
            1,
            text("ID", 36),
            text("RUN", 36),
            text("SOURCE_TABLE", 130),
            text("TARGET_TABLE", 260),
            text("STATE", 12),
            Column.of("NEEDS_ATTENTION", ColumnType.SMALLINT),
            Column.of("REASON", ColumnType.TEXT),
            Column.of("LAG_MS", ColumnType.BIGINT),
            Column.of("ROWS_KEPT", ColumnType.BIGINT),
            Column.of("UPDATED_AT", ColumnType.timestamp(6)),
            Column.of("REPAIRED_AT_UTC", ColumnType.timestamp(6)),
            Column.of("REPAIR_REASON", ColumnType.TEXT),
            Column.of("ROWS_WRITTEN", ColumnType.BIGINT),
            Column.of("ROWS_DELETED", ColumnType.BIGINT),
            Column.of("REQUESTED", ColumnType.BIGINT),
            Column.of("SERVED", ColumnType.BIGINT));

    private final int keyColumns;
    private final List<Column> columns;

    BookkeepingLayout(int keyColumns, Column... columns) {
        this.keyColumns = keyColumns;
        this.columns = List.of(columns);
    }

    private static Column text(String name, int characters) {
        return Column.of(name, ColumnType.string(characters));
    }

    public List<Column> columns() {
        return columns;
    }

    /** The positions of the primary key's columns. */
    public int[] key() {
        return IntStream.range(0, keyColumns).toArray();
    }
}
