// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.jdbc.ValueBinder;
import io.github.flinkdb2.internal.sql.Db2Limits;
import io.github.flinkdb2.internal.sql.SetStatement;
import io.github.flinkdb2.internal.sql.SqlFailure;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends rows to a column-organized table: into a temporary table, and from there with one
 * statement. If Db2 refuses a set, its halves are sent in turn, until the bad rows stand alone.
 */
final class SetSender {
    private final Db2Session session;
    private final WriteStatement write;
    private final SetStatement sql;
    private final RowRefusal refusal;
    private final ValueBinder binder = new ValueBinder();

    SetSender(Db2Session session, WriteStatement write, SetStatement sql, RowRefusal refusal) {
        this.session = session;
        this.write = write;
        this.sql = sql;
        this.refusal = refusal;
    }

    void send(List<PendingRow> rows) throws SQLException {
        for (int sent = 0; sent < rows.size(); ) {
            RowSet set = new RowSet(write.op, sql.versionColumn);
            int end = sent;
            while (end < rows.size() && set.add(rows.get(end))) {
                end++;
            }
            sendOrSplit(set, rows.subList(sent, end));
            sent = end;
        }
    }

    private void sendOrSplit(RowSet set, List<PendingRow> rows) throws SQLException {
        try {
            fill(set.values());
            if (sql.findNewRow == null || !session.findsRow(sql.findNewRow)) {
                session.execute(sql.apply);
                return;
            } else if (rows.size() == 1) {
                refusal.refuseAsNew(rows.get(0), write.sql.lackedColumn);
                return;
            }
        } catch (SQLException e) {
            if (SqlFailure.of(e).kind() != SqlFailure.Kind.BAD_ROW) {
                throw e;
            } else if (rows.size() == 1) {
                refusal.refuse(rows.get(0), SqlFailure.of(e).describe(), e);
                return;
            }
        }
        send(rows.subList(0, rows.size() / 2));
        send(rows.subList(rows.size() / 2, rows.size()));
    }

    private void fill(List<@Nullable Object[]> rows) throws SQLException {
        session.declare(sql, write.target.name);
        PreparedStatement insert = session.prepare(sql.fill.text);
        // A value that the driver refused has left the rows before it in the batch.
        insert.clearBatch();
        for (int i = 1; i <= rows.size(); i++) {
            binder.bindRow(insert, sql.fill, sql.fill.nullTypes, rows.get(i - 1));
            insert.addBatch();
            if (i % Db2Limits.MAX_BATCH_ROWS == 0 || i == rows.size()) {
                insert.executeBatch();
            }
        }
    }
}
