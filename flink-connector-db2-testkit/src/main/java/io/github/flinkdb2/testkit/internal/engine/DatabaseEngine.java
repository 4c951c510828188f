// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.engine;

import io.github.flinkdb2.testkit.internal.storage.DataLocation;
import io.github.flinkdb2.testkit.internal.storage.H2Storage;
import io.github.flinkdb2.testkit.internal.storage.TableRegistry;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.annotation.Internal;

/**
 * One open embedded database, shared by all users of its URL in this JVM. A file is closed with its
 * last user, so that another program can open it. A database in memory stays until dropped.
 */
@Internal
public final class DatabaseEngine {
    /** Sees each call of a client before and after it runs, and may delay it or make it fail. */
    public interface Interceptor {
        void intercept(CallType call, boolean before, Collection<String> sql, ClientLink link)
                throws SQLException;
    }

    private static final Map<String, DatabaseEngine> OPEN = new HashMap<>();

    public final H2Storage storage;
    public final TableRegistry catalog;
    final TableLocks locks = new TableLocks();
    public final GlobalTransactions branches = new GlobalTransactions(this);
    public final List<Interceptor> faults = new CopyOnWriteArrayList<>();
    public final ActivityMonitor monitor = new ActivityMonitor();
    public volatile long logLimitRows = Long.MAX_VALUE;

    public volatile boolean countsRowsOfBatches = true;
    private int users;

    private DatabaseEngine(DataLocation location) throws SQLException {
        storage = new H2Storage(location);
        try {
            catalog = new TableRegistry(storage);
        } catch (SQLException e) {
            storage.close();
            throw e;
        }
    }

    public static DatabaseEngine acquire(DataLocation location) throws SQLException {
        synchronized (OPEN) {
            DatabaseEngine database = OPEN.get(location.url());
            if (database == null) {
                database = new DatabaseEngine(location);
                database.branches.adoptInDoubt();
                OPEN.put(location.url(), database);
            }
            database.users++;
            return database;
        }
    }

    void release() throws SQLException {
        synchronized (OPEN) {
            if (--users == 0 && !storage.location.isMemory()) {
                close();
            }
        }
    }

    /** Closes the database, and drops the connections that are still open. */
    public void close() throws SQLException {
        synchronized (OPEN) {
            if (OPEN.remove(storage.location.url(), this)) {
                try (storage;
                        catalog) {
                    monitor.links.forEach(ClientLink::cut);
                }
            }
        }
    }
}
