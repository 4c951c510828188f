// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.commit;

import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.model.WriterSignal;
import io.github.flinkdb2.xa.Db2Committable;
import java.util.Collection;
import java.util.concurrent.TimeUnit;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.metrics.Gauge;

/** Commits what completed checkpoints hold. It connects only when there is something to commit. */
@Internal
public final class Db2Committer implements Committer<Db2Committable> {
    private final Db2Access db2;
    private final long restoredCheckpoint;
    private volatile long lastCommitMillis;

    public Db2Committer(SinkConfig config, CommitterInitContext context) {
        this.db2 = new Db2Access(config);
        this.restoredCheckpoint =
                context.getRestoredCheckpointId().orElse(WriterSignal.NO_CHECKPOINT);
        context.metricGroup().gauge("commitTimeMs", (Gauge<Long>) () -> lastCommitMillis);
    }

    @Override
    public void commit(Collection<CommitRequest<Db2Committable>> requests) {
        for (CommitRequest<Db2Committable> request : requests) {
            long start = System.nanoTime();
            request.getCommittable().pending.commit(db2, restoredCheckpoint);
            lastCommitMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        }
    }

    @Override
    public void close() {
        db2.close();
    }
}
