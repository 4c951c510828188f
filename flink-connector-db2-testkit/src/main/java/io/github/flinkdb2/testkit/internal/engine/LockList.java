// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.engine;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.testkit.internal.sql.QualifiedName;
import io.github.flinkdb2.testkit.internal.storage.DatabaseConfig;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts row locks against locklist and maxlocks, and escalates as Db2 does. H2 holds the row locks
 * themselves, so a row that a transaction changes twice is counted twice.
 */
final class LockList {
    private static final int LOCKS_PER_PAGE = 4096 / 256;

    private final DatabaseEngine database;
    private final Map<UnitOfWork, Map<QualifiedName, Long>> rowLocks = new HashMap<>();
    private long total;

    LockList(DatabaseEngine database) {
        this.database = database;
    }

    /** False while Db2 would grow the list instead of escalating. */
    boolean isFixed() {
        DatabaseConfig config = database.catalog.config;
        return !(config.isAutomatic("locklist") && config.value("self_tuning_mem").equals("ON"));
    }

    /** Adds row locks, and then trades them for table locks until the transaction fits again. */
    void add(UnitOfWork transaction, QualifiedName table, int rows, ClientLink link)
            throws SQLException {
        if (rows == 0 || database.locks.owns(transaction, table)) {
            return;
        }
        count(transaction, table, rows);
        for (QualifiedName next = toEscalate(transaction);
                next != null;
                next = toEscalate(transaction)) {
            database.monitor.lockEscalations.incrementAndGet();
            database.locks.escalate(transaction, next, new LockWait(link));
            forget(transaction, next);
        }
    }

    private synchronized void count(UnitOfWork transaction, QualifiedName table, long rows) {
        rowLocks.computeIfAbsent(transaction, none -> new HashMap<>())
                .merge(table, rows, Long::sum);
        total += rows;
    }

    /**
     * The table with most of the transaction's row locks, if it has too many or the list is full.
     */
    private synchronized @Nullable QualifiedName toEscalate(UnitOfWork transaction) {
        Map<QualifiedName, Long> held = rowLocks.getOrDefault(transaction, Map.of());
        long list = database.catalog.config.number("locklist") * LOCKS_PER_PAGE;
        long share = list * database.catalog.config.number("maxlocks") / 100;
        if (held.isEmpty() || (total <= list && sum(held) <= share)) {
            return null;
        }
        return Collections.max(held.entrySet(), Map.Entry.comparingByValue()).getKey();
    }

    private synchronized void forget(UnitOfWork transaction, QualifiedName table) {
        total -= requireNonNull(requireNonNull(rowLocks.get(transaction)).remove(table));
    }

    synchronized void release(UnitOfWork transaction) {
        Map<QualifiedName, Long> held = rowLocks.remove(transaction);
        total -= held == null ? 0 : sum(held);
    }

    private static long sum(Map<QualifiedName, Long> held) {
        return held.values().stream().mapToLong(Long::longValue).sum();
    }
}
