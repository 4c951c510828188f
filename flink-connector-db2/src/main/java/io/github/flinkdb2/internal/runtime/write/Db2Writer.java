// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import static org.apache.flink.util.Preconditions.checkState;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.commit.WriterProtocol;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.RejectedRow;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.ShapeAnnouncement;
import io.github.flinkdb2.internal.model.ShapeRetirement;
import io.github.flinkdb2.internal.model.TableReload;
import io.github.flinkdb2.internal.model.WriterFence;
import io.github.flinkdb2.internal.model.WriterMessage;
import io.github.flinkdb2.internal.model.WriterSignal;
import io.github.flinkdb2.internal.model.WriterStart;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.TransactionLimits;
import io.github.flinkdb2.options.BadRowPolicy;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.xa.Db2Committable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.metrics.Gauge;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks and buffers rows on the task thread, and hands full buffers to its {@link WriterIoThread}.
 * One buffer fills while the one before is written.
 */
@Internal
public final class Db2Writer implements CommittingSinkWriter<WriterMessage, Db2Committable> {
    private static final Logger LOG = LoggerFactory.getLogger(Db2Writer.class);
    private static final Duration CLOSE_GRACE = Duration.ofSeconds(2);
    private static final Duration CLOSE_LIMIT = Duration.ofSeconds(30);

    private final SinkConfig config;
    private final WriterIoThread io;
    private final WriterConnections db2;
    private final WriterMetrics metrics;
    private final WriteTargets targets;
    private final BadRows badRows;
    private final StatementForms forms;
    private final BufferGrowth growth;
    private final ProcessingTimeService timers;
    private final int maxRows;
    private final long maxBytes;
    private final long intervalMillis;

    private TransactionLimits limits = TransactionLimits.NONE;
    private RowBuffer buffer = new RowBuffer();
    private List<RejectedRow> rejections = new ArrayList<>();
    private long rejectedBytes;
    private CompletableFuture<?> inFlight = CompletableFuture.completedFuture(true);
    private long barrier = WriterSignal.NO_CHECKPOINT;
    private boolean prepareDue;
    private boolean timerSet;
    private boolean mayGrow = true;

    /** Whether this attempt follows a failure and has not seen a checkpoint complete since. */
    private volatile boolean replaying;

    public Db2Writer(SinkConfig config, WriterInitContext context) {
        this.config = config;
        this.metrics =
                new WriterMetrics(
                        context.metricGroup(), config.get(Db2SinkOptions.MAX_CACHED_TABLES));
        this.forms = new StatementForms(config, context.metricGroup());
        this.db2 = new WriterConnections(config, context.getTaskInfo(), metrics.badRows(), forms);
        context.metricGroup()
                .gauge("oldestPreparedBranchAgeMs", (Gauge<Long>) db2::oldestPendingMillis);
        this.io = new WriterIoThread(context.getMailboxExecutor(), this::mapFailure);
        this.targets =
                new WriteTargets(
                        config, metrics, db2::fits, shape -> io.call(() -> db2.ensure(shape)));
        this.badRows = new BadRows(config, metrics.badRows());
        this.timers = context.getProcessingTimeService();
        this.maxRows = config.maxFlushRows();
        this.maxBytes = config.get(Db2SinkOptions.FLUSH_MAX_BYTES).getBytes();
        this.intervalMillis = config.get(Db2SinkOptions.FLUSH_INTERVAL).toMillis();
        this.replaying = context.getTaskInfo().getAttemptNumber() > 0;
        this.growth = new BufferGrowth(config);
    }

    @Override
    public void write(WriterMessage message, Context context) {
        if (message instanceof RoutedRow) {
            add((RoutedRow) message);
            flushIfDue();
        } else if (message instanceof RejectedRow) {
            keep((RejectedRow) message);
            flushIfDue();
        } else if (message instanceof ShapeAnnouncement) {
            targets.announce(((ShapeAnnouncement) message).shape());
        } else if (message instanceof ShapeRetirement) {
            targets.retire(((ShapeRetirement) message).shapeId());
        } else if (message instanceof WriterFence) {
            send();
            io.run(() -> db2.markFence(((WriterFence) message).id()));
        } else if (message instanceof TableReload) {
            targets.forget(((TableReload) message).table());
        } else if (message instanceof WriterStart) {
            start((WriterStart) message);
        } else {
            handle((WriterSignal) message);
        }
    }

    private void start(WriterStart start) {
        io.run(() -> db2.start(start));
        if (!config.usesXa()) {
            limits = io.call(db2::flushLimits);
            mayGrow = io.call(db2::knowsLimits);
        }
        if (config.get(Db2SinkOptions.BAD_ROWS) == BadRowPolicy.DEAD_LETTER) {
            badRows.setDeadLetterTable(io.call(db2::ensureDeadLetterTable), targets);
        }
    }

    /** Ends a flush that is as large as Db2 allows, but not between the halves of a key change. */
    private void makeRoom(boolean mayCompleteAKeyChange) {
        if (limits.isReachedBy(
                        buffer.rows() + rejections.size(), buffer.loggedBytes() + rejectedBytes)
                && !(mayCompleteAKeyChange && buffer.endsWithRemoval())) {
            send();
        }
    }

