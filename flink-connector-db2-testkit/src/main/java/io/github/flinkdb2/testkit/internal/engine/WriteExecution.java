// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.engine;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.testkit.internal.sql.BatchFailure;
import io.github.flinkdb2.testkit.internal.sql.H2Errors;
import io.github.flinkdb2.testkit.internal.sql.ParsedSql;
import io.github.flinkdb2.testkit.internal.sql.QualifiedName;
import io.github.flinkdb2.testkit.internal.sql.SqlCode;
import io.github.flinkdb2.testkit.internal.storage.H2Session;
import io.github.flinkdb2.testkit.internal.storage.PaddedKeys;
import io.github.flinkdb2.testkit.internal.storage.TableDefinition;
import io.github.flinkdb2.testkit.internal.storage.TableRegistry;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.h2.api.ErrorCode;
import org.jspecify.annotations.Nullable;

/** Runs INSERT, UPDATE, DELETE or MERGE for some rows, waiting for locks wherever Db2 would. */
final class WriteExecution {

    /** H2 waits briefly at each locked row of a batch, so this limits the delay of an abort. */
    private static final int ROWS_AMONG_OTHER_WRITERS = 1000;

    private final ClientLink link;
    private final DatabaseEngine database;
    private final ParsedSql command;
    private final UnitOfWork transaction;
    private final TableDefinition table;
    private final H2Session session;
    private final PaddedKeys paddedKeys;
    private final boolean isDeclared;
    private final boolean countsLocks;
    private final boolean countsLog;

    WriteExecution(ClientLink link, ParsedSql command) throws SQLException {
        this.link = link;
        this.database = link.database;
        this.transaction = link.transaction();
        this.session = transaction.session(command.currentSchema);
        QualifiedName target = requireNonNull(command.target);
        database.locks.lockForWriting(transaction, target, new LockWait(link));
        this.table = database.catalog.get(target);
        if (table.pendingAlters > 0) {
            throw SqlCode.REORG_PENDING.error("7;" + target);
        }
        if (table.byColumn) {
            link.refuseInBranch(SqlCode.NOT_FOR_COLUMN_TABLES, target.toString());
        }
        this.command = table.withTypedMarkers(command);
        this.paddedKeys = table.paddedKeys();
        this.isDeclared = target.schema.equals(TableRegistry.DECLARED_SCHEMA);
        this.countsLocks = database.lockList.isFixed() && !isDeclared;
        this.countsLog = database.log.isLimited() && !isDeclared;
    }

    private void notice(List<@Nullable Object[]> rows) throws SQLException {
        if (isDeclared) {
            transaction
                    .declaredRows
                    .computeIfAbsent(table.name, name -> new ArrayList<>())
                    .addAll(rows);
        } else {
            paddedKeys.notice(database.storage, command, rows);
            paddedKeys.notice(database.storage, command, rowsOfSource());
        }
    }

    /** The rows that the statement takes from declared temporary tables. */
    private List<@Nullable Object[]> rowsOfSource() {
        List<@Nullable Object[]> rows = new ArrayList<>();
        transaction.declaredRows.forEach(
                (source, declared) ->
                        rows.addAll(command.sql.contains(source.name) ? declared : List.of()));
        return rows;
    }

    private void count(int rows) {
        transaction.changedRows += isDeclared ? 0 : rows;
    }

    int runOne(@Nullable Object[] row) throws SQLException {
        notice(Collections.singletonList(row));
        return write(row);
    }

    int[] runBatch(List<@Nullable Object[]> rows) throws SQLException {
        notice(rows);
        int[] counts = BatchFailure.allFailed(rows.size());
        List<SQLException> errors = new ArrayList<>();
        boolean together =
                database.storage.location.isServer() || paddedKeys.needsDuplicateCheck(command);
        boolean shared = database.locks.hasOtherWriters(transaction, table.name);
        int chunk = shared ? ROWS_AMONG_OTHER_WRITERS : rows.size();
        for (int i = 0; i < rows.size(); i++) {
            if (together && !countsLocks && !countsLog && i % chunk == 0) {
                int[] done = writeTogether(rows.subList(i, Math.min(rows.size(), i + chunk)));
                System.arraycopy(done, 0, counts, i, done.length);
            }
            try {
                counts[i] = counts[i] == Statement.EXECUTE_FAILED ? write(rows.get(i)) : counts[i];
            } catch (SQLException e) {
                SQLException error = H2Errors.toDb2(e);
                errors.add(error);
                if (!SqlCode.isAboutOneRow(error)) {
                    break;
                }
            }
        }
        if (!database.countsRowsOfBatches) {
            Arrays.setAll(counts, i -> counts[i] < 0 ? counts[i] : Statement.SUCCESS_NO_INFO);
        }
        if (!errors.isEmpty()) {
            throw new BatchFailure(counts, errors);
        }
        return counts;
    }

