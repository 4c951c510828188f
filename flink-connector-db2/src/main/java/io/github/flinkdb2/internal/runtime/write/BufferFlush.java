// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.jdbc.ValueBinder;
import io.github.flinkdb2.internal.model.RejectedRow;
import io.github.flinkdb2.internal.model.RowValues;
import io.github.flinkdb2.internal.sql.SqlFailure;
import java.sql.BatchUpdateException;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** One buffer on its way to Db2. It can be sent again, whole, after a rollback. I/O thread only. */
@Internal
public final class BufferFlush {
    /** Bounds what the driver copies, and stays below the 32K rows that broke old drivers. */
    private static final int MAX_BATCH_ROWS = 10_000;

    private final List<StatementBatch> runs;
    private final List<RejectedRow> refusedByClient;
    private final BadRows badRows;
    private final ValueBinder binder = new ValueBinder();
    private final List<RejectedRow> rejections = new ArrayList<>();
    private final Map<StatementBatch, Integer> refusedOfRun = new IdentityHashMap<>();

    BufferFlush(List<StatementBatch> runs, List<RejectedRow> refusedByClient, BadRows badRows) {
        this.runs = runs;
        this.refusedByClient = refusedByClient;
        this.badRows = badRows;
    }

    /** Returns whether a replay over the written rows would end in the same rows. */
    public boolean sendTo(Db2Session session) {
        rejections.clear();
        rejections.addAll(refusedByClient);
        refusedOfRun.clear();
        runs.forEach(run -> send(session, run));
        int rejected = rejections.size();
        Optional<StatementBatch> letters = badRows.lettersFor(rejections);
        letters.ifPresent(run -> send(session, run));
        if (rejections.size() > rejected) {
            throw new BadInputException(
                    "The dead-letter table refused a bad row. " + rejections.get(rejected).problem);
        }
        return letters.isEmpty() && runs.stream().allMatch(run -> run.statement.isReplayable());
    }

    /** Counts the rows, once the flush will not be repeated. */
    void record(WriterMetrics metrics) {
        runs.forEach(
                run ->
                        metrics.written(
                                run.statement,
                                run.rows.size() - refusedOfRun.getOrDefault(run, 0)));
        badRows.record(rejections);
    }

    private void send(Db2Session session, StatementBatch run) {
        try {
            PreparedStatement statement = session.prepare(run.statement.sql);
            int[] nullTypes =
                    run.statement.nullTypes == WriteStatement.ASK_THE_DRIVER
                            ? markerTypes(statement, run)
                            : run.statement.nullTypes;
            for (int sent = 0; sent < run.rows.size(); ) {
                sent +=
                        sendBatch(
                                statement,
                                run,
                                nullTypes,
                                run.rows.subList(
                                        sent, Math.min(sent + MAX_BATCH_ROWS, run.rows.size())));
            }
        } catch (SQLException e) {
            throw SqlFailure.of(e).toException("Writing to " + run.statement.target.name);
        }
    }

    private static int[] markerTypes(PreparedStatement statement, StatementBatch run)
            throws SQLException {
        ParameterMetaData markers = statement.getParameterMetaData();
        int[] types = new int[markers.getParameterCount()];
        if (types.length != run.statement.markers.length) {
            throw new BadInputException(
                    "The statement "
                            + RowValues.show(run.statement.sql)
                            + " has "
                            + types.length
                            + " markers, but "
                            + run.statement.target.name
                            + " gives "
                            + run.statement.markers.length
                            + " values. Give one value for each marker.");
        }
        for (int i = 0; i < types.length; i++) {
            types[i] = markers.getParameterType(i + 1);
        }
        return types;
    }

    /** Returns how many of the rows were dealt with. */
    private int sendBatch(
            PreparedStatement statement, StatementBatch run, int[] nullTypes, List<PendingRow> rows)
            throws SQLException {
        int bound = 0;
        try {
            for (; bound < rows.size(); bound++) {
                bind(statement, run.statement.markers, nullTypes, rows.get(bound));
                statement.addBatch();
            }
        } catch (SQLException e) {
            // The driver refused a value. The rows before it go first.
            if (SqlFailure.of(e).kind() != SqlFailure.Kind.BAD_ROW) {
                throw e;
            } else if (bound == 0) {
                refuse(run, rows.get(0), SqlFailure.of(e).describe(), e);
                return 1;
            }
        }
        try {
            checkCounts(run, rows, statement.executeBatch());
            return bound;
        } catch (BatchUpdateException e) {
            if (SqlFailure.of(e).kind() != SqlFailure.Kind.BAD_ROW || e.getUpdateCounts() == null) {
                throw e;
            }
            statement.clearBatch();
            if (failedAsAWhole(e, bound)) {
                for (PendingRow row : rows.subList(0, bound)) {
                    sendBatch(statement, run, nullTypes, List.of(row));
                }
                return bound;
            }
            return refuseFailedRows(run, rows.subList(0, bound), e);
        }
    }

    /** A driver that runs a batch as one statement marks the good rows as failed too. */
    private static boolean failedAsAWhole(BatchUpdateException e, int rows) {
        int[] counts = e.getUpdateCounts();
        return rows > 1
                && counts.length == rows
                && Arrays.stream(counts).allMatch(count -> count == Statement.EXECUTE_FAILED)
                && SqlFailure.entriesOf(e).size() != rows;
    }

    private void bind(PreparedStatement statement, int[] markers, int[] nullTypes, PendingRow row)
            throws SQLException {
        for (int i = 0; i < markers.length; i++) {
            Object value = row.values[markers[i]];
            if (value == null) {
                statement.setNull(i + 1, nullTypes[i]);
            } else {
                try {
                    binder.bind(statement, i + 1, value);
                } catch (NumberFormatException e) {
                    // IBM's driver throws this for NaN in the place of a decimal.
                    throw new SQLException(
                            RowValues.show(value) + " is not a number here.", "22018", e);
                }
            }
        }
    }

    private void checkCounts(StatementBatch run, List<PendingRow> rows, int[] counts) {
        for (int i = 0; run.statement.lackedColumn != null && i < counts.length; i++) {
            if (counts[i] == 0) {
                refuse(
                        run,
                        rows.get(i),
                        "The row is new, and has no value for the NOT NULL column "
                                + run.statement.lackedColumn
                                + " (SQLCODE -407). Send that column, or give it a default.",
                        null);
            }
        }
    }

    /** IBM's driver goes on past a bad row. Another may stop at it, with fewer counts than rows. */
    private int refuseFailedRows(StatementBatch run, List<PendingRow> rows, BatchUpdateException e)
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
            refuse(
                    run,
                    rows.get(failed[i]),
                    (causes.size() == failed.length ? causes.get(i) : SqlFailure.of(e)).describe(),
                    e);
        }
        checkCounts(run, rows, counts);
        return dealtWith;
    }

    private void refuse(
            StatementBatch run, PendingRow row, String reason, @Nullable Throwable cause) {
        rejections.add(
                badRows.reject(
                        row.target.name,
                        row.origin,
                        row.target.describeRow(row.values, row.target.key) + ": " + reason,
                        row.event,
                        cause));
        refusedOfRun.merge(run, 1, Integer::sum);
    }
}
