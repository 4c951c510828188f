// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.support;

import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.core.io.InputStatus;

/**
 * Reads the positions of a {@link Feed}. It borrows the splits and state of Flink's number source.
 */
final class FeedSource extends NumberSequenceSource {
    private static final long serialVersionUID = 1L;

    private final UUID feedId;
    private final boolean bounded;

    FeedSource(Feed feed, boolean bounded) {
        super(0, Integer.MAX_VALUE);
        this.feedId = feed.id;
        this.bounded = bounded;
    }

    @Override
    public Boundedness getBoundedness() {
        return bounded ? Boundedness.BOUNDED : Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<Long, NumberSequenceSplit> createReader(SourceReaderContext context) {
        return new Reader(Feed.of(feedId), context);
    }

    private static final class Reader implements SourceReader<Long, NumberSequenceSplit> {
        private final Feed feed;
        private final SourceReaderContext context;
        private final CompletableFuture<Void> assigned = new CompletableFuture<>();
        private int position;

        Reader(Feed feed, SourceReaderContext context) {
            this.feed = feed;
            this.context = context;
        }

        @Override
        public void start() {
            if (!assigned.isDone()) {
                context.sendSplitRequest();
            }
        }

        @Override
        public InputStatus pollNext(ReaderOutput<Long> output) {
            if (!assigned.isDone()) {
                return InputStatus.NOTHING_AVAILABLE;
            } else if (feed.crashDue.getAndSet(false)) {
                throw new IllegalStateException("The test crashed the job.");
            } else if (position < feed.size()) {
                output.collect((long) position++);
                feed.read = position;
                return InputStatus.MORE_AVAILABLE;
            }
            return feed.endsAt(position) ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
        }

        @Override
        public CompletableFuture<Void> isAvailable() {
            return assigned.isDone() ? feed.whenReadableAt(position) : assigned;
        }

        @Override
        public List<NumberSequenceSplit> snapshotState(long checkpointId) {
            return assigned.isDone()
                    ? List.of(new NumberSequenceSplit("feed", position, Integer.MAX_VALUE))
                    : List.of();
        }

        @Override
        public void addSplits(List<NumberSequenceSplit> splits) {
            position = (int) splits.get(0).from();
            feed.read = position;
            assigned.complete(null);
        }

        @Override
        public void notifyNoMoreSplits() {}

        @Override
        public void close() {}
    }
}
