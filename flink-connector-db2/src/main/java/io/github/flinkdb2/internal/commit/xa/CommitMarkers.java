// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.xa;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.xa.Db2Committable;
import java.sql.SQLException;
import java.util.List;

/**
 * Db2 answers a commit of an unknown Xid alike whether the branch was committed before or rolled
 * back. A row that the branch itself inserted tells the two apart. An attempt's branches commit in
 * order, so only its newest marker is kept.
 */
final class CommitMarkers {

    private CommitMarkers() {}

    static RowShape shapeOf(TableName table) {
        return RowShape.ofOwnTable(
                table,
                2,
                Column.of("ATTEMPT", ColumnType.string(36)),
                Column.of("SEQ", ColumnType.BIGINT),
                Column.of("PREFIX", ColumnType.string(BranchId.MAX_PREFIX_BYTES)),
                Column.of("WRITTEN_AT", ColumnType.timestamp(6)));
    }

    static void insert(Db2Session branchSession, TableName table, BranchId branch)
            throws SQLException {
        branchSession.update(
                "INSERT INTO "
                        + table.sql()
                        + " (\"ATTEMPT\", \"SEQ\", \"PREFIX\", \"WRITTEN_AT\") VALUES (?, ?, ?,"
                        + " CURRENT TIMESTAMP)",
                branch.attempt().toString(),
                branch.sequence(),
                branch.prefix());
    }

    /**
     * Tries the exact key first: without cur_commit, a range may wait for a prepared branch's
     * marker.
     */
    static boolean proveCommit(Db2Session session, TableName table, BranchId branch)
            throws SQLException {
        String select =
                "SELECT \"SEQ\" FROM " + table.sql() + " WHERE \"ATTEMPT\" = ? AND \"SEQ\" ";
        for (String test :
                List.of("= ?", "> ? ORDER BY \"ATTEMPT\", \"SEQ\" FETCH FIRST 1 ROWS ONLY")) {
            if (!session.query(
                            select + test,
                            row -> true,
                            branch.attempt().toString(),
                            branch.sequence())
                    .isEmpty()) {
                return true;
            }
        }
        return false;
    }

    /** Deletes by exact key, since a range would wait for the markers of prepared branches. */
    static void prunePrevious(Db2Session session, Db2Committable committed) throws SQLException {
        if (committed.markerTable != null && committed.previousMarker != Db2Committable.NO_MARKER) {
            session.update(
                    "DELETE FROM "
                            + committed.markerTable.sql()
                            + " WHERE \"ATTEMPT\" = ? AND \"SEQ\" = ?",
                    committed.branch.attempt().toString(),
                    committed.previousMarker);
        }
    }
}
