// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.commit;

import io.github.flinkdb2.internal.commit.xa.BranchResolver;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import io.github.flinkdb2.internal.model.WriterSignal;
import io.github.flinkdb2.xa.Db2Committable;
import java.util.Collection;
import java.util.concurrent.TimeUnit;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.metrics.Gauge;

/** Commits the branches of completed checkpoints. It connects only when it has one. */
@Internal
public final class Db2Committer implements Committer<Db2Committable> {
    private final Db2Connection database;
    private final BranchResolver coordinator;
    private final long restoredCheckpoint;
    private volatile long lastCommitMillis;

    public Db2Committer(SinkConfig config, CommitterInitContext context) {
        this.database = Db2Connection.xa(config);
        this.coordinator = new BranchResolver(config, database);
        this.restoredCheckpoint =
                context.getRestoredCheckpointId().orElse(WriterSignal.NO_CHECKPOINT);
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
