// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.commit.CommitProtocol;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.jdbc.ValueBinder;
import io.github.flinkdb2.internal.model.RejectedRow;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowValues;
import io.github.flinkdb2.internal.sql.Db2Limits;
import io.github.flinkdb2.internal.sql.RowStatement;
import io.github.flinkdb2.internal.sql.SqlCondition;
import io.github.flinkdb2.internal.sql.SqlFailure;
import java.sql.BatchUpdateException;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sends one buffer to Db2 on the I/O thread. It can send all of it again after a rollback. */
final class BufferFlush implements CommitProtocol.Writes {

    private static final String END_OF_DAY_LOST =
            "IBM's driver would send 24:00:00 as 00:00:00. Write its marker as CAST(CAST(? AS"
                    + " VARCHAR(8)) AS TIME).";

    private final List<StatementBatch> batches;
    private final List<RejectedRow> refusedByClient;
    private final BadRows badRows;
    private final ValueBinder binder = new ValueBinder();
    private final List<RejectedRow> rejections = new ArrayList<>();
    private final Map<StatementBatch, Integer> refusedOfBatch = new IdentityHashMap<>();

    BufferFlush(List<StatementBatch> batches, List<RejectedRow> refusedByClient, BadRows badRows) {
        this.batches = batches;
        this.refusedByClient = refusedByClient;
        this.badRows = badRows;
    }

    @Override
    public void sendTo(Db2Session session) {
        rejections.clear();
        rejections.addAll(refusedByClient);
        refusedOfBatch.clear();
        batches.forEach(batch -> send(session, batch));
        int rejected = rejections.size();
        Optional<StatementBatch> letters = badRows.lettersFor(rejections);
        letters.ifPresent(batch -> send(session, batch));
        if (rejections.size() > rejected) {
            throw new BadInputException(
                    "The dead-letter table refused a bad row. " + rejections.get(rejected).problem);
        }
    }

    @Override
    public boolean isReplayable() {
        return (rejections.isEmpty() || !badRows.keepsDeadLetters())
                && batches.stream().allMatch(batch -> batch.statement.isReplayable());
    }

    /** Updates the metrics. Call it only once the flush can no longer be retried. */
    void record(WriterMetrics metrics) {
        for (StatementBatch batch : batches) {
            int refused = refusedOfBatch.getOrDefault(batch, 0);
            metrics.written(batch.statement, batch.rows.size() - refused);
        }
        badRows.record(rejections);
    }

    private void send(Db2Session session, StatementBatch batch) {
        try {
            PreparedStatement statement = session.prepare(batch.statement.sql.text);
            int[] nullTypes =
                    batch.statement.op == RoutedRow.Op.EXECUTE
                            ? markerTypes(statement, batch)
                            : batch.statement.sql.nullTypes;
            for (int sent = 0; sent < batch.rows.size(); ) {
                int end = Math.min(sent + Db2Limits.MAX_BATCH_ROWS, batch.rows.size());
                sent +=
                        sendBatch(
                                session,
                                statement,
                                batch,
                                nullTypes,
                                batch.rows.subList(sent, end));
            }
        } catch (SQLException e) {
            throw SqlFailure.of(e).toException("Writing to " + batch.statement.target.name);
        }
    }

    private static int[] markerTypes(PreparedStatement statement, StatementBatch batch)
            throws SQLException {
        ParameterMetaData markers = statement.getParameterMetaData();
        int[] types = new int[markers.getParameterCount()];
        RowStatement sql = batch.statement.sql;
        if (types.length != sql.markers.length) {
            String text = RowValues.show(sql.text.toString());
            throw new BadInputException(
                    String.format(
                            "The statement %s has %s markers, but %s gives %s values. Give one"
                                    + " value for each marker.",
                            text, types.length, batch.statement.target.name, sql.markers.length));
        }
        for (int i = 0; i < types.length; i++) {
            types[i] = markers.getParameterType(i + 1);
        }
        return types;
    }

