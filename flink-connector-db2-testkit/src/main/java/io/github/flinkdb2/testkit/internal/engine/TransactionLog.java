// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.engine;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.testkit.internal.sql.ParsedSql;
import io.github.flinkdb2.testkit.internal.sql.QualifiedName;
import io.github.flinkdb2.testkit.internal.sql.SqlCode;
import io.github.flinkdb2.testkit.internal.storage.DatabaseConfig;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts the log space of the open and prepared transactions, and refuses a write when it is full.
 */
final class TransactionLog {
    private static final int PAGE_BYTES = 4096;
    private static final int RECORD_BYTES = 100;
    private static final int FIXED_VALUE_BYTES = 8;

    private final DatabaseEngine database;
    private final Map<UnitOfWork, Long> used = new HashMap<>();

    /** The size of the row that was last added to each table. It stands for any old row. */
    private final Map<QualifiedName, Long> rowBytes = new HashMap<>();

    private long total;

    TransactionLog(DatabaseEngine database) {
        this.database = database;
    }

    boolean isLimited() {
        return database.logLimitRows != Long.MAX_VALUE || capacity() != Long.MAX_VALUE;
    }

    private long capacity() {
        DatabaseConfig config = database.catalog.config;
        long secondary = config.number("logsecond");
        return secondary < 0
                ? Long.MAX_VALUE
                : (config.number("logprimary") + secondary)
                        * config.number("logfilsiz")
                        * PAGE_BYTES;
    }

    /** Logs the rows that one execution has changed. */
    synchronized void append(
            UnitOfWork transaction, ParsedSql command, @Nullable Object[] values, int rows)
            throws SQLException {
        QualifiedName table = requireNonNull(command.target);
        long bytes = Arrays.stream(values).mapToLong(TransactionLog::bytesOf).sum();
        if (command.search == null) {
            rowBytes.put(table, bytes);
        } else {
            bytes += rowBytes.getOrDefault(table, 0L);
        }
        // Db2 reserves about as much again for a rollback.
        long needed = 2 * (RECORD_BYTES + bytes) * rows;
        if (transaction.changedRows + rows > database.logLimitRows || total + needed > capacity()) {
            throw SqlCode.LOG_FULL.error("the transaction log is full");
        }
        used.merge(transaction, needed, Long::sum);
        total += needed;
    }

    private static long bytesOf(@Nullable Object value) {
        if (value instanceof String) {
            return ((String) value).getBytes(StandardCharsets.UTF_8).length;
        }
        return value instanceof byte[] ? ((byte[]) value).length : FIXED_VALUE_BYTES;
    }

    synchronized void release(UnitOfWork transaction) {
        Long bytes = used.remove(transaction);
        total -= bytes == null ? 0 : bytes;
    }
}
