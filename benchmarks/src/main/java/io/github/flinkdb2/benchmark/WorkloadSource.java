// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource.NumberSequenceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * Reads a {@link WorkloadFeed} of this JVM. It has no splits, but Flink requires an enumerator, so
 * it uses that of a number sequence and never requests a split.
 */
final class WorkloadSource<T>
        implements Source<T, NumberSequenceSplit, Collection<NumberSequenceSplit>> {
    private static final long serialVersionUID = 1L;
    private static final Map<UUID, WorkloadFeed<?>> FEEDS = new ConcurrentHashMap<>();

    private final UUID id = UUID.randomUUID();
    private final NumberSequenceSource sequence = new NumberSequenceSource(0, 0);

    WorkloadSource(WorkloadFeed<T> feed) {
        FEEDS.put(id, feed);
    }

    /** Call it once the job has ended. */
    void forgetFeed() {
        FEEDS.remove(id);
    }

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    @SuppressWarnings("unchecked")
    public SourceReader<T, NumberSequenceSplit> createReader(SourceReaderContext context) {
        WorkloadFeed<T> feed = (WorkloadFeed<T>) requireNonNull(FEEDS.get(id));
        return new Reader<>(feed.new Part(context.getIndexOfSubtask()));
    }

    @Override
    public SplitEnumerator<NumberSequenceSplit, Collection<NumberSequenceSplit>> createEnumerator(
            SplitEnumeratorContext<NumberSequenceSplit> context) {
        return sequence.createEnumerator(context);
    }

    @Override
    public SplitEnumerator<NumberSequenceSplit, Collection<NumberSequenceSplit>> restoreEnumerator(
            SplitEnumeratorContext<NumberSequenceSplit> context,
            Collection<NumberSequenceSplit> state) {
        return sequence.restoreEnumerator(context, state);
    }

    @Override
    public SimpleVersionedSerializer<NumberSequenceSplit> getSplitSerializer() {
        return sequence.getSplitSerializer();
    }

    @Override
    public SimpleVersionedSerializer<Collection<NumberSequenceSplit>>
            getEnumeratorCheckpointSerializer() {
        return sequence.getEnumeratorCheckpointSerializer();
    }

    private record Reader<T>(WorkloadFeed<T>.Part feed)
            implements SourceReader<T, NumberSequenceSplit> {
        @Override
        public InputStatus pollNext(ReaderOutput<T> out) {
            return feed.poll(out::collect);
        }

        @Override
        public CompletableFuture<Void> isAvailable() {
            return feed.released();
        }

        @Override
        public List<NumberSequenceSplit> snapshotState(long checkpoint) {
            return List.of();
        }

        @Override
        public void start() {}

        @Override
        public void addSplits(List<NumberSequenceSplit> splits) {}

        @Override
        public void notifyNoMoreSplits() {}

        @Override
        public void close() {}
    }
}
