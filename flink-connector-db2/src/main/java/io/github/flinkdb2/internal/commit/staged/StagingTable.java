// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.staged;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.commit.StagedFlush;
import io.github.flinkdb2.internal.commit.Writes;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.model.MessageBytes;
import io.github.flinkdb2.internal.schema.BookkeepingTable;
import io.github.flinkdb2.internal.sql.BookkeepingLayout;
import io.github.flinkdb2.internal.sql.BookkeepingSql;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.DdlSql;
import io.github.flinkdb2.internal.sql.InspectionSql;
import io.github.flinkdb2.internal.sql.SqlCondition;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.SqlText;
import io.github.flinkdb2.internal.sql.StagingSql;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.util.function.FunctionWithException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A sink's staging table, with one row for each flush. It exists only while it may be needed: a
 * writer creates it for a flush, and the last subtask to end drops it.
 */
@Internal
public final class StagingTable {
    private static final Logger LOG = LoggerFactory.getLogger(StagingTable.class);
    private static final int FORMAT = 2;
    private static final int MAX_CREATES = 5;

    final TableName name;
    final TableName markers;
    private final Db2Access db2;
    private final Db2Connection connection;
    private final BookkeepingTable definition;
    private final StagingSql sql;
    private boolean known;

    StagingTable(Db2Access db2, TableName name, TableName markers) {
        this.db2 = db2;
        this.connection = db2.connection();
        this.name = name;
        this.markers = markers;
        this.definition = new BookkeepingTable(db2, BookkeepingLayout.STAGING, name);
        this.sql = new StagingSql(name);
    }

    /** The table that belongs to the sink's prefix. */
    public static StagingTable of(Db2Access db2) {
        TableName markers = BookkeepingTable.ofMarkers(db2).name();
        String prefix = db2.config().get(Db2SinkOptions.TRANSACTIONAL_ID_PREFIX);
        return new StagingTable(db2, StagingSql.nameOf(prefix, markers), markers);
    }

    public TableName name() {
        return name;
    }

    /** Stores a flush in a transaction of its own. */
    void add(StagedRows rows, Writes flush) {
        DataOutputSerializer bytes = new DataOutputSerializer(1024);
        try {
            flush.stage(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        SqlText insert =
                sql.insert(
                        rows.attempt().toString(),
                        rows.lastRow,
                        flush.size(),
                        rows.subtask(),
                        rows.begunAfterCheckpoint(),
                        FORMAT,
                        bytes.getCopyOfBuffer());
        for (int tries = 1; ; tries++) {
            if (!known) {
                definition.ensure();
                known = true;
            }
            try {
                insertOnce("Staging rows in " + name, insert);
                return;
            } catch (Db2SinkException e) {
                if (!isMissing(e) || tries == MAX_CREATES) {
                    throw e;
                }
                known = false;
                connection.disconnect();
            }
        }
    }

    /** Gives an attempt the marker that counts its applied rows. */
    void addMarker(UUID attempt, long applied) {
        new BookkeepingTable(db2, BookkeepingLayout.COMMIT_MARKERS, markers).ensure();
        String prefix = db2.config().get(Db2SinkOptions.TRANSACTIONAL_ID_PREFIX);
        insertOnce(
                "Writing to " + markers,
                new BookkeepingSql(markers).insertMarker(attempt, applied, prefix));
    }

    /** The key holds the attempt, so a duplicate is an earlier try whose answer was lost. */
    private void insertOnce(String action, SqlText insert) {
        connection.run(
                action,
                session -> {
                    try {
                        session.update(insert);
                    } catch (SQLException e) {
                        if (!SqlFailure.of(e).is(SqlCondition.DUPLICATE_KEY)) {
                            throw e;
                        }
                    }
                });
    }

    /** The staged flushes, each attempt's in order. */
    List<StagedRows> flushes() {
        if (!known && !definition.exists()) {
            return List.of();
        }
        return connection.call(
                "Reading " + name, session -> select(session, sql.list(), StagingTable::rowsOf));
    }

    /** The attempt's first flush with a row in the range, if there is one. */
    Optional<Content> next(Db2Session session, UUID attempt, long afterRow, long lastRow)
            throws SQLException {
        return select(session, sql.next(attempt, afterRow, lastRow), Content::new).stream()
                .findFirst();
    }

    void remove(Db2Session session, StagedRows flush) throws SQLException {
        session.update(sql.delete(flush.attempt(), flush.lastRow));
    }

    void discard(UUID attempt, long afterRow, long lastRow) {
        discard(
                flushes().stream()
                        .filter(flush -> flush.attempt().equals(attempt))
                        .filter(flush -> flush.afterRow >= afterRow && flush.lastRow <= lastRow)
                        .collect(Collectors.toList()));
    }

    /** Removes flushes without applying them, each in its own transaction. */
    void discard(List<StagedRows> flushes) {
        for (StagedRows flush : flushes) {
            // Once this attempt is stopped, the list may hold its successor's flushes.
            if (!connection.isStopping()) {
                connection.run("Removing rows from " + name, session -> remove(session, flush));
            }
        }
    }

    /**
     * Leaves a table that the user created, since the sink may not be allowed to create it again.
     */
    void dropIfEmpty() {
        known = false;
        try {
            if (db2.catalog().read(name).filter(Db2Table::isCreatedBySink).isPresent()) {
                connection.run("Dropping " + name, this::dropIfEmpty);
            }
        } catch (Db2SinkException e) {
            if (!isMissing(e)) {
                LOG.warn("The staging table stays, which does no harm. {}", e.getMessage());
            }
        }
    }

    private void dropIfEmpty(Db2Session session) throws SQLException {
        // The first look spares the writers that still run a wait for the lock.
        if (!session.findsRow(InspectionSql.anyRow(name))) {
            session.inTransaction(
                    () -> {
                        session.execute(sql.lock());
                        if (!session.findsRow(InspectionSql.anyRow(name))) {
                            session.execute(DdlSql.dropTable(name));
                        }
                        return true;
                    });
        }
    }

    /** A table that was dropped has no rows. */
    private static <R> List<R> select(
            Db2Session session,
            SqlText query,
            FunctionWithException<ResultSet, R, SQLException> reader)
            throws SQLException {
        try {
            return session.query(query, reader);
        } catch (SQLException e) {
            if (SqlFailure.of(e).is(SqlCondition.TABLE_MISSING)) {
                return List.of();
            }
            throw e;
        }
    }

    private static boolean isMissing(Db2SinkException e) {
        return SqlFailure.isBehind(e, failure -> failure.is(SqlCondition.TABLE_MISSING));
    }

    private static StagedRows rowsOf(ResultSet row) throws SQLException {
        UUID attempt = UUID.fromString(row.getString(1));
        long lastRow = row.getLong(2);
        long afterRow = lastRow - row.getInt(3);
        return new StagedRows(attempt, row.getInt(4), row.getLong(5), afterRow, lastRow);
    }

    /** One flush as it is stored. */
    static final class Content {
        final StagedRows rows;
        private final int format;
        private final byte[] bytes;

        private Content(ResultSet row) throws SQLException {
            this.rows = rowsOf(row);
            this.format = row.getInt(6);
            this.bytes = row.getBytes(7);
        }

        StagedFlush read(StagedFlush.Reader reader) {
            try {
                if (format < 1 || format > FORMAT) {
                    throw MessageBytes.unknownVersion("flush", format);
                }
                return reader.read(format, new DataInputDeserializer(bytes));
            } catch (IOException e) {
                throw new BadInputException(
                        "The staged flush " + rows + " cannot be read. " + e.getMessage(), e);
            }
        }
    }
}
