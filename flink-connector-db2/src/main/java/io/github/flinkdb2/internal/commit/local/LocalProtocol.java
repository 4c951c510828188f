// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.local;

import io.github.flinkdb2.internal.commit.CommitProtocol;
import io.github.flinkdb2.internal.commit.PendingCommit;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * At-least-once: each flush is one transaction, repeated from its buffer after a transient error.
 */
@Internal
public final class LocalProtocol implements CommitProtocol {
    private static final Logger LOG = LoggerFactory.getLogger(LocalProtocol.class);

    private final Db2Connection connection;

    public LocalProtocol(Db2Access db2) {
        this.connection = db2.newConnection();
        db2.settings()
                .whyUnknown()
                .ifPresent(
                        why ->
                                LOG.info(
                                        "The sizes of Db2's lock list and log are unknown. {}",
                                        why));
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
    public boolean rollBack() {
        // Closing the connection rolls back a flush that failed.
        return false;
    }

    @Override
    public long oldestPendingMillis() {
        return 0;
    }
}
