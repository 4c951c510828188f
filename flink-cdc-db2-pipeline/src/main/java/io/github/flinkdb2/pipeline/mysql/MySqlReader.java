// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import io.github.flinkdb2.pipeline.source.SyncSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSnapshotSplit;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.streaming.runtime.io.MultipleFuturesAvailabilityHelper;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * Reads snapshot chunks through a {@link ChunkReader}. Flink CDC's reader reads the binlog and
 * exchanges all messages with the enumerator, so it is given each chunk once that is finished.
 */
final class MySqlReader implements SourceReader<MySqlEvent, MySqlSplit> {
    private static final long NO_CHECKPOINT = -1;

    private final BinlogDecoder binlog;
    private final BinlogWatchdog watchdog;
    private final MySqlSource<MySqlEvent> source;
    private final SourceReaderContext context;
    private final ChunkReader chunkReader;
    private final ExecutorService chunkThread =
            Executors.newSingleThreadExecutor(new ExecutorThreadFactory("mysql-chunk"));

    /** The chunks whose rows have not been emitted. The first is being read. */
    private final Deque<MySqlSnapshotSplit> chunks = new ArrayDeque<>();

    private final MultipleFuturesAvailabilityHelper availability =
            new MultipleFuturesAvailabilityHelper(2);
    private SourceReader<MySqlEvent, MySqlSplit> flinkCdc;
    private CompletableFuture<ChunkReader.Chunk> reading = new CompletableFuture<>();
    private boolean noMoreSplits;
    private volatile @Nullable String phase;

    MySqlReader(MySqlSettings settings, SourceReaderContext context) throws Exception {
        binlog = new BinlogDecoder(settings);
        binlog.register(context.metricGroup());
        watchdog = new BinlogWatchdog(settings.config().getConnectTimeout());
        this.context = context;
        source = settings.flinkCdcSource(binlog);
        flinkCdc = source.createReader(context);
        chunkReader = new ChunkReader(settings);
        context.metricGroup().gauge(SyncSource.PHASE_GAUGE, () -> phase);
    }

    @Override
    public void start() {
        flinkCdc.start();
    }

    @Override
    public void addSplits(List<MySqlSplit> splits) {
        List<MySqlSplit> others = new ArrayList<>();
        for (MySqlSplit split : splits) {
            if (split.isBinlogSplit()) {
                others.add(binlog.startAt(split.asBinlogSplit()));
            } else if (split.asSnapshotSplit().isSnapshotReadFinished()) {
                others.add(split);
            } else {
                chunks.add(split.asSnapshotSplit());
                if (chunks.size() == 1) {
                    readNextChunk();
                }
            }
        }
        if (!others.isEmpty()) {
            flinkCdc.addSplits(others);
        }
        updatePhase();
    }

    private void readNextChunk() {
        MySqlSnapshotSplit split = chunks.getFirst();
        CompletableFuture<ChunkReader.Chunk> result = reading;
        chunkThread.execute(
                () -> {
                    try {
                        result.complete(chunkReader.read(split));
                    } catch (Throwable e) {
                        result.completeExceptionally(e);
                    }
                });
    }

    private void updatePhase() {
        phase = !chunks.isEmpty() ? "snapshot" : binlog.isStarted() ? "binlog" : null;
    }

    @Override
    public InputStatus pollNext(ReaderOutput<MySqlEvent> output) throws Exception {
        try {
            if (reading.isDone()) {
                emitChunk(output);
                return InputStatus.MORE_AVAILABLE;
            }
            binlog.declarePending(output::collect);
            InputStatus status = flinkCdc.pollNext(output);
            if (binlog.noteIdleness()) {
                watchdog.lookIfDue(() -> flinkCdc.snapshotState(NO_CHECKPOINT));
            }
            return status;
        } catch (BinlogDecoder.UnknownTable e) {
            reopen(e);
            return InputStatus.MORE_AVAILABLE;
        } catch (RuntimeException | ExecutionException e) {
            throw MySqlErrors.explain(e);
        }
    }

    /** Continues after a rename with a new reader, since Debezium loads shapes only at start. */
    private void reopen(BinlogDecoder.UnknownTable unknown) throws Exception {
        List<MySqlSplit> splits =
                flinkCdc.snapshotState(NO_CHECKPOINT).stream()
                        .map(binlog.resumePoint()::correct)
                        .map(unknown::forget)
                        .collect(Collectors.toList());
        flinkCdc.close();
        flinkCdc = source.createReader(context);
        addSplits(splits);
        flinkCdc.start();
    }

    /** Emits a whole chunk in one call, so that a checkpoint holds all of it or none of it. */
    private void emitChunk(ReaderOutput<MySqlEvent> output)
            throws ExecutionException, InterruptedException {
        ChunkReader.Chunk chunk = reading.get();
        reading = new CompletableFuture<>();
        chunks.removeFirst();
        if (!chunks.isEmpty()) {
            readNextChunk();
        }
        chunk.events.forEach(output::collect);
        flinkCdc.addSplits(List.of(chunk.finishedSplit));
        endIfDrained();
        updatePhase();
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        availability.resetToUnAvailable();
        availability.anyOf(0, flinkCdc.isAvailable());
        availability.anyOf(1, reading);
        return availability.getAvailableFuture().thenRun(() -> {});
    }

    @Override
    public List<MySqlSplit> snapshotState(long checkpointId) {
        List<MySqlSplit> splits = new ArrayList<>(chunks);
        for (MySqlSplit split : flinkCdc.snapshotState(checkpointId)) {
            splits.add(binlog.resumePoint().correct(split));
        }
        return splits;
    }

    @Override
    public void notifyNoMoreSplits() {
        noMoreSplits = true;
        endIfDrained();
    }

    private void endIfDrained() {
        if (noMoreSplits && chunks.isEmpty()) {
            flinkCdc.notifyNoMoreSplits();
        }
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        flinkCdc.handleSourceEvents(event);
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) throws Exception {
        flinkCdc.notifyCheckpointComplete(checkpointId);
    }

    @Override
    public void close() throws Exception {
        chunkThread.shutdownNow();
        IOUtils.closeAll(chunkReader, flinkCdc);
    }
}