    private void add(RoutedRow row) {
        makeRoom(row.op() == RoutedRow.Op.UPSERT || row.op() == RoutedRow.Op.INSERT);
        BoundShape shape = targets.boundTo(row.shapeId());
        try {
            if (shape != null) {
                buffer.add(shape.check(row));

            } else if (row.op() != RoutedRow.Op.TRUNCATE) {
                throw new BadRowException(
                        "The change has only nulls of unknown type, so its table cannot be created"
                                + " from it. Create the table, or declare its columns.");
            }
        } catch (BadRowException problem) {
            String table = shape == null ? null : shape.target.name;
            keep(badRows.reject(table, row.origin(), problem.getMessage(), row.event(), null));
        }
    }

    private void keep(RejectedRow row) {
        makeRoom(false);
        rejections.add(row);
        rejectedBytes += row.heapBytes();
    }

    private void flushIfDue() {
        if (isFlushDue()) {
            send();
        } else {
            setTimer();
        }
    }

    /** A larger buffer saves work only if it deduplicates, or if its batches are small. */
    private boolean isFlushDue() {
        if (!buffer.hasLargeBatches() || !buffer.hasFewDuplicates()) {
            return fill() >= (mayGrow ? growth.factor() : 1);
        }
        // A flush starts early if Db2 is idle, unless the user wants flushes by size alone.
        return fill() >= 1 || (intervalMillis > 0 && inFlight.isDone());
    }

    /** How full the buffer is. It has reached a configured limit at 1. */
    private double fill() {
        return Math.max(
                (double) (buffer.rows() + rejections.size()) / maxRows,
                (double) (buffer.bytes() + rejectedBytes) / maxBytes);
    }

    private void handle(WriterSignal signal) {
        long checkpoint = signal.checkpoint();
        switch (signal.kind()) {
            case BARRIER:
                barrier = checkpoint;
                prepareDue = true;
                break;
            case COMPLETED:
                replaying = false;
                io.run(() -> db2.protocol().completed(checkpoint));
                break;
            case LAST_UNLOCK:
                send();
                io.await(io.run(db2::unlockAtEnd));
                break;
            default:
                send();
                io.await(io.run(db2::unlock));
                targets.forgetTables();
        }
    }

    private void setTimer() {
        if (timerSet || intervalMillis == 0) {
            return;
        }
        timerSet = true;
        timers.registerTimer(timers.getCurrentProcessingTime() + intervalMillis, time -> onTimer());
    }

    /** Timers also fire while the writer or the gate waits, so this must not start another wait. */
    private void onTimer() {
        timerSet = false;
        if (!io.isAwaited() && inFlight.isDone()) {
            send();
        } else {
            setTimer();
        }
    }

    /** Queues the buffer on the I/O thread, and waits until the previous buffer is written. */
    private void send() {
        if (buffer.rows() == 0 && rejections.isEmpty()) {
            return;
        }
        List<BufferFlush> flush = new ArrayList<>();
        for (List<StatementBatch> part : buffer.parts(config.flushConnections())) {
            flush.add(
                    new BufferFlush(
                            part, flush.isEmpty() ? rejections : List.of(), badRows, forms));
        }
        long bytes = buffer.bytes();
        double fill = fill();
        buffer = new RowBuffer();
        rejections = new ArrayList<>();
        rejectedBytes = 0;
        CompletableFuture<?> before = inFlight;
        inFlight = io.run(() -> writeOnIoThread(flush, bytes, fill));
        io.await(before);
    }

    private void writeOnIoThread(List<BufferFlush> flush, long bytes, double fill) {
        long start = System.nanoTime();
        db2.protocol().writeParts(flush);
        flush.forEach(part -> part.record(metrics));
        long nanos = System.nanoTime() - start;
        metrics.flushed(bytes, nanos);
        growth.flushed(fill, nanos);
    }

    @Override
    public void flush(boolean endOfInput) {
        send();
        io.await(inFlight);
        if (endOfInput) {
            barrier = WriterProtocol.END_OF_INPUT;
            prepareDue = true;
        }
    }

    @Override
    public Collection<Db2Committable> prepareCommit() {
        checkState(prepareDue, "The gate did not tell the writer of the checkpoint.");
        prepareDue = false;
        long checkpoint = barrier;
        return io.call(() -> db2.protocol().prepare(checkpoint))
                .map(pending -> List.of(new Db2Committable(pending)))
                .orElse(List.of());
    }

    /** Stops the restarts if Db2's log is full again in a replay, since every replay would fail. */
    private Throwable mapFailure(Throwable failure) {
        if (replaying
                && SqlFailure.isBehind(failure, cause -> cause.kind() == SqlFailure.Kind.FULL)) {
            return new BadInputException(String.valueOf(failure.getMessage()), failure.getCause());
        }
        return failure;
    }

    /** Prepared transactions stay, as only a later attempt knows if their checkpoint completed. */
    @Override
    public void close() {
        growth.close();
        db2.stopRetrying();
        CompletableFuture<Void> closed = io.stop(db2::close);
        if (!awaitUninterruptibly(closed, CLOSE_GRACE)) {
            db2.abort();
            if (!awaitUninterruptibly(closed, CLOSE_LIMIT)) {
                LOG.warn("A call to Db2 has not ended. Its connection is closed when it does.");
            }
        }
    }

    /** Flink interrupts a task to cancel it, but the open transaction must still be rolled back. */
    private static boolean awaitUninterruptibly(CompletableFuture<Void> closed, Duration limit) {
        return closed.handle((result, failure) -> logIfFailed(failure))
                .completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private static boolean logIfFailed(@Nullable Throwable failure) {
        if (failure != null) {
            LOG.warn(
                    "The open branch could not be rolled back. Db2 frees it with its connection,"
                            + " or after sink.transaction-timeout.",
                    failure);
        }
        return true;
    }
}
