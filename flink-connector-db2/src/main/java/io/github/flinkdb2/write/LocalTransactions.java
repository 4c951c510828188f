// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.write;

import io.github.flinkdb2.connect.Database;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.SinkConfig;
import io.github.flinkdb2.xa.Branches;
import io.github.flinkdb2.xa.Db2Committable;
import java.util.List;

/**
 * At-least-once: each flush is one transaction, repeated from its buffer after a transient error.
 */
final class LocalTransactions implements Transactions {
    private final SinkConfig config;
    private final Database database;
    private final int subtask;
    private final int parallelism;

    LocalTransactions(SinkConfig config, Database database, int subtask, int parallelism) {
        this.config = config;
        this.database = database;
        this.subtask = subtask;
        this.parallelism = parallelism;
    }

    @Override
    public void start(long restoredCheckpoint) {
        // An earlier run of this sink may have been exactly-once, and left branches in doubt.
        boolean hasXa =
                config.find(Db2SinkOptions.URL).isPresent() || config.xaDataSource() != null;
        if (hasXa && config.find(Db2SinkOptions.TRANSACTIONAL_ID_PREFIX).isPresent()) {
            try (Database xa = Database.xa(config)) {
                new Branches(config, xa, subtask, parallelism).recover(restoredCheckpoint);
            }
        }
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
