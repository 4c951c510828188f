// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.xa;

import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.sql.BookkeepingSql;
import io.github.flinkdb2.internal.sql.TableName;
import java.sql.SQLException;

/**
 * Db2 gives the same answer to the commit of an unknown Xid whether the branch was committed before
 * or rolled back. A marker row that the branch itself inserted tells the two apart. An attempt's
 * branches commit in order, so only its newest marker is kept.
 */
final class CommitMarkers {
    private CommitMarkers() {}

    static void insert(Db2Session branchSession, TableName table, BranchId branch)
            throws SQLException {
        BookkeepingSql sql = new BookkeepingSql(table);
        branchSession.update(
                sql.insertMarker(branch.attempt(), branch.sequence(), branch.prefix()));
    }

    /** Tries the exact key first: without cur_commit, a range scan may block on a newer marker. */
    static boolean proveCommit(Db2Session session, TableName table, BranchId branch)
            throws SQLException {
        BookkeepingSql sql = new BookkeepingSql(table);
        return session.findsRow(sql.findMarker(branch.attempt(), branch.sequence()))
                || session.findsRow(sql.findLaterMarker(branch.attempt(), branch.sequence()));
    }

    static void prunePrevious(Db2Session session, PreparedBranch committed) throws SQLException {
        if (committed.markerTable != null && committed.previousMarker != PreparedBranch.NO_MARKER) {
            BookkeepingSql sql = new BookkeepingSql(committed.markerTable);
            session.update(sql.deleteMarker(committed.branch.attempt(), committed.previousMarker));
        }
    }
}