    /** Returns how many of the rows were written or rejected. The caller sends the rest again. */
    private int sendBatch(
            Db2Session session,
            PreparedStatement statement,
            StatementBatch batch,
            int[] nullTypes,
            List<PendingRow> rows)
            throws SQLException {
        int bound = 0;
        try {
            for (; bound < rows.size(); bound++) {
                if (losesEndOfDay(batch.statement, nullTypes, rows.get(bound))) {
                    if (bound > 0) {
                        break;
                    }
                    refuse(batch, rows.get(0), END_OF_DAY_LOST, null);
                    return 1;
                }
                binder.bindRow(statement, batch.statement.sql, nullTypes, rows.get(bound).values);
                statement.addBatch();
            }
        } catch (SQLException e) {
            // If the driver refused a value, the rows before it are sent first.
            if (SqlFailure.of(e).kind() != SqlFailure.Kind.BAD_ROW) {
                throw e;
            } else if (bound == 0) {
                refuse(batch, rows.get(0), SqlFailure.of(e).describe(), e);
                return 1;
            }
        }
        try {
            checkCounts(session, batch, rows, statement.executeBatch());
            return bound;
        } catch (BatchUpdateException e) {
            if (SqlFailure.of(e).kind() != SqlFailure.Kind.BAD_ROW || e.getUpdateCounts() == null) {
                throw e;
            }
            statement.clearBatch();
            if (SqlFailure.failedAsAWhole(e, bound)) {
                for (PendingRow row : rows.subList(0, bound)) {
                    sendBatch(session, statement, batch, nullTypes, List.of(row));
                }
                return bound;
            }
            return refuseFailedRows(session, batch, rows.subList(0, bound), e);
        }
    }

    /** Only in the user's own statement can 24:00:00 meet a TIME marker. */
    private static boolean losesEndOfDay(WriteStatement statement, int[] types, PendingRow row) {
        return statement.op == RoutedRow.Op.EXECUTE
                && IntStream.range(0, types.length)
                        .anyMatch(
                                i ->
                                        types[i] == Types.TIME
                                                && Db2Limits.END_OF_DAY.equals(row.values[i]));
    }

    /** Refuses the rows that an update did not find. */
    private void checkCounts(
            Db2Session session, StatementBatch batch, List<PendingRow> rows, int[] counts)
            throws SQLException {
        RowStatement lookUp = batch.statement.sql.lookUp;
        for (int i = 0; lookUp != null && i < counts.length; i++) {
            // IBM's driver passes on any negative count that the server gives.
            boolean unknown = counts[i] < 0 && counts[i] != Statement.EXECUTE_FAILED;
            if (unknown ? !exists(session, lookUp, rows.get(i)) : counts[i] == 0) {
                refuse(
                        batch,
                        rows.get(i),
                        "The row is new, and has no value for the NOT NULL column "
                                + batch.statement.sql.lackedColumn
                                + " "
                                + SqlCondition.NULL_NOT_ALLOWED.cite()
                                + ". Send that column, or give it a default.",
                        null);
            }
        }
    }

    /** Asks for the row, since a second update would fire triggers again. */
    private boolean exists(Db2Session session, RowStatement lookUp, PendingRow row)
            throws SQLException {
        PreparedStatement query = session.prepare(lookUp.text);
        binder.bindRow(query, lookUp, lookUp.nullTypes, row.values);
        try (ResultSet found = query.executeQuery()) {
            return found.next();
        }
    }

    /** IBM's driver continues after a bad row. Others may stop, with fewer counts than rows. */
    private int refuseFailedRows(
            Db2Session session, StatementBatch batch, List<PendingRow> rows, BatchUpdateException e)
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
            refuse(batch, rows.get(failed[i]), cause.describe(), e);
        }
        checkCounts(session, batch, rows, counts);
        return dealtWith;
    }

    private void refuse(
            StatementBatch batch, PendingRow row, String reason, @Nullable Throwable cause) {
        String problem = row.target.describeRow(row.values, row.target.key) + ": " + reason;
        rejections.add(badRows.reject(row.target.name, row.origin, problem, row.event, cause));
        refusedOfBatch.merge(batch, 1, Integer::sum);
    }
}
