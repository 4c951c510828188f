// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.jdbc;

import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.sql.ServerSettings;
import io.github.flinkdb2.internal.sql.SessionSql;
import io.github.flinkdb2.internal.sql.SqlFailure;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.function.SupplierWithException;
import org.jspecify.annotations.Nullable;

/**
 * The entry point for all access to Db2. It owns the connections that it hands out, and each
 * connects on first use. It is not thread-safe, except for {@link #stopRetrying} and {@link
 * #abort}.
 */
@Internal
public final class Db2Access implements AutoCloseable {
    private static final Duration IDLE_BEFORE_CHECK = Duration.ofSeconds(30);

    private final SinkConfig config;
    private final SessionFactory sessions;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final List<Db2Connection> connections = new CopyOnWriteArrayList<>();
    private final Db2Connection connection;
    private final Db2Connection xaConnection;
    private final CatalogReader catalog;
    private @Nullable ServerSettings settings;

    public Db2Access(SinkConfig config) {
        this.config = config;
        this.sessions = new SessionFactory(config.connection());
        this.connection = newConnection();
        this.xaConnection = newXaConnection();
        this.catalog = new CatalogReader(connection, this::settings);
    }

    public SinkConfig config() {
        return config;
    }

    /** The auto-commit connection, for the catalog, DDL and bookkeeping. */
    public Db2Connection connection() {
        return connection;
    }

    /** The connection for listing, committing and rolling back XA transactions. It starts none. */
    public Db2Connection xaConnection() {
        return xaConnection;
    }

    public CatalogReader catalog() {
        return catalog;
    }

    /** The database's configuration, as it was at the first call. */
    public ServerSettings settings() {
        if (settings == null) {
            settings = connection.call("Reading the database's settings", Db2Access::readSettings);
        }
        return settings;
    }

    /** The configuration is unknown, and no error, if Db2 refuses to show it. */
    private static ServerSettings readSettings(Db2Session session) throws SQLException {
        ServerSettings read = new ServerSettings();
        try {
            session.scan(
                    SessionSql.SETTINGS,
                    row -> read.add(row.getString(1), row.getString(2), row.getString(3)));
            return read;
        } catch (SQLException e) {
            SqlFailure failure = SqlFailure.of(e);
            if (failure.isRetryable()) {
                throw e;
            }
            return new ServerSettings(failure);
        }
    }

    /** Creates a separate connection, for a caller that keeps transactions open. */
    public Db2Connection newConnection() {
        return add(sessions::open);
    }

    public Db2Connection newXaConnection() {
        return add(sessions::openXa);
    }

    private Db2Connection add(SupplierWithException<Db2Session, SQLException> opener) {
        Db2Connection added =
                new Db2Connection(config.connection(), opener, stopped, IDLE_BEFORE_CHECK);
        connections.add(added);
        return added;
    }

    /** Cancels any wait for a retry, and prevents further retries. */
    public void stopRetrying() {
        stopped.countDown();
    }

    /** Drops all connections, to unblock a thread that is waiting in a JDBC call. */
    public void abort() {
        connections.forEach(Db2Connection::abort);
    }

    @Override
    public void close() {
        stopRetrying();
        connections.forEach(each -> IOUtils.closeQuietly(each::disconnect));
    }
}
