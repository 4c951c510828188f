// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.engine;

import io.github.flinkdb2.testkit.internal.sql.H2Errors;
import io.github.flinkdb2.testkit.internal.sql.SqlCode;
import io.github.flinkdb2.testkit.internal.sql.SqlRunnable;
import io.github.flinkdb2.testkit.internal.sql.SqlSupplier;
import io.github.flinkdb2.testkit.internal.sql.SqlTokens;
import io.github.flinkdb2.testkit.internal.storage.DataLocation;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * One physical connection as the server sees it: its registers, and its local or XA transaction.
 * Calls run one at a time, under this object's monitor. Any thread may {@link #cut} it.
 */
@Internal
public final class ClientLink {

    private static final String DEFAULT_USER = "DB2INST1";

    public final DatabaseEngine database;
    public final String user;

    public volatile String currentSchema;
    public volatile boolean autoCommit = true;
    public volatile int networkTimeoutMillis;
    public volatile int lockTimeoutSeconds = -1;
    public volatile @Nullable GlobalTransaction branch;

    final DeclaredTables declaredTables = new DeclaredTables(this);

    /** False for the connections of EmbeddedDb2 itself, which have no counts and no faults. */
    private final boolean client;

    private final Set<CompletableFuture<?>> replies = ConcurrentHashMap.newKeySet();
    private final CompletableFuture<Boolean> lost = new CompletableFuture<>();
    private final AtomicBoolean closed = new AtomicBoolean();

    private volatile @Nullable UnitOfWork local;

    private ClientLink(DatabaseEngine database, Properties properties, boolean client) {
        this.database = database;
        this.client = client;
        String login = properties.getProperty("user", "");
        user = login.isBlank() ? DEFAULT_USER : login.toUpperCase(Locale.ROOT);
        currentSchema = properties.getProperty("currentSchema", user);
    }

    public static ClientLink open(DataLocation location, Properties properties, boolean client)
            throws SQLException {
        String timeout = properties.getProperty("blockingReadConnectionTimeout", "0");
        int readTimeout = (int) SqlTokens.of(timeout).number();
        DatabaseEngine database = ServerThreads.call(() -> DatabaseEngine.acquire(location));
        ClientLink link = new ClientLink(database, properties, client);
        link.networkTimeoutMillis = readTimeout * 1000;
        try {
            link.run(CallType.CONNECT, List.of(), link::register);
            return link;
        } catch (SQLException | RuntimeException e) {
            link.close();
            throw e;
        }
    }

    private void register() {
        if (client) {
            database.monitor.links.add(this);
        }
    }

    public void run(@Nullable CallType call, Collection<String> sql, SqlRunnable work)
            throws SQLException {
        call(call, sql, work.asSupplier());
    }

    /** Makes one round trip. Faults are matched against {@code sql}. */
    public <T> T call(@Nullable CallType call, Collection<String> sql, SqlSupplier<T> work)
            throws SQLException {
        CompletableFuture<T> reply = new CompletableFuture<>();
        replies.add(reply);
        try {
            checkAlive();
            if (networkTimeoutMillis > 0) {
                reply.orTimeout(networkTimeoutMillis, TimeUnit.MILLISECONDS);
            }
            return ServerThreads.call(() -> serve(call, sql, work), reply);
        } catch (SQLException e) {
            if (causes(e).anyMatch(SqlCode.CONNECTION_LOST::is)) {
                cut();
            }
            throw e;
        } finally {
            replies.remove(reply);
        }
    }

    private <T> T serve(@Nullable CallType call, Collection<String> sql, SqlSupplier<T> work)
            throws SQLException {
        try {
            fireFaults(call, true, sql);
            T result;
            synchronized (this) {
                checkAlive();
                result = work.get();
            }
            fireFaults(call, false, sql);
            return result;
        } catch (SQLException e) {
            SQLException error = H2Errors.toDb2(e);
            if (causes(error).anyMatch(SqlCode.LOCK_TIMEOUT::is)) {
                database.monitor.lockTimeouts.incrementAndGet();
            }
            if (causes(error).anyMatch(SqlCode::rollsBackTransaction)) {
                undoWork();
            }
            throw error;
        }
    }

    private void fireFaults(@Nullable CallType call, boolean before, Collection<String> sql)
            throws SQLException {
        if (client && call != null) {
            for (DatabaseEngine.Interceptor fault : database.faults) {
                fault.intercept(call, before, sql, this);
            }
        }
    }

    private static Stream<SQLException> causes(SQLException first) {
        return Stream.iterate(first, Objects::nonNull, SQLException::getNextException);
    }

    public void log(String sql) {
        if (client) {
            database.monitor.log(sql);
        }
    }

    /** Returns the open XA or local transaction, and starts a local one if there is neither. */
    public UnitOfWork transaction() throws SQLException {
        GlobalTransaction active = branch;
        if (active != null) {
            if (active.isRolledBack()) {
                throw SqlCode.MUST_ROLL_BACK.error(active.id.toString());
            }
            return active.transaction;
        }
        UnitOfWork open = local == null ? new UnitOfWork(database) : local;
        local = open;
        return open;
    }

    public Collection<String> localStatements() {
        UnitOfWork open = local;
        return open == null ? List.of() : open.statements;
    }

    public boolean hasLocalTransaction() {
        return local != null;
    }

    public void refuseInBranch(SqlCode code, String what) throws SQLException {
        if (branch != null) {
            throw code.error(what + " inside an XA branch");
        }
    }

    public void finishLocal(boolean commit) throws SQLException {
        UnitOfWork open = local;
        local = null;
        if (open != null) {
            open.finish(commit);
        }
    }

    private synchronized void undoWork() throws SQLException {
        GlobalTransaction active = branch;
        if (active != null) {
            active.undoWork();
        }
        finishLocal(false);
    }

    public boolean isAlive() {
        return !lost.isDone();
    }

    public boolean isClosed() {
        return closed.get();
    }

    void checkAlive() throws SQLException {
        if (lost.isDone()) {
            throw connectionLost();
        }
    }

    private static SQLException connectionLost() {
        return SqlCode.CONNECTION_LOST.error("the connection was cut");
    }

    /** Waits, but no longer than the connection lives. */
    public void sleep(Duration duration) {
        lost.copy().completeOnTimeout(true, duration.toNanos(), TimeUnit.NANOSECONDS).join();
    }

    /** Drops the connection, which fails the running call and rolls back the open transaction. */
    public void cut() {
        lost.complete(true);
        replies.forEach(reply -> reply.completeExceptionally(connectionLost()));
        try {
            ServerThreads.run(this::dropWork);
        } catch (SQLException e) {
            // An H2 server that is gone has rolled the work back itself.
            if (!SqlCode.CONNECTION_LOST.is(e) && !SqlCode.CLOSED.is(e)) {
                throw new IllegalStateException(
                        "The stand-in could not roll back a lost connection", e);
            }
        }
    }

    private synchronized void dropWork() throws SQLException {
        GlobalTransaction active = branch;
        branch = null;
        if (active != null) {
            active.finish(false);
        }
        finishLocal(false);
    }

    public void close() throws SQLException {
        if (closed.compareAndSet(false, true)) {
            try {
                cut();
            } finally {
                database.monitor.links.remove(this);
                ServerThreads.run(database::release);
            }
        }
    }
}
