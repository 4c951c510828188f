// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.storage;

import io.github.flinkdb2.testkit.internal.sql.ParsedSql;
import io.github.flinkdb2.testkit.internal.sql.SqlRunnable;
import io.github.flinkdb2.testkit.internal.sql.SqlSupplier;
import io.github.flinkdb2.testkit.internal.sql.SqlTokens;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The H2 database and its sessions.
 *
 * <p>H2 alters a table by copying, dropping and renaming it, which other sessions can see. So DDL
 * runs {@link #alone} and everything else {@link #shared}. Nothing waits long in either: H2 gives
 * up on a row lock within milliseconds, and the caller tries again.
 */
@Internal
public final class H2Storage implements AutoCloseable {
    public static final int LOCK_POLL_MILLIS = 4;

    private static final int ALONE_WAIT_MILLIS = 1000;

    public final DataLocation location;

    /** This session commits each statement, and is used for DDL and housekeeping. */
    public final H2Session admin;

    private final ReadWriteLock definitions = new ReentrantReadWriteLock();
    private final Deque<H2Session> idle = new ConcurrentLinkedDeque<>();
    private final Set<H2Session> sessions = ConcurrentHashMap.newKeySet();
    private final Set<String> schemas = ConcurrentHashMap.newKeySet();
    private final H2Session dirtyReader;

    public H2Storage(DataLocation location) throws SQLException {
        this.location = location;
        admin = new H2Session(location.h2Url(), true);
        try {
            // H2 would reuse a stale result after a transaction that lost its session commits.
            admin.execute("SET OPTIMIZE_REUSE_RESULTS 0");
            dirtyReader = new H2Session(location.h2Url(), true);
            sessions.add(dirtyReader);
            dirtyReader.connection.setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);
        } catch (SQLException | RuntimeException e) {
            try (this) {
                throw e;
            }
        }
    }

    public <T> T shared(SqlSupplier<T> work) throws SQLException {
        definitions.readLock().lock();
        try {
            return work.get();
        } finally {
            definitions.readLock().unlock();
        }
    }

    public void runShared(SqlRunnable work) throws SQLException {
        shared(work.asSupplier());
    }

    public void alone(SqlRunnable work) throws SQLException {
        Lock lock = definitions.writeLock();
        try {
            // H2 waits without limit for a row whose transaction has undone a statement. That
            // transaction must get past this thread to end.
            while (!lock.tryLock(ALONE_WAIT_MILLIS, TimeUnit.MILLISECONDS)) {
                TimeUnit.MILLISECONDS.sleep(LOCK_POLL_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            lock.lock();
        }
        try {
            work.run();
        } finally {
            lock.unlock();
        }
    }

    /**
     * Runs a prepare, commit or rollback. H2 saves its tables and undo logs to a file one after
     * another, so a commit that ran meanwhile would be saved in part. In a file, these run alone.
     */
    public void endTransaction(SqlRunnable work) throws SQLException {
        if (location.isFile()) {
            alone(work);
        } else {
            runShared(work);
        }
    }

    /** Db2 lets a schema be used without creating it. H2 does not. */
    public void ensureSchema(String schema) throws SQLException {
        if (!schemas.contains(schema)) {
            alone(() -> admin.execute("CREATE SCHEMA IF NOT EXISTS " + SqlTokens.quote(schema)));
            schemas.add(schema);
        }
    }

    public void forgetSchemas() {
        schemas.clear();
    }

    public H2Session borrow() throws SQLException {
        H2Session session = idle.pollFirst();
        if (session == null) {
            String url = location.h2Url() + ";LOCK_TIMEOUT=" + LOCK_POLL_MILLIS;
            session = shared(() -> new H2Session(url, false));
            sessions.add(session);
        }
        return session;
    }

    public void giveBack(H2Session session) {
        idle.addFirst(session);
    }

    /** Whether the query finds a row, counting those that are not committed. */
    public boolean findsUncommitted(ParsedSql query, String h2Sql, @Nullable Object[] values)
            throws SQLException {
        synchronized (dirtyReader) {
            return shared(
                    () -> {
                        dirtyReader.useSchema(query.currentSchema);
                        PreparedStatement statement = dirtyReader.prepare(h2Sql);
                        query.bind(statement, values);
                        try (ResultSet rows = statement.executeQuery()) {
                            return rows.next();
                        }
                    });
        }
    }

    /** H2 does not force a commit to disk by itself. */
    public void makeDurable() throws SQLException {
        if (!location.isMemory()) {
            endTransaction(() -> admin.execute("CHECKPOINT SYNC"));
        }
    }

    /** Rolls back open transactions. Prepared transactions stay in doubt. */
    @Override
    public void close() throws SQLException {
        alone(
                () -> {
                    try (admin) {
                        for (H2Session session : sessions) {
                            session.close();
                        }
                    }
                });
    }
}
