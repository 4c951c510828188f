// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.model.Placement;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowKeys;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.ShapeAnnouncement;
import io.github.flinkdb2.internal.model.ShapeRetirement;
import io.github.flinkdb2.internal.model.WriterMessage;
import io.github.flinkdb2.internal.model.WriterSignal;
import io.github.flinkdb2.internal.runtime.route.ChangeRouter;
import io.github.flinkdb2.internal.runtime.route.RouteStateStore;
import io.github.flinkdb2.internal.runtime.route.SinkInput;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.cdc.common.event.ChangeEvent;
import org.apache.flink.cdc.common.event.DataChangeEvent;
import org.apache.flink.cdc.common.event.DropTableEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.event.FlushEvent;
import org.apache.flink.cdc.common.event.OperationType;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.SchemaChangeEventType;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.runtime.operators.sink.SchemaEvolutionClient;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.jobgraph.tasks.TaskOperatorEventGateway;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link ChangeRouter} in front of each gate. It also makes the writer commit before
 * destructive DDL. That works because Flink CDC sends a {@link FlushEvent} ahead of each change,
 * and waits until every writer has seen it.
 */
final class EventRouteOperator extends AbstractStreamOperator<Event>
        implements OneInputStreamOperator<Event, Event>, BoundedOneInput {
    private static final long serialVersionUID = 1L;

    private final PipelineSettings settings;
    private final @Nullable OperatorID coordinator;
    private final boolean distributed;

    /** Distinguishes this job from another that has the same fixed Flink job id. */
    private final String jobToken = UUID.randomUUID().toString();

    private final Map<Long, RowShape> shapes = new HashMap<>();

    /** The tables that may still need a REORG, if the job crashed right after their DDL. */
    private final Set<TableId> toReorganize = new HashSet<>();

    @SuppressWarnings("NullAway.Init") // Flink sets these up before it calls anything else.
    private transient RouteStateStore store;

    @SuppressWarnings("NullAway.Init")
    private transient EvolvedSchemas schemas;

    @SuppressWarnings("NullAway.Init")
    private transient DdlProgress progress;

    @SuppressWarnings("NullAway.Init")
    private transient ChangeRouter<ChangeEvent> router;

    @SuppressWarnings("NullAway.Init")
    private transient Counter skippedRows;

    @SuppressWarnings("NullAway.Init")
    private transient TaskInfo task;

    private transient boolean started;
    private transient boolean inUpdate;

    EventRouteOperator(PipelineSettings settings, SchemaStage schemaStage) {
        this.settings = settings;
        this.coordinator = schemaStage.coordinator;
        this.distributed = schemaStage.distributed;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        String newRun = jobToken + "/" + getRuntimeContext().getJobInfo().getJobId();
        task = getRuntimeContext().getTaskInfo();
        store = new RouteStateStore(context, task, newRun);
        TaskOperatorEventGateway gateway =
                getContainingTask().getEnvironment().getOperatorCoordinatorEventGateway();
        SchemaEvolutionClient client =
                coordinator == null ? null : new SchemaEvolutionClient(gateway, coordinator);
        schemas = new EvolvedSchemas(context, settings, client, distributed, task);
        progress = new DdlProgress(settings, context, task, newRun);
    }

    @Override
    public void open() throws Exception {
        super.open();
        skippedRows = getMetricGroup().counter("numSkippedReplays");
        SinkInput<ChangeEvent> input =
                SinkInput.decodedBy(new CdcEventDecoder(id -> requireNonNull(schemas.known(id))));
        router =
                new ChangeRouter<>(
                        settings.config(),
                        input,
                        store.state(),
                        false,
                        getMetricGroup(),
                        this::send);
    }

    @Override
    public void processElement(StreamRecord<Event> element) throws Exception {
        start();
        Event event = element.getValue();
        if (event instanceof DataChangeEvent) {
            write((DataChangeEvent) event);
        } else if (event instanceof SchemaChangeEvent) {
            follow((SchemaChangeEvent) event);
        } else {
            FlushEvent flush = (FlushEvent) event;
            for (TableId table : new LinkedHashSet<>(flush.getTableIds())) {
                prepareFor(flush.getSchemaChangeEventType(), table);
            }
            output.collect(element);
        }
    }

    private void write(DataChangeEvent event) throws Exception {
        TableId table = event.tableId();
        if (progress.isAheadInDb2(table)) {
            skippedRows.inc();
            return;
        }
        schemas.prepareFor(event);
        inUpdate = event.op() == OperationType.UPDATE;
        router.route(event);
    }

    private void follow(SchemaChangeEvent event) throws Exception {
        if (event instanceof DropTableEvent) {
            schemas.forget(event.tableId());
        } else if (!progress.isAheadInDb2(event.tableId())) {
            schemas.apply(event);
            router.route(event);
        }
    }

    /** The type is that of the source's change, which Flink CDC may yet rewrite or drop. */
    private void prepareFor(SchemaChangeEventType type, TableId table) throws Exception {
        boolean replayed = progress.isAheadInDb2(table);
        progress.register(table);
        toReorganize.remove(table);
        if (replayed) {
            schemas.trustCoordinator(table);
        } else if (type != SchemaChangeEventType.DROP_TABLE) {
            declareIfUnknown(table);
        }
        schemas.sourceChanges(type, table);
        if (!PipelineSettings.DESTRUCTIVE.contains(type)) {
            return;
        }
        progress.count(table);
        if (replayed) {
            router.forget(RecordLayout.idOf(table));
            if (type == SchemaChangeEventType.DROP_COLUMN) {
                toReorganize.add(table);
            }
        }
        if (settings.destroysAt(type) && !distributed) {
            if (!replayed) {
                progress.checkIsOnlySource(table);
                send(new WriterSignal(WriterSignal.Kind.UNLOCK, WriterSignal.NO_CHECKPOINT));
                router.forget(RecordLayout.idOf(table));
            }
            progress.arrive(table);
        }
    }

    /**
     * Announces the table's schema, since Flink CDC does not repeat a change that a crash kept from
     * reaching Db2. All writers get here together, so all release their locks for an ALTER.
     */
    private void declareIfUnknown(TableId table) throws Exception {
        if (schemas.known(table) == null && schemas.fetch(table)) {
            router.route(() -> table);
        }
    }

    private void send(WriterMessage message) {
        if (message instanceof ShapeAnnouncement) {
            RowShape shape = ((ShapeAnnouncement) message).shape();
            shapes.put(shape.id(), shape);
        } else if (message instanceof ShapeRetirement) {
            shapes.remove(((ShapeRetirement) message).shapeId());
        } else if (message instanceof RoutedRow && task.getNumberOfParallelSubtasks() > 1) {
            checkIsOwn((RoutedRow) message);
        }
        output.collect(new StreamRecord<>(new MessageEvent(message)));
    }

    /** Fails if the row belongs to another writer, since it could overtake changes of its key. */
    private void checkIsOwn(RoutedRow row) {
        RowShape shape = shapes.get(row.shapeId());
        if (shape == null || shape.placement().scope() == Placement.Scope.NONE) {
            return;
        }
        long hash = EventPartitioning.hash(row, shape);
        if (RowKeys.writerOf(hash, task.getNumberOfParallelSubtasks())
                == task.getIndexOfThisSubtask()) {
            return;
        }
        String source = shape.source();
        String remedy = " Set sink.write-order to source, or the parallelism to 1.";
        if (inUpdate
                && shape.placement().scope() == Placement.Scope.KEY
                && row.op() != RoutedRow.Op.UPSERT) {
            throw new BadInputException(
                    String.format(
                            "An update of %s changes its key, and Flink CDC cannot send it to the"
                                    + " writers of both keys.%s",
                            source, remedy));
        }
        String problem =
                "Flink CDC's shuffle does not match the key and indexes of " + source + " in Db2.";
        if (distributed) {
            throw new BadInputException(
                    problem + " With this source it cannot see the table behind a route." + remedy);
        }
        String restart = " They have changed under the job, which must restart to read them again.";
        throw new Db2SinkException(problem + restart);
    }

    private void start() {
        if (!started) {
            started = true;
            output.collect(new StreamRecord<>(new ResumeEvent(progress::isAheadInDb2)));
            router.begin();
        }
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) throws Exception {
        super.prepareSnapshotPreBarrier(checkpointId);
        settle();
    }

    @Override
    public void endInput() throws Exception {
        settle();
    }

    private void settle() throws Exception {
        start();
        for (TableId table : toReorganize) {
            if (!progress.isAheadInDb2(table)) {
                declareIfUnknown(table);
            }
        }
        toReorganize.clear();
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        store.snapshot();
        schemas.snapshot();
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(router, progress, super::close);
    }
}
