// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.engine;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.testkit.internal.sql.H2Errors;
import io.github.flinkdb2.testkit.internal.sql.SqlCode;
import io.github.flinkdb2.testkit.internal.sql.SqlRunnable;
import io.github.flinkdb2.testkit.internal.sql.SqlSupplier;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import org.apache.flink.annotation.Internal;

/**
 * Runs H2 on threads that nobody interrupts. An interrupt in the middle of a commit could break
 * H2's store, and IBM's driver, which waits on a socket, does not notice one either.
 */
@Internal
public final class ServerThreads {

    private static final ExecutorService POOL =
            Executors.newCachedThreadPool(
                    work -> {
                        Thread thread = new Thread(work, "db2-embedded");
                        thread.setDaemon(true);
                        thread.setContextClassLoader(ServerThreads.class.getClassLoader());
                        return thread;
                    });

    private ServerThreads() {}

    public static <T> T call(SqlSupplier<T> work) throws SQLException {
        return call(work, new CompletableFuture<>());
    }

    public static void run(SqlRunnable work) throws SQLException {
        call(work.asSupplier());
    }

    /** Waits until the work finishes, or until another thread completes the reply. */
    static <T> T call(SqlSupplier<T> work, CompletableFuture<T> reply) throws SQLException {
        POOL.execute(
                () -> {
                    try {
                        reply.complete(work.get());
                    } catch (SQLException e) {
                        reply.completeExceptionally(H2Errors.toDb2(e));
                    } catch (RuntimeException | Error e) {
                        reply.completeExceptionally(e);
                    }
                });
        try {
            return reply.join();
        } catch (CompletionException e) {
            Throwable cause = requireNonNull(e.getCause());
            if (cause instanceof SQLException) {
                // The caller's stack trace is more useful than the pool thread's.
                throw (SQLException) cause.fillInStackTrace();
            }
            if (cause instanceof TimeoutException) {
                throw SqlCode.CONNECTION_LOST.error("read timed out");
            }
            throw cause instanceof RuntimeException ? (RuntimeException) cause : e;
        }
    }
}
