// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.gate;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.model.HalfCopy;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowKeys;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.ShapeAnnouncement;
import io.github.flinkdb2.internal.model.ShapeRetirement;
import io.github.flinkdb2.internal.model.ShapeSighting;
import io.github.flinkdb2.internal.model.SourceReset;
import io.github.flinkdb2.internal.model.TableReload;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.model.WriterFence;
import io.github.flinkdb2.internal.model.WriterMessage;
import io.github.flinkdb2.internal.model.WriterSignal;
import io.github.flinkdb2.internal.schema.SchemaHistory;
import io.github.flinkdb2.options.BadRowPolicy;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.io.File;
import java.io.Serializable;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Gate} in front of each writer, and tells the writer about checkpoints.
 *
 * @param <T> the stream's element type: {@link WriterMessage}, or a type that wraps one
 */
@Internal
public final class GateOperator<T> extends AbstractStreamOperator<T>
        implements OneInputStreamOperator<T, T>, BoundedOneInput {
    private static final long serialVersionUID = 1L;

    /** Wraps messages in the stream's element type, such as Flink CDC's events. */
    public interface Envelope<T> extends Serializable {
        T wrap(WriterMessage message);

        /** Returns null for an element that is not a message. The gate passes it on unchanged. */
        @Nullable WriterMessage unwrap(T element);

        /** The hash by which the stream was partitioned. Flink CDC's shuffle uses its own. */
        default long partitionHash(RoutedRow row, RowShape shape) {
            return row.hash();
        }
    }

    private final SinkConfig config;
    private final Envelope<T> envelope;
    private final boolean batch;

    @SuppressWarnings("NullAway.Init") // Flink sets these up before it calls anything else.
    private transient MailboxExecutor mailbox;

    @SuppressWarnings("NullAway.Init")
    private transient GateStore store;

    @SuppressWarnings("NullAway.Init")
    private transient SchemaHistory history;

    @SuppressWarnings("NullAway.Init")
    private transient LiveShapes shapes;

    @SuppressWarnings("NullAway.Init")
    private transient HalfCopies halves;

    @SuppressWarnings("NullAway.Init")
    private transient Gate gate;

    private transient long restoredCheckpoint;
    private transient long completedCheckpoint;
    private transient long releasedCheckpoint;
    private transient long lastBarrier;

    /** The {@link System#nanoTime} until which the latest barrier's checkpoint may complete. */
    private transient long checkpointDeadline;

    /** Whether the latest barrier is that of a checkpoint that has not failed, and no savepoint. */
    private transient boolean mayComplete;

    private transient boolean halvesDue;
    private transient boolean started;
    private transient boolean emitting;
    private transient boolean ended;

    public GateOperator(SinkConfig config, Envelope<T> envelope, boolean batch) {
        this.config = config;
        this.envelope = envelope;
        this.batch = batch;
    }

    /** Creates a gate for a stream whose messages are not wrapped. */
    public static GateOperator<WriterMessage> ofMessages(SinkConfig config, boolean batch) {
        return new GateOperator<>(config, new Bare(), batch);
    }

    @Override
    public void setMailboxExecutor(MailboxExecutor mailboxExecutor) {
        super.setMailboxExecutor(mailboxExecutor);
        this.mailbox = mailboxExecutor;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        StreamRecord<T> reused = new StreamRecord<>(null);
        Consumer<WriterMessage> writer =
                sent -> output.collect(reused.replace(envelope.wrap(sent)));
        int subtask = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
        history = new SchemaHistory(config, getMetricGroup(), subtask == 0);
        shapes = new LiveShapes(writer, history::setIdle);
        halves = new HalfCopies();
        File[] directories =
                getContainingTask().getEnvironment().getIOManager().getSpillingDirectories();
        gate =
                new Gate(
                        config.usesXa() && !batch,
                        config.get(Db2SinkOptions.BAD_ROWS) == BadRowPolicy.FAIL,
                        config.get(Db2SinkOptions.GATE_MAX_BYTES).getBytes(),
                        directories[subtask % directories.length].toPath(),
                        shapes,
                        writer);
        store = new GateStore(context.getOperatorStateStore(), gate, halves, history, config);
        store.restore(context, this::isOwn);
        restoredCheckpoint = context.getRestoredCheckpointId().orElse(WriterSignal.NO_CHECKPOINT);
    }

    private boolean isOwn(RoutedRow row, GateState restored) {
        TaskInfo task = getRuntimeContext().getTaskInfo();
        long hash = envelope.partitionHash(row, requireNonNull(restored.shapes.get(row.shapeId())));
        return RowKeys.writerOf(hash, task.getNumberOfParallelSubtasks())
                == task.getIndexOfThisSubtask();
    }

    @Override
    public void open() throws Exception {
        super.open();

        getMetricGroup().gauge("gatedRows", (Gauge<Integer>) gate::heldRows);
        // Even with no input, the writer must roll back what its previous attempt left.
        mailbox.execute(this::catchUp, "start the Db2 writer");
        if (halves.hasRestored()) {
            long due =
                    getProcessingTimeService().getCurrentProcessingTime()
                            + config.get(Db2SinkOptions.UPDATE_AFTER_TIMEOUT).toMillis();
            getProcessingTimeService().registerTimer(due, time -> releaseHalves());
        }
    }

    private void releaseHalves() {
        halvesDue = true;
        catchUp();
    }

    @Override
    public void processElement(StreamRecord<T> element) throws Exception {
        catchUp();
        WriterMessage message = envelope.unwrap(element.getValue());
        emitting = true;
        if (message instanceof RoutedRow) {
            offer((RoutedRow) message);
        } else if (message instanceof ShapeAnnouncement) {
            announce((ShapeAnnouncement) message);
        } else if (message instanceof ShapeRetirement) {
            gate.retire((ShapeRetirement) message);
        } else if (message instanceof SourceReset) {
            history.reset((SourceReset) message);
        } else if (message instanceof HalfCopy) {
            halves.add((HalfCopy) message, shapes.get(((HalfCopy) message).row.shapeId()));
        } else if (message instanceof WriterFence) {
            gate.offer((WriterFence) message);
        } else if (message instanceof TableReload) {
            gate.reload((TableReload) message);
        } else if (message instanceof WriterSignal) {
            gate.unlock((WriterSignal) message);
        } else {
            output.collect(element);
        }
        emitting = false;
        if (gate.isFull()) {
            awaitCheckpointWhile(gate::isFull);
            // Only the next barrier can help now, and it must not be kept out.
            gate.spillIfFull();
        }
    }

    private void offer(RoutedRow row) {
        if (halves.hasRestored()) {
            halves.settleBefore(row, shapes.get(row.shapeId()), gate::offer);
        }
        gate.offer(row);
    }

    private void announce(ShapeAnnouncement announcement) {
        RowShape shape = announcement.shape();
        ShapeSighting sighting = requireNonNull(announcement.sighting());
        halves.dropFor(sighting.routers);
        if (sighting.kind == ShapeSighting.Kind.NONE || !(shape instanceof TableShape)) {
            shapes.announce(shape, sighting.router);
            return;
        }
        TableShape latest = history.record((TableShape) shape, sighting);
        // An older schema that comes late can show that the latest one was a change.
        if (sighting.kind != ShapeSighting.Kind.UPGRADED) {
            shapes.announce(((TableShape) shape).with(latest.changes()), sighting.router);
        }
        shapes.refresh(latest);
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) throws Exception {
        super.prepareSnapshotPreBarrier(checkpointId);
        catchUp();
        lastBarrier = checkpointId;
        if (!ended) {
            emit(() -> gate.barrier(checkpointId));
        }
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        store.snapshot(context.getCheckpointId(), ended);
    }

    @Override
    public OperatorSnapshotFutures snapshotState(
            long checkpointId,
            long timestamp,
            CheckpointOptions options,
            CheckpointStreamFactory streams)
            throws Exception {
        Duration timeout =
                getContainingTask()
                        .getEnvironment()
                        .getJobConfiguration()
                        .get(CheckpointingOptions.CHECKPOINTING_TIMEOUT);
        mayComplete = !options.getCheckpointType().isSavepoint();
        checkpointDeadline = System.nanoTime() + TimeUnit.NANOSECONDS.convert(timeout);
        OperatorSnapshotFutures snapshot =
                super.snapshotState(checkpointId, timestamp, options, streams);
        store.snapshotSpilled(streams, snapshot);
        return snapshot;
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) throws Exception {
        super.notifyCheckpointComplete(checkpointId);
        // This can run while the writer yields in the middle of a row, so it emits nothing itself.
        completedCheckpoint = Math.max(completedCheckpoint, checkpointId);
        post(this::catchUp);
    }

    @Override
    public void notifyCheckpointAborted(long checkpointId) throws Exception {
        super.notifyCheckpointAborted(checkpointId);
        if (checkpointId == lastBarrier) {
            mayComplete = false;
            post(() -> {});
        }
    }

    @Override
    public void endInput() throws Exception {
        releaseHalves();
        awaitCheckpointWhile(() -> !gate.isEmpty());
        emit(
                () ->
                        gate.drain(
                                new WriterSignal(
                                        WriterSignal.Kind.LAST_UNLOCK,
                                        WriterSignal.NO_CHECKPOINT)));
        ended = true;
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(gate, history, super::close);
    }

    /** Sends the writer its start and completed checkpoints, unless a call to it is under way. */
    private void catchUp() {
        if (emitting || ended) {
            return;
        }
        if (!started) {
            started = true;
            emit(() -> gate.start(restoredCheckpoint));
        }
        while (releasedCheckpoint < completedCheckpoint) {
            releasedCheckpoint = completedCheckpoint;
            emit(() -> gate.completed(releasedCheckpoint));
        }
        if (halvesDue) {
            halvesDue = false;
            emit(() -> halves.releaseAll(gate::offer));
        }
    }

    private void emit(Runnable emission) {
        emitting = true;
        emission.run();
        emitting = false;
    }

    /**
     * Back pressure: stops the input while the checkpoint under way may free rows. No barrier can
     * arrive meanwhile. Flink may lose a notification, so its checkpoint timeout ends the wait.
     */
    private void awaitCheckpointWhile(BooleanSupplier needed) throws InterruptedException {
        catchUp();
        if (!needed.getAsBoolean() || !isCheckpointUnderWay()) {
            return;
        }
        // Flink's own timers are not used: they may be held back while input ends.
        CompletableFuture<Boolean> expired =
                new CompletableFuture<Boolean>()
                        .completeOnTimeout(
                                true, checkpointDeadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        expired.thenRun(() -> post(() -> {}));
        try {
            while (needed.getAsBoolean() && isCheckpointUnderWay() && !expired.isDone()) {
                mailbox.yield();
                catchUp();
            }
        } finally {
            expired.cancel(false);
        }
    }

    private boolean isCheckpointUnderWay() {
        return mayComplete
                && completedCheckpoint < lastBarrier
                && checkpointDeadline - System.nanoTime() > 0;
    }

    private void post(ThrowingRunnable<Exception> mail) {
        try {
            mailbox.execute(mail, "wake the Db2 gate");
        } catch (RejectedExecutionException e) {
            LOG.debug("The task is shutting down.", e);
        }
    }

    private static final class Bare implements Envelope<WriterMessage> {
        private static final long serialVersionUID = 1L;

        @Override
        public WriterMessage wrap(WriterMessage message) {
            return message;
        }

        @Override
        public WriterMessage unwrap(WriterMessage element) {
            return element;
        }
    }
}
