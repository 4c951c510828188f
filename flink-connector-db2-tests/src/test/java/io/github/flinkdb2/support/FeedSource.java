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
 * It asks for no split: if a sink fails at its start while one is on its way, Flink reports the
 * lost split in the place of the sink's error.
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
        return new Reader(Feed.of(feedId));
    }

    private static final class Reader implements SourceReader<Long, NumberSequenceSplit> {
        private final Feed feed;
        private int position;

        Reader(Feed feed) {
            this.feed = feed;
        }

        @Override
        public void start() {
            feed.read = position;
        }

        @Override
        public InputStatus pollNext(ReaderOutput<Long> output) {
            if (feed.crashDue.getAndSet(false)) {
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
            return feed.whenReadableAt(position);
        }

        @Override
        public List<NumberSequenceSplit> snapshotState(long checkpointId) {
            return List.of(new NumberSequenceSplit("feed", position, Integer.MAX_VALUE));
        }

        @Override
        public void addSplits(List<NumberSequenceSplit> splits) {
            position = (int) splits.get(0).from();
        }

        @Override
        public void notifyNoMoreSplits() {}

        @Override
        public void close() {}
    }
}
