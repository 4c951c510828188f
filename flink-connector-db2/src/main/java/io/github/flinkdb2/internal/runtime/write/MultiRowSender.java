// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.jdbc.ValueBinder;
import io.github.flinkdb2.internal.sql.RowStatement;
import io.github.flinkdb2.internal.sql.SqlFailure;
import java.sql.BatchUpdateException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Sends rows as a JDBC batch of statements that have many rows each. */
final class MultiRowSender implements Shortcut {
    private final Db2Session session;
    private final RowStatement sql;
    private final int size;
    private final ValueBinder binder = new ValueBinder();

    MultiRowSender(Db2Session session, RowStatement sql, int size) {
        this.session = session;
        this.sql = sql;
        this.size = size;
    }

    @Override
    public int rowsPerStatement() {
        return size;
    }

    /** A statement writes all its rows or none, so the rows of a failed one can be sent again. */
    @Override
    public void write(List<PendingRow> rows, List<PendingRow> left) throws SQLException {
        int statements = rows.size() / size;
        PreparedStatement statement;
        try {
            statement = bind(rows, statements);
        } catch (SQLException e) {
            left.addAll(rows);
            throw e;
        }
        try {
            statement.executeBatch();
        } catch (BatchUpdateException e) {
            int[] counts = e.getUpdateCounts();
            if (counts == null) {
                // Without them no row can be sent again, as an append could be repeated.
                throw SqlFailure.of(e).toException("Writing a batch");
            }
            for (int i = 0; i < statements; i++) {
                if (i >= counts.length || counts[i] == Statement.EXECUTE_FAILED) {
                    left.addAll(rows.subList(i * size, (i + 1) * size));
                }
            }
            throw e;
        } catch (SQLException e) {
            // JDBC reports any batch that has begun to run with the exception above.
            left.addAll(rows.subList(0, statements * size));
            throw e;
        } finally {
            left.addAll(rows.subList(statements * size, rows.size()));
        }
    }

    private PreparedStatement bind(List<PendingRow> rows, int statements) throws SQLException {
        PreparedStatement statement = session.prepare(requireNonNull(sql.multiRow).of(size));
        // An error may have left statements in the batch.
        statement.clearBatch();
        for (int i = 0; i < statements * size; i++) {
            binder.bindRow(
                    statement,
                    1 + i % size * sql.markers.length,
                    sql,
                    sql.nullTypes,
                    rows.get(i).values);
            if ((i + 1) % size == 0) {
                statement.addBatch();
            }
        }
        return statement;
    }
}
