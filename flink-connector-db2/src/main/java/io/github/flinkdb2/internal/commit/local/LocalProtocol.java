// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.local;

import io.github.flinkdb2.internal.commit.CommitProtocol;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import io.github.flinkdb2.internal.runtime.write.BufferFlush;
import io.github.flinkdb2.xa.Db2Committable;
import java.util.List;
import org.apache.flink.annotation.Internal;

/**
 * At-least-once: each flush is one transaction, repeated from its buffer after a transient error.
 */
@Internal
public final class LocalProtocol implements CommitProtocol {
    private final Db2Connection database;

    public LocalProtocol(Db2Connection database) {
        this.database = database;
    }

    @Override
    public void write(BufferFlush flush) {
        database.call(
                "Committing a flush",
                session -> {
                    session.connection().setAutoCommit(false);
                    flush.sendTo(session);
                    session.connection().commit();
                    return true;
                });
    }

    @Override
    public List<Db2Committable> prepare(long checkpoint) {
        return List.of();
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
}
