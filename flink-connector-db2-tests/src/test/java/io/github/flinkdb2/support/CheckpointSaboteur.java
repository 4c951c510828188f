// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.support;

import java.io.IOException;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.SnapshotResult;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Lets barriers through, and then delays or declines their checkpoints as the feed says. */
final class CheckpointSaboteur extends AbstractStreamOperator<Long>
        implements OneInputStreamOperator<Long, Long> {
    private static final long serialVersionUID = 1L;

    private final UUID feedId;

    CheckpointSaboteur(Feed feed) {
        this.feedId = feed.id;
    }

    @Override
    public void processElement(StreamRecord<Long> element) {
        output.collect(element);
    }

    @Override
    public OperatorSnapshotFutures snapshotState(
            long checkpoint,
            long timestamp,
            CheckpointOptions options,
            CheckpointStreamFactory factory) {
        Feed feed = Feed.of(feedId);
        CompletableFuture<Void> allowed = feed.checkpointsAllowed;
        if (allowed.isDone()) {
            feed.lastCheckpointNotHeld = checkpoint;
        }
        OperatorSnapshotFutures futures = new OperatorSnapshotFutures();
        futures.setOperatorStateRawFuture(
                new FutureTask<>(
                        () -> {
                            allowed.get();
                            if (!options.getCheckpointType().isSavepoint()
                                    && feed.checkpointsToDecline.getAndUpdate(
                                                    left -> Math.max(left - 1, 0))
                                            > 0) {
                                throw new IOException("The test declined the checkpoint.");
                            }
                            return SnapshotResult.empty();
                        }));
        return futures;
    }
}