    /** Writes all rows in one H2 call, or none of them if any must be retried on its own. */
    private int[] writeTogether(List<@Nullable Object[]> rows) throws SQLException {
        link.checkAlive();
        boolean mayMissRows = mayMissUncommittedRows();
        return database.storage.shared(() -> tryTogether(rows, mayMissRows));
    }

    private int[] tryTogether(List<@Nullable Object[]> rows, boolean mayMissRows)
            throws SQLException {
        Savepoint start = session.connection.setSavepoint("BEFORE_ROWS");
        PreparedStatement statement = session.prepare(paddedKeys.sqlFor(command));
        try {
            for (@Nullable Object[] row : rows) {
                command.bind(statement, row);
                statement.addBatch();
            }
            int[] counts = statement.executeBatch();
            paddedKeys.checkDuplicates(session, command);

            boolean missedRow = mayMissRows && Arrays.stream(counts).anyMatch(count -> count == 0);
            if (!missedRow) {
                count(Arrays.stream(counts).sum());
                return counts;
            }
        } catch (SQLException e) {
            statement.clearBatch();
            throwIfDeadlock(e);
        }
        session.connection.rollback(start);
        return new int[0];
    }

    /** After a deadlock, H2 has rolled back everything, including the savepoint. */
    private static void throwIfDeadlock(SQLException batchError) throws SQLException {
        for (SQLException e = batchError; e != null; e = e.getNextException()) {
            if (e.getErrorCode() == ErrorCode.DEADLOCK_1) {
                throw e;
            }
        }
    }

    private int write(@Nullable Object[] row) throws SQLException {
        link.checkAlive();
        LockWait wait = null;
        // Db2's MERGE waits for an uncommitted insert of its key and then matches it. H2's waits
        // and then fails.
        boolean retryDuplicate = command.verb.equals("MERGE");
        while (true) {
            try {
                boolean mayMissRows = mayMissUncommittedRows();
                int count = database.storage.shared(() -> tryOnce(row));
                if (countsLocks) {
                    database.lockList.add(transaction, table.name, count, link);
                }
                if (count > 0 || !mayMissRows || !findsUncommitted(row)) {
                    return count;
                }
            } catch (SQLException e) {
                if (retryDuplicate && e.getErrorCode() == ErrorCode.DUPLICATE_KEY_1) {
                    retryDuplicate = false;
                    continue;
                }
                if (!H2Errors.isLockWait(e)) {
                    throw e;
                }
            }
            wait = wait == null ? new LockWait(link) : wait;
            wait.pause();
        }
    }

    private int tryOnce(@Nullable Object[] row) throws SQLException {
        boolean mayUndo = countsLog || paddedKeys.needsDuplicateCheck(command);
        Savepoint start = mayUndo ? session.connection.setSavepoint("BEFORE_ROW") : null;
        PreparedStatement statement = session.prepare(paddedKeys.sqlFor(command));
        command.bind(statement, row);
        int count = statement.executeUpdate();
        if (start != null) {
            try {
                paddedKeys.checkDuplicates(session, command);
                if (countsLog) {
                    // Each row of a set is taken to be as large as its first.
                    database.log.append(
                            transaction,
                            command,
                            rowsOfSource().stream().findFirst().orElse(row),
                            count);
                }
            } catch (SQLException e) {
                session.connection.rollback(start);
                throw e;
            }
        }
        count(count);
        return count;
    }

    /** Db2's UPDATE and DELETE wait for a row with an uncommitted insert, but H2's skip it. */
    private boolean mayMissUncommittedRows() {
        return command.search != null && database.locks.hasOtherWriters(transaction, table.name);
    }

    private boolean findsUncommitted(@Nullable Object[] row) throws SQLException {
        ParsedSql search = requireNonNull(command.search);
        return database.storage.findsUncommitted(search, paddedKeys.sqlFor(search), row);
    }
}
