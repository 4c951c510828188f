// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.engine;

import io.github.flinkdb2.testkit.internal.sql.QualifiedName;
import io.github.flinkdb2.testkit.internal.sql.SqlCode;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Table locks, held to the end of a transaction. As in Db2, new writers queue behind a waiting
 * ALTER.
 */
final class TableLocks {

    /** The transactions that hold or wait for the lock of one table. */
    private static final class Holders {
        final Set<UnitOfWork> writers = new HashSet<>();
        final Set<UnitOfWork> waiting = new HashSet<>();
        @Nullable UnitOfWork owner;
    }

    private final Map<QualifiedName, Holders> tables = new HashMap<>();
    private final Map<QualifiedName, UnitOfWork> redefined = new HashMap<>();

    /** The transactions found in doubt at the start. H2 does not say which tables they wrote. */
    private final Set<UnitOfWork> writingAnywhere = new HashSet<>();

    void lockForWriting(UnitOfWork transaction, QualifiedName table, LockWait wait)
            throws SQLException {
        wait.until(() -> tryWriting(transaction, table));
    }

    void lockExclusively(UnitOfWork transaction, QualifiedName table, boolean exists, LockWait wait)
            throws SQLException {
        // A failed wait ends the transaction, which removes it from the queue.
        wait.until(() -> tryExclusive(transaction, table, exists));
    }

    /** Turns a writer's row locks into a table lock. The second writer to try is in a deadlock. */
    void escalate(UnitOfWork transaction, QualifiedName table, LockWait wait) throws SQLException {
        if (!queueForEscalation(transaction, table)) {
            throw SqlCode.LOCK_TIMEOUT.error("2");
        }
        lockExclusively(transaction, table, true, wait);
    }

    private synchronized boolean queueForEscalation(UnitOfWork transaction, QualifiedName table) {
        Holders holders = holders(transaction, table);
        return Collections.disjoint(holders.waiting, holders.writers)
                && holders.waiting.add(transaction);
    }

    synchronized boolean owns(UnitOfWork transaction, QualifiedName table) {
        Holders holders = tables.get(table);
        return holders != null && holders.owner == transaction;
    }

    /** Locks the name of a table that does not exist, without queueing for it. */
    synchronized boolean tryClaim(UnitOfWork transaction, QualifiedName table) {
        Holders holders = holders(transaction, table);
        if (holders.owner == null) {
            holders.owner = transaction;
        }
        return holders.owner == transaction;
    }

    synchronized void markRedefined(UnitOfWork transaction, QualifiedName table) {
        redefined.put(table, transaction);
    }

    synchronized void markWritingAnywhere(UnitOfWork transaction) {
        writingAnywhere.add(transaction);
    }

    synchronized boolean hasOtherWriters(UnitOfWork transaction, QualifiedName table) {
        Holders holders = tables.get(table);
        return !writingAnywhere.isEmpty()
                || (holders != null && holders.writers.stream().anyMatch(w -> w != transaction));
    }

    /**
     * False while another transaction has uncommitted DDL on the table, or on any if it is null.
     */
    synchronized boolean isDefinitionCommitted(UnitOfWork reader, @Nullable QualifiedName table) {
        if (table == null) {
            return redefined.values().stream().allMatch(owner -> owner == reader);
        }
        return redefined.getOrDefault(table, reader) == reader;
    }

    private synchronized boolean tryWriting(UnitOfWork transaction, QualifiedName table) {
        Holders holders = holders(transaction, table);
        if (holders.owner == transaction || (holders.owner == null && holders.waiting.isEmpty())) {
            holders.writers.add(transaction);
        }
        return holders.writers.contains(transaction);
    }

    private synchronized boolean tryExclusive(
            UnitOfWork transaction, QualifiedName table, boolean exists) {
        Holders holders = holders(transaction, table);
        if (holders.owner == null && !(exists && hasOtherWriters(transaction, table))) {
            holders.owner = transaction;
        }
        if (holders.owner == transaction) {
            holders.waiting.remove(transaction);
        } else {
            holders.waiting.add(transaction);
        }
        return holders.owner == transaction;
    }

    private Holders holders(UnitOfWork transaction, QualifiedName table) {
        transaction.lockedTables.add(table);
        return tables.computeIfAbsent(table, name -> new Holders());
    }

    synchronized void release(UnitOfWork transaction) {
        writingAnywhere.remove(transaction);
        for (QualifiedName table : transaction.lockedTables) {
            redefined.remove(table, transaction);
            Holders holders = holders(transaction, table);
            holders.writers.remove(transaction);
            holders.waiting.remove(transaction);
            holders.owner = holders.owner == transaction ? null : holders.owner;
            if (holders.owner == null && holders.writers.isEmpty() && holders.waiting.isEmpty()) {
                tables.remove(table);
            }
        }
        transaction.lockedTables.clear();
    }
}
