// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.admin;

import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.schema.BookkeepingTable;
import io.github.flinkdb2.internal.sql.BookkeepingLayout;
import io.github.flinkdb2.internal.sql.SyncStatusRow;
import io.github.flinkdb2.internal.sql.SyncStatusSql;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.function.FunctionWithException;

/** The table through which db2-sync's job and its commands talk to each other. */
@Internal
public final class SyncStatusTable {
    private static final int ROWS_PER_COMMIT = 100;

    private final Db2Connection connection;
    private final BookkeepingTable table;
    private final SyncStatusSql sql;

    SyncStatusTable(Db2Access db2, String name) {
        connection = db2.connection();
        table = new BookkeepingTable(db2, BookkeepingLayout.SYNC_STATUS, name);
        sql = new SyncStatusSql(table.name());
    }

    public void ensure() {
        table.ensure();
    }

    /** All rows by their id. There are none if the table does not exist. */
    public Map<String, SyncStatusRow> read() {
        Map<String, SyncStatusRow> rows = new HashMap<>();
        if (table.exists()) {
            call(session -> session.query(sql.all(), SyncStatusSql::read))
                    .forEach(row -> rows.put(row.id, row));
        }
        return rows;
    }

    /** Writes the rows. It leaves a stored repair or served request alone if a row has none. */
    public void write(Collection<SyncStatusRow> rows) {
        // One commit for each row would be slow, and one for all could escalate the locks.
        List<SyncStatusRow> all = List.copyOf(rows);
        for (int from = 0; from < all.size(); from += ROWS_PER_COMMIT) {
            List<SyncStatusRow> part =
                    all.subList(from, Math.min(from + ROWS_PER_COMMIT, all.size()));
            call(
                    session ->
                            session.inTransaction(
                                    () -> {
                                        for (SyncStatusRow row : part) {
                                            write(session, row);
                                        }
                                        return true;
                                    }));
        }
    }

    private void write(Db2Session session, SyncStatusRow row) throws SQLException {
        if (!session.changesRow(sql.updateState(row))) {
            session.update(sql.insert(row));
            session.update(sql.updateState(row));
        }
        if (row.repairedAt != null) {
            session.update(sql.updateRepair(row, row.repairedAt));
        }
        if (row.served > 0) {
            session.update(sql.updateServed(row));
        }
    }

    public void delete(String id) {
        call(session -> session.changesRow(sql.delete(id)));
    }

    public void request(String id) {
        call(session -> session.changesRow(sql.request(id)));
    }

    /** The number of the latest request of each of the run's rows that has an open one. */
    public Map<String, Long> openRequests(String run) {
        Map<String, Long> requests = new HashMap<>();
        call(session ->
                        session.query(
                                sql.openRequests(run),
                                row -> Map.entry(row.getString(1), row.getLong(2))))
                .forEach(request -> requests.put(request.getKey(), request.getValue()));
        return requests;
    }

    public int rowsOf(String run) {
        return call(session -> session.query(sql.countOf(run), row -> row.getInt(1))).get(0);
    }

    private <R> R call(FunctionWithException<Db2Session, R, SQLException> work) {
        return connection.call("Using " + table.name(), work);
    }
}
