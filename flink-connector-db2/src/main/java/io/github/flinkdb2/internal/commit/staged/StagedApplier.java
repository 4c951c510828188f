// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.staged;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.commit.LostRows;
import io.github.flinkdb2.internal.commit.StagedFlush;
import io.github.flinkdb2.internal.commit.Writes;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.sql.BookkeepingSql;
import io.github.flinkdb2.internal.sql.SqlCondition;
import io.github.flinkdb2.internal.sql.SqlFailure;
import java.sql.SQLException;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies the staged rows of one attempt, in order and in small transactions. Each transaction
 * first moves the attempt's marker, which counts the applied rows. So a repeated call does nothing,
 * and when several subtasks apply the same rows, only one of them gets to write each.
 */
final class StagedApplier {
    private static final Logger LOG = LoggerFactory.getLogger(StagedApplier.class);

    /** More would mean that the table is restricted for another reason than a pending REORG. */
    private static final int MAX_REORGS = 5;

    private final SinkConfig config;
    private final Db2Connection connection;
    private final StagingTable staging;
    private final StagedFlush.Reader reader;
    private final BookkeepingSql markers;
    private final UUID attempt;
    private int maxRows;

    StagedApplier(Db2Access db2, StagingTable staging, StagedFlush.Reader reader, UUID attempt) {
        this.config = db2.config();
        this.connection = db2.connection();
        this.staging = staging;
        this.reader = reader;
        this.markers = new BookkeepingSql(staging.markers);
        this.attempt = attempt;
        this.maxRows = config.maxFlushRows();
    }

    /** Returns once the attempt's rows up to this one are committed in their tables. */
    void applyUpTo(long lastRow) {
        while (lastRow > 0) {
            Long applied =
                    connection.call("Reading " + staging.markers, this::readMarker).orElse(null);
            if (applied == null) {
                reportLost("their commit marker is missing from " + staging.markers);
                staging.discard(attempt, 0, lastRow);
                // The attempt's later rows can still be applied.
                staging.addMarker(attempt, lastRow);
                return;
            } else if (applied >= lastRow) {
                return;
            }
            StagingTable.Content next =
                    connection
                            .call(
                                    "Reading " + staging.name,
                                    session -> staging.next(session, attempt, applied, lastRow))
                            .orElse(null);
            if (next != null && next.rows.afterRow <= applied) {
                apply(next.rows, next.read(reader), applied);
            } else {
                connection.run(
                        "Reading " + staging.name,
                        session -> session.inTransaction(() -> passGap(session, applied, lastRow)));
            }
        }
    }

    private Optional<Long> readMarker(Db2Session session) throws SQLException {
        return session.query(markers.findLaterMarker(attempt, -1), row -> row.getLong(1)).stream()
                .findFirst();
    }

    /** Rows can be missing because another subtask is applying them. The marker's lock tells. */
    private boolean passGap(Db2Session session, long applied, long lastRow) throws SQLException {
        if (!session.changesRow(markers.moveMarker(attempt, applied, applied))) {
            return false;
        }
        long gapEnd =
                staging.next(session, attempt, applied, lastRow)
                        .map(next -> next.rows.afterRow)
                        .orElse(lastRow);
        if (gapEnd > applied) {
            reportLost((gapEnd - applied) + " of them are missing from " + staging.name);
            session.update(markers.moveMarker(attempt, applied, gapEnd));
        }
        return true;
    }

    /** Applies the rest of a flush, unless another subtask gets there first. */
    private void apply(StagedRows rows, StagedFlush flush, long applied) {
        int reorgs = 0;
        for (long from = applied; from < rows.lastRow; ) {
            if (connection.isStopping()) {
                throw new Db2SinkException("Stopped while applying staged rows.");
            }
            long to = Math.min(rows.lastRow, from + maxRows);
            try {
                if (!commitPart(rows, flush, from, to)) {
                    return;
                }
                from = to;
            } catch (BadInputException e) {
                throw new BadInputException(
                        e.getMessage()
                                + " The rows stay in "
                                + staging.name
                                + ", and are applied when the job is restored.",
                        e.getCause());
            } catch (Db2SinkException e) {
                if (to - from > 1 && SqlFailure.isBehind(e, StagedApplier::isFull)) {
                    // A replay cannot make a staged flush smaller, so it is split here.
                    maxRows = (int) (to - from) / 2;
                    LOG.warn(
                            "Applying at most {} rows in a transaction. {}",
                            maxRows,
                            e.getMessage());
                } else if (SqlFailure.isBehind(e, cause -> cause.is(SqlCondition.TABLE_RESTRICTED))
                        && ++reorgs <= MAX_REORGS) {
                    flush.reorganize();
                } else {
                    throw e;
                }
            }
        }
    }

    /** Returns false if the marker had already moved, which an unanswered commit can also cause. */
    private boolean commitPart(StagedRows rows, StagedFlush flush, long from, long to) {
        Writes part = flush.part((int) (from - rows.afterRow), (int) (to - rows.afterRow));
        boolean splittable = to - from > 1;
        boolean written =
                connection.call(
                        "Applying staged rows",
                        failure -> failure.isRetryable() && !(splittable && isFull(failure)),
                        session ->
                                session.inTransaction(() -> write(session, rows, part, from, to)));
        if (written) {
            part.applied();
        }
        return written;
    }

    private boolean write(Db2Session session, StagedRows rows, Writes part, long from, long to)
            throws SQLException {
        if (!session.changesRow(markers.moveMarker(attempt, from, to))) {
            return false;
        }
        part.sendTo(session);
        if (to == rows.lastRow) {
            staging.remove(session, rows);
        }
        return true;
    }

    private static boolean isFull(SqlFailure failure) {
        return failure.kind() == SqlFailure.Kind.FULL;
    }

    private void reportLost(String evidence) {
        String loss =
                String.format(
                        "Staged rows of the attempt %s belong to a completed checkpoint, but %s."
                                + " These rows are lost.",
                        attempt, evidence);
        LostRows.report(config, loss);
    }
}
