// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.write;

import io.github.flinkdb2.connect.Database;
import io.github.flinkdb2.xa.Db2Committable;
import java.util.List;

/**
 * At-least-once: each flush is one transaction, repeated from its buffer after a transient error.
 */
final class LocalTransactions implements Transactions {
    private final Database database;

    LocalTransactions(Database database) {
        this.database = database;
    }

    @Override
    public void write(Flush flush) {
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
