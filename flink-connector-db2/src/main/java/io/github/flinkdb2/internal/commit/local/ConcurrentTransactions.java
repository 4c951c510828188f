// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.local;

import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.commit.Writes;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadFactory;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits the parts of a flush at the same time, so that their round trips overlap. It never
 * retries, since the overlap may be the cause: Db2 may have no connection to spare, or triggers may
 * make the parts wait for each other.
 */
final class ConcurrentTransactions {
    private static final Logger LOG = LoggerFactory.getLogger(ConcurrentTransactions.class);
    private static final int FLUSHES_TO_PAUSE = 500;

    private final Db2Access db2;
    private final List<Db2Connection> connections = new ArrayList<>();
    private final ThreadFactory threads = new ExecutorThreadFactory("db2-writer-io-part");
    private int pausedFlushes;

    ConcurrentTransactions(Db2Access db2, Db2Connection first) {
        this.db2 = db2;
        connections.add(first);
    }

    /** Returns the parts that are still to be written, once no other thread is at work. */
    List<? extends Writes> tryToCommit(List<? extends Writes> parts) {
        if (parts.size() == 1) {
            return parts;
        } else if (pausedFlushes > 0) {
            pausedFlushes--;
            return parts;
        }
        List<CompletableFuture<Boolean>> committed = new ArrayList<>();
        for (Writes part : parts) {
            if (connections.size() == committed.size()) {
                connections.add(db2.newConnection());
            }
            Db2Connection connection = connections.get(committed.size());
            committed.add(
                    CompletableFuture.supplyAsync(
                            () -> tryToCommit(part, connection),
                            work -> threads.newThread(work).start()));
        }
        try {
            CompletableFuture.allOf(committed.toArray(new CompletableFuture<?>[0])).join();
        } catch (CompletionException e) {
            ExceptionUtils.rethrow(ExceptionUtils.stripCompletionException(e));
        }
        List<Writes> left = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            if (!committed.get(i).join()) {
                left.add(parts.get(i));
            }
        }
        if (!left.isEmpty()) {
            pausedFlushes = FLUSHES_TO_PAUSE;
            connections.subList(1, connections.size()).forEach(Db2Connection::disconnect);
        }
        return left;
    }

    private static boolean tryToCommit(Writes part, Db2Connection connection) {
        try {
            LocalProtocol.commit(part, connection, failure -> false);
            return true;
        } catch (Db2SinkException e) {
            // The other parts may be waiting for this one's locks.
            connection.disconnect();
            if (connection.isStopping()
                    || SqlFailure.isBehind(
                            e, failure -> failure.kind() == SqlFailure.Kind.BAD_ROW)) {
                throw e;
            }
            LOG.warn(
                    "A flush over several connections failed, so the writer uses one for a while."
                            + " If that recurs, set {} to 1. {}",
                    Db2SinkOptions.FLUSH_CONNECTIONS.key(),
                    e.getMessage());
            return false;
        }
    }
}
