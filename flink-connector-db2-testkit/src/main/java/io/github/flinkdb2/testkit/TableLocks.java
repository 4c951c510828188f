// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit;

import java.sql.SQLException;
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
        final Set<Transaction> writers = new HashSet<>();
        final Set<Transaction> waiting = new HashSet<>();
        @Nullable Transaction owner;
    }

    private final Map<TableName, Holders> tables = new HashMap<>();
    private final Map<TableName, Transaction> redefined = new HashMap<>();

    /** The transactions found in doubt at the start. H2 does not say which tables they wrote. */
    private final Set<Transaction> writingAnywhere = new HashSet<>();

    void lockForWriting(Transaction transaction, TableName table, LockWait wait)
            throws SQLException {
        wait.until(() -> tryWriting(transaction, table));
    }

    void lockExclusively(Transaction transaction, TableName table, boolean exists, LockWait wait)
            throws SQLException {
        // A failed wait ends the transaction, which removes it from the queue.
        wait.until(() -> tryExclusive(transaction, table, exists));
    }

    /** Locks the name of a table that does not exist, without queueing for it. */
    synchronized boolean tryClaim(Transaction transaction, TableName table) {
        Holders holders = holders(transaction, table);
        if (holders.owner == null) {
            holders.owner = transaction;
        }
        return holders.owner == transaction;
    }

    synchronized void markRedefined(Transaction transaction, TableName table) {
        redefined.put(table, transaction);
    }

    synchronized void markWritingAnywhere(Transaction transaction) {
        writingAnywhere.add(transaction);
    }

    synchronized boolean hasOtherWriters(Transaction transaction, TableName table) {
        Holders holders = tables.get(table);
        return !writingAnywhere.isEmpty()
                || (holders != null
                        && holders.writers.size()
                                > (holders.writers.contains(transaction) ? 1 : 0));
    }

    /**
     * False while another transaction has uncommitted DDL on the table, or on any if it is null.
     */
    synchronized boolean isDefinitionCommitted(
            @Nullable Transaction reader, @Nullable TableName table) {
        if (table == null) {
            return redefined.values().stream().allMatch(owner -> owner == reader);
        }
        return !redefined.containsKey(table) || redefined.get(table) == reader;
    }

    private synchronized boolean tryWriting(Transaction transaction, TableName table) {
        Holders holders = holders(transaction, table);
        if (holders.owner == transaction || (holders.owner == null && holders.waiting.isEmpty())) {
            holders.writers.add(transaction);
        }
        return holders.writers.contains(transaction);
    }

    private synchronized boolean tryExclusive(
            Transaction transaction, TableName table, boolean exists) {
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

    private Holders holders(Transaction transaction, TableName table) {
        transaction.lockedTables.add(table);
        return tables.computeIfAbsent(table, name -> new Holders());
    }

    synchronized void release(Transaction transaction) {
        writingAnywhere.remove(transaction);
        for (TableName table : transaction.lockedTables) {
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
