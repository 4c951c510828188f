// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.local;

import io.github.flinkdb2.internal.commit.PendingCommit;
import io.github.flinkdb2.internal.commit.WriterProtocol;
import io.github.flinkdb2.internal.commit.Writes;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import io.github.flinkdb2.internal.sql.SqlFailure;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.flink.annotation.Internal;

/**
 * At-least-once: each flush, or each of its parts, is one transaction. It is repeated from its
 * buffer after a transient error.
 */
@Internal
public final class LocalProtocol implements WriterProtocol {
    private final Db2Connection connection;
    private final ConcurrentTransactions concurrent;

    public LocalProtocol(Db2Access db2) {
        this.connection = db2.newConnection();
        this.concurrent = new ConcurrentTransactions(db2, connection);
    }

    @Override
    public void write(Writes flush) {
        commit(flush, connection, SqlFailure::isRetryable);
    }

    @Override
    public void writeParts(List<? extends Writes> parts) {
        concurrent.tryToCommit(parts).forEach(this::write);
    }

    static void commit(Writes writes, Db2Connection connection, Predicate<SqlFailure> retryable) {
        connection.call(
                "Committing a flush",
                retryable,
                session -> {
                    session.connection().setAutoCommit(false);
                    writes.sendTo(session);
                    session.connection().commit();
                    return true;
                });
    }

    @Override
    public Optional<PendingCommit> prepare(long checkpoint) {
        return Optional.empty();
    }

    @Override
    public void completed(long checkpoint) {}

    @Override
    public boolean tryCommitEarly() {
        return true;
    }

    @Override
    public long oldestPendingMillis() {
        return 0;
    }
}
