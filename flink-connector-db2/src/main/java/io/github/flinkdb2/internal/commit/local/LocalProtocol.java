// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.local;

import io.github.flinkdb2.internal.commit.PendingCommit;
import io.github.flinkdb2.internal.commit.WriterProtocol;
import io.github.flinkdb2.internal.commit.Writes;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import java.util.Optional;
import org.apache.flink.annotation.Internal;

/**
 * At-least-once: each flush is one transaction, repeated from its buffer after a transient error.
 */
@Internal
public final class LocalProtocol implements WriterProtocol {
    private final Db2Connection connection;

    public LocalProtocol(Db2Access db2) {
        this.connection = db2.newConnection();
    }

    @Override
    public void write(Writes flush) {
        connection.run(
                "Committing a flush",
                session -> {
                    session.connection().setAutoCommit(false);
                    flush.sendTo(session);
                    session.connection().commit();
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
