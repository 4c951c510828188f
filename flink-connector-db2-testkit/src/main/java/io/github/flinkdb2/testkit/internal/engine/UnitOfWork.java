// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.engine;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.testkit.internal.sql.QualifiedName;
import io.github.flinkdb2.testkit.internal.sql.SqlTokens;
import io.github.flinkdb2.testkit.internal.storage.H2Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A unit of work. It has its own H2 session, so an XA transaction can outlive its connection. */
@Internal
public final class UnitOfWork {

    /** Guarded by {@link TableLocks}. */
    final Set<QualifiedName> lockedTables = new HashSet<>();

    /** These tables are dropped on rollback, since H2's DDL is not transactional. */
    final List<QualifiedName> createdTables = new ArrayList<>();

    /** The tables that this transaction has left REORG pending. */
    final Set<QualifiedName> restructuredTables = new HashSet<>();

    /** The SQL that ran, for faults to match. */
    public final Set<String> statements = ConcurrentHashMap.newKeySet();

    /** The rows that were inserted into each declared temporary table. */
    final Map<QualifiedName, List<@Nullable Object[]>> declaredRows = new HashMap<>();

    long changedRows;
    boolean ranDdl;

    private final DatabaseEngine database;
    private @Nullable H2Session session;

    /** H2's name for a prepared transaction that no session holds. */
    private @Nullable String inDoubtName;

    UnitOfWork(DatabaseEngine database) {
        this.database = database;
    }

    static UnitOfWork inDoubt(DatabaseEngine database, String name) {
        UnitOfWork transaction = new UnitOfWork(database);
        transaction.inDoubtName = name;
        database.locks.markWritingAnywhere(transaction);
        return transaction;
    }

    public H2Session session(String currentSchema) throws SQLException {
        database.storage.ensureSchema(currentSchema);
        H2Session used = session == null ? database.storage.borrow() : session;
        session = used;
        database.storage.runShared(() -> used.useSchema(currentSchema));
        return used;
    }

    /** H2 cannot run DDL beside uncommitted rows, so those are committed first. */
    void beforeDdl() throws SQLException {
        ranDdl = true;
        emptyDeclaredTables(declaredRows.keySet());
        H2Session used = session;
        if (used != null) {
            database.storage.endTransaction(used.connection::commit);
        }
    }

    void emptyDeclaredTables(Collection<QualifiedName> tables) throws SQLException {
        for (QualifiedName table : List.copyOf(tables)) {
            if (declaredRows.remove(table) != null) {
                H2Session used = requireNonNull(session);
                database.storage.runShared(() -> used.execute("DELETE FROM " + table.sql()));
            }
        }
    }

    void prepare(String name) throws SQLException {
        emptyDeclaredTables(declaredRows.keySet());
        H2Session used = requireNonNull(session);
        database.storage.endTransaction(
                () -> used.execute("PREPARE COMMIT " + SqlTokens.quote(name)));
        database.storage.makeDurable();
    }

    void finish(boolean commit) throws SQLException {
        try {
            if (commit) {
                emptyDeclaredTables(declaredRows.keySet());
            }
            boolean changed = changedRows > 0 || ranDdl || inDoubtName != null;
            database.storage.endTransaction(() -> finishInH2(commit));
            for (int i = createdTables.size() - 1; i >= 0 && !commit; i--) {
                DdlExecution.undoCreate(database, createdTables.get(i));
            }
            if (changed) {
                database.storage.makeDurable();
            }
        } finally {
            createdTables.clear();
            declaredRows.clear();
            changedRows = 0;
            ranDdl = false;
            database.log.release(this);
            database.lockList.release(this);
            database.locks.release(this);
        }
    }

    private void finishInH2(boolean commit) throws SQLException {
        H2Session used = session;
        session = null;
        if (inDoubtName != null) {
            String verb = commit ? "COMMIT" : "ROLLBACK";
            database.storage.admin.execute(verb + " TRANSACTION " + SqlTokens.quote(inDoubtName));
        } else if (used != null) {
            if (commit) {
                used.connection.commit();
            } else {
                used.connection.rollback();
            }
            database.storage.giveBack(used);
        }
    }
}
