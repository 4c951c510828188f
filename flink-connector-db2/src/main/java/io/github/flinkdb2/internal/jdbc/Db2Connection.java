// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.jdbc;

import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.config.ConnectionConfig;
import io.github.flinkdb2.internal.sql.Db2Limits;
import io.github.flinkdb2.internal.sql.SqlFailure;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.function.FunctionWithException;
import org.apache.flink.util.function.SupplierWithException;
import org.apache.flink.util.function.ThrowingConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A connection that opens on first use and reopens after a failure. It is not thread-safe, except
 * for {@link #abort}.
 */
@Internal
public final class Db2Connection {
    private static final Logger LOG = LoggerFactory.getLogger(Db2Connection.class);
    private static final Duration MAX_BACKOFF = Duration.ofSeconds(30);

    private final SupplierWithException<Db2Session, SQLException> opener;
    private final ConnectionConfig config;
    private final Duration idleBeforeCheck;
    private final CountDownLatch stopped;

    private volatile @Nullable Db2Session session;
    private long lastUseNanos;

    Db2Connection(
            ConnectionConfig config,
            SupplierWithException<Db2Session, SQLException> opener,
            CountDownLatch stopped,
            Duration idleBeforeCheck) {
        this.config = config;
        this.opener = opener;
        this.stopped = stopped;
        this.idleBeforeCheck = idleBeforeCheck;
    }

    /** Returns the session, and reconnects if an idle one is dead. Call it between transactions. */
    public Db2Session session() throws SQLException {
        Db2Session current = session;
        long now = System.nanoTime();
        if (current != null
                && now - lastUseNanos >= idleBeforeCheck.toNanos()
                && !current.connection().isValid(Db2Limits.wholeSeconds(config.checkTimeout))) {
            disconnect();
            current = null;
        }
        if (current == null) {
            current = opener.get();
            session = current;
        }
        lastUseNanos = now;
        return current;
    }

    /**
     * Runs repeatable work, and retries it after transient errors. The action, such as "Reading the
     * catalog", starts the error message.
     */
    public <R> R call(String action, FunctionWithException<Db2Session, R, SQLException> work) {
        return call(action, SqlFailure::isRetryable, work);
    }

    /** The same, for a caller that deals with some transient errors itself. */
    public <R> R call(
            String action,
            Predicate<SqlFailure> retryable,
            FunctionWithException<Db2Session, R, SQLException> work) {
        return retrying(
                retryable,
                () -> {
                    try {
                        return work.apply(session());
                    } catch (SQLException e) {
                        throw SqlFailure.of(e).toException(action);
                    }
                });
    }

    /** The same as {@link #call}, for work with no result. */
    public void run(String action, ThrowingConsumer<Db2Session, SQLException> work) {
        call(
                action,
                session -> {
                    work.accept(session);
                    return true;
                });
    }

    /** Retries the work on a new connection, with backoff, while Db2's error is retryable. */
    public <R> R retrying(Predicate<SqlFailure> retryable, Supplier<R> work) {
        for (int retry = 0; ; retry++) {
            try {
                return work.get();
            } catch (Db2SinkException e) {
                if (!SqlFailure.isBehind(e, retryable)) {
                    throw e;
                }
                disconnect();
                if (retry >= config.maxRetries || !backOff(retry)) {
                    throw e;
                }
                LOG.warn("Trying again. {}", e.getMessage());
            }
        }
    }

    /** Waits before the given retry, counted from 0. Returns false if the sink is stopping. */
    public boolean backOff(int retry) {
        Duration wait = config.retryBackoff.multipliedBy(1L << Math.min(retry, 20));
        return pause(wait.compareTo(MAX_BACKOFF) < 0 ? wait : MAX_BACKOFF);
    }

    /** Waits for the given time. Returns false early if the sink stops or is interrupted. */
    public boolean pause(Duration time) {
        try {
            return !stopped.await(time.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    public boolean isStopping() {
        return stopped.getCount() == 0;
    }

    /** Drops the connection, to unblock a thread that is waiting in a JDBC call. */
    public void abort() {
        Db2Session current = session;
        if (current != null) {
            current.abort();
        }
    }

    /** Closes the connection. The next use opens a new one. */
    public void disconnect() {
        Db2Session current = session;
        if (current != null) {
            current.close();
            session = null;
        }
    }
}
