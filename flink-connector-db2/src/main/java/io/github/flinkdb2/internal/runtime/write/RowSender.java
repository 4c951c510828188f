// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.jdbc.ValueBinder;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowValues;
import io.github.flinkdb2.internal.sql.Db2Limits;
import io.github.flinkdb2.internal.sql.RowStatement;
import io.github.flinkdb2.internal.sql.SqlFailure;
import java.sql.BatchUpdateException;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.stream.IntStream;

/** Sends rows as JDBC batches of a one-row statement, and finds those that Db2 refuses. */
final class RowSender {
    private static final String END_OF_DAY_LOST =
            "IBM's driver would send 24:00:00 as 00:00:00. Write its marker as CAST(CAST(? AS"
                    + " VARCHAR(8)) AS TIME).";

    private final Db2Session session;
    private final WriteStatement write;
    private final RowRefusal refusal;
    private final PreparedStatement statement;
    private final int[] nullTypes;
    private final ValueBinder binder = new ValueBinder();

    RowSender(Db2Session session, WriteStatement write, RowRefusal refusal) throws SQLException {
        this.session = session;
        this.write = write;
        this.refusal = refusal;
        this.statement = session.prepare(write.sql.text);
        this.nullTypes =
                write.op == RoutedRow.Op.EXECUTE
                        ? markerTypes(statement, write)
                        : write.sql.nullTypes;
    }

    void send(List<PendingRow> rows) throws SQLException {
        for (int sent = 0; sent < rows.size(); ) {
            sent +=
                    sendBatch(
                            rows.subList(
                                    sent, Math.min(sent + Db2Limits.MAX_BATCH_ROWS, rows.size())));
        }
    }

    private static int[] markerTypes(PreparedStatement statement, WriteStatement write)
            throws SQLException {
        ParameterMetaData markers = statement.getParameterMetaData();
        int[] types = new int[markers.getParameterCount()];
        if (types.length != write.sql.markers.length) {
            String text = RowValues.show(write.sql.text.toString());
            throw new BadInputException(
                    String.format(
                            "The statement %s has %s markers, but %s gives %s values. Give one"
                                    + " value for each marker.",
                            text, types.length, write.target.name, write.sql.markers.length));
        }
        for (int i = 0; i < types.length; i++) {
            types[i] = markers.getParameterType(i + 1);
        }
        return types;
    }

    /** Returns how many of the rows were written or rejected. The caller sends the rest again. */
    private int sendBatch(List<PendingRow> rows) throws SQLException {
        int bound = 0;
        try {
            for (; bound < rows.size(); bound++) {
                if (losesEndOfDay(rows.get(bound))) {
                    if (bound > 0) {
                        break;
                    }
                    refusal.refuse(rows.get(0), END_OF_DAY_LOST, null);
                    return 1;
                }
                binder.bindRow(statement, write.sql, nullTypes, rows.get(bound).values);
                statement.addBatch();
            }
        } catch (SQLException e) {
            // If the driver refused a value, the rows before it are sent first.
            if (SqlFailure.of(e).kind() != SqlFailure.Kind.BAD_ROW) {
                throw e;
            } else if (bound == 0) {
                refusal.refuse(rows.get(0), SqlFailure.of(e).describe(), e);
                return 1;
            }
        }
        try {
            checkCounts(rows, statement.executeBatch());
            return bound;
        } catch (BatchUpdateException e) {
            if (SqlFailure.of(e).kind() != SqlFailure.Kind.BAD_ROW || e.getUpdateCounts() == null) {
                throw e;
            }
            statement.clearBatch();
            if (SqlFailure.failedAsAWhole(e, bound)) {
                for (PendingRow row : rows.subList(0, bound)) {
                    sendBatch(List.of(row));
                }
                return bound;
            }
            return refuseFailedRows(rows.subList(0, bound), e);
        }
    }

    /** Only in the user's own statement can 24:00:00 meet a TIME marker. */
    private boolean losesEndOfDay(PendingRow row) {
        return write.op == RoutedRow.Op.EXECUTE
                && IntStream.range(0, nullTypes.length)
                        .anyMatch(
                                i ->
                                        nullTypes[i] == Types.TIME
                                                && Db2Limits.END_OF_DAY.equals(row.values[i]));
    }

    /** Refuses the rows that an update did not find. */
    private void checkCounts(List<PendingRow> rows, int[] counts) throws SQLException {
        RowStatement lookUp = write.sql.lookUp;
        for (int i = 0; lookUp != null && i < counts.length; i++) {
            // IBM's driver passes on any negative count that the server gives.
            boolean unknown = counts[i] < 0 && counts[i] != Statement.EXECUTE_FAILED;
            if (unknown ? !exists(lookUp, rows.get(i)) : counts[i] == 0) {
                refusal.refuseAsNew(rows.get(i), write.sql.lackedColumn);
            }
        }
    }

    /** Asks for the row, since a second update would fire triggers again. */
    private boolean exists(RowStatement lookUp, PendingRow row) throws SQLException {
        PreparedStatement query = session.prepare(lookUp.text);
        binder.bindRow(query, lookUp, lookUp.nullTypes, row.values);
        try (ResultSet found = query.executeQuery()) {
            return found.next();
        }
    }

    /** IBM's driver continues after a bad row. Others may stop, with fewer counts than rows. */
    private int refuseFailedRows(List<PendingRow> rows, BatchUpdateException e)
            throws SQLException {
        int[] counts = e.getUpdateCounts();
        int dealtWith = Math.min(counts.length + 1, rows.size());
        int[] failed =
                IntStream.range(0, dealtWith)
                        .filter(i -> i == counts.length || counts[i] == Statement.EXECUTE_FAILED)
                        .toArray();
        if (failed.length == 0) {
            throw e;
        }
        List<SqlFailure> causes = SqlFailure.entriesOf(e);
        for (int i = 0; i < failed.length; i++) {
            SqlFailure cause = causes.size() == failed.length ? causes.get(i) : SqlFailure.of(e);
            refusal.refuse(rows.get(failed[i]), cause.describe(), e);
        }
        checkCounts(rows, counts);
        return dealtWith;
    }
}
