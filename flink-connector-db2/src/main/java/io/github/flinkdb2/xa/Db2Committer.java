// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.xa;

import io.github.flinkdb2.connect.Database;
import io.github.flinkdb2.message.Signal;
import io.github.flinkdb2.options.SinkConfig;
import java.util.Collection;
import java.util.concurrent.TimeUnit;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.metrics.Gauge;

/** Commits the branches of completed checkpoints. It connects only when it has one. */
@Internal
public final class Db2Committer implements Committer<Db2Committable> {
    private final Database database;
    private final Coordinator coordinator;
    private final long restoredCheckpoint;
    private volatile long lastCommitMillis;

    public Db2Committer(SinkConfig config, CommitterInitContext context) {
        this.database = Database.xa(config);
        this.coordinator = new Coordinator(config, database);
        this.restoredCheckpoint = context.getRestoredCheckpointId().orElse(Signal.NO_CHECKPOINT);
        context.metricGroup().gauge("commitTimeMs", (Gauge<Long>) () -> lastCommitMillis);
    }

    @Override
    public void commit(Collection<CommitRequest<Db2Committable>> requests) {
        for (CommitRequest<Db2Committable> request : requests) {
            long start = System.nanoTime();
            Db2Committable committable = request.getCommittable();
            coordinator.commit(committable, committable.branch.tag() < restoredCheckpoint);
            lastCommitMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        }
    }

    @Override
    public void close() {
        database.close();
    }
}
