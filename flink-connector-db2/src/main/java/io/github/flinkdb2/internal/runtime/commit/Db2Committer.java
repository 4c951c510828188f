// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.commit;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.internal.commit.PendingCommit;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.model.WriterSignal;
import io.github.flinkdb2.internal.runtime.write.StagedFlushReader;
import io.github.flinkdb2.xa.Db2Committable;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;

/** Commits what completed checkpoints hold. It connects only when there is something to commit. */
@Internal
public final class Db2Committer implements Committer<Db2Committable> {
    private static final Duration CLOSE_LIMIT = Duration.ofSeconds(30);

    /**
     * Staged rows can wait for a lock, and a JDBC call ignores the interrupt that cancels a task.
     */
    private final ExecutorService io =
            Executors.newSingleThreadExecutor(new ExecutorThreadFactory("db2-committer"));

    private final Db2Access db2;
    private final StagedFlushReader staged;
    private final long restoredCheckpoint;
    private volatile long lastCommitMillis;

    public Db2Committer(SinkConfig config, CommitterInitContext context) {
        this.db2 = new Db2Access(config);
        this.staged = new StagedFlushReader(db2, context.metricGroup());
        this.restoredCheckpoint =
                context.getRestoredCheckpointId().orElse(WriterSignal.NO_CHECKPOINT);
        context.metricGroup().gauge("commitTimeMs", (Gauge<Long>) () -> lastCommitMillis);
    }

    @Override
    public void commit(Collection<CommitRequest<Db2Committable>> requests)
            throws InterruptedException {
        for (CommitRequest<Db2Committable> request : requests) {
            long start = System.nanoTime();
            PendingCommit pending = request.getCommittable().pending;
            try {
                io.submit(() -> pending.commit(db2, staged, restoredCheckpoint)).get();
            } catch (ExecutionException e) {
                ExceptionUtils.rethrow(requireNonNull(e.getCause()));
            } catch (InterruptedException e) {
                db2.stopRetrying();
                db2.abort();
                throw e;
            }
            lastCommitMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        }
    }

    @Override
    public void close() {
        CompletableFuture<Void> closed = CompletableFuture.runAsync(db2::close, io);
        io.shutdown();
        closed.completeOnTimeout(null, CLOSE_LIMIT.toMillis(), TimeUnit.MILLISECONDS).join();
    }
}
