// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.route;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.EventText;
import io.github.flinkdb2.internal.model.HalfCopy;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.SourceReset;
import io.github.flinkdb2.internal.model.TableReload;
import io.github.flinkdb2.internal.model.WriterBroadcast;
import io.github.flinkdb2.internal.model.WriterFence;
import io.github.flinkdb2.internal.model.WriterMessage;
import io.github.flinkdb2.internal.schema.SaveModes;
import io.github.flinkdb2.internal.schema.ShapePlanner;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.BadRowPolicy;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.apache.flink.annotation.Internal;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns input elements into rows and shape announcements. Each route subtask has one router. */
@Internal
public final class ChangeRouter<T> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ChangeRouter.class);

    private final SinkConfig config;
    private final ChangeDecoder<T> decoder;
    private final Consumer<WriterMessage> out;
    private final Db2Access db2;
    private final RouteState state;
    private final SaveModes saveModes;
    private final ShapePlanner planner;
    private final AnnouncedShapes shapes;
    private final Counter ignoredTruncates;
    private final BadRowPolicy badRows;

    /** Set if there are dead letters, and the decoder can put off making their text. */
    private final EventText.@Nullable Deferring<T> deferring;

    private final DecodedEvent decoded = new DecodedEvent();
    private final SinkControl routing = new Routing();
    private final EventRows rows;
    private final StatementRows<T> statements;

    private boolean begun;
    private boolean warnedOfLoneHalf;
    private @Nullable RuntimeException lookupFailure;

    /**
     * @param interleaved whether the input merges the elements of several upstream subtasks
     */
    public ChangeRouter(
            SinkConfig config,
            SinkInput<T> input,
            RouteState state,
            boolean interleaved,
            MetricGroup metrics,
            Consumer<WriterMessage> out)
            throws Exception {
        this.config = config;
        this.decoder = input.decoder;
        this.out = out;
        this.state = state;
        this.db2 = new Db2Access(config);
        this.saveModes = new SaveModes(db2, state.runId, state.restored);
        this.planner = new ShapePlanner(db2, saveModes::beforeFirstWrite);
        this.shapes = new AnnouncedShapes(config, planner, state, this::broadcast);
        this.rows = new EventRows(interleaved);
        state.halves.forEach(rows::restore);
        this.ignoredTruncates = metrics.counter("numIgnoredTruncates");
        this.badRows = config.get(Db2SinkOptions.BAD_ROWS);
        this.deferring = badRows == BadRowPolicy.DEAD_LETTER ? asDeferring(decoder) : null;
        this.statements = new StatementRows<>(input.statements, config, shapes::announce);
        decoder.open(new DecoderContext(metrics));
    }

    @SuppressWarnings("unchecked")
    private static <T> EventText.@Nullable Deferring<T> asDeferring(ChangeDecoder<T> decoder) {
        return decoder instanceof EventText.Deferring ? (EventText.Deferring<T>) decoder : null;
    }

    public void route(T element) {
        begin();
        String origin = decoder.originOf(element);
        shapes.beginEvent(origin);
        boolean needsText = badRows == BadRowPolicy.DEAD_LETTER && deferring == null;
        rows.begin(origin, needsText ? EventText.of(decoder.textOf(element)) : null);
        try {
            decode(element);
            replay(origin);
            statements.addTo(rows);
        } catch (BadRowException problem) {
            if (badRows == BadRowPolicy.FAIL) {
                throw BadRowException.stop(origin, problem.getMessage(), problem.getCause());
            }
            rows.reject(problem.getMessage(), decoded.mayBeSecondHalf());
        }
        decoded.clear();
        send();
    }

    private void send() {
        rows.sendTo(out);
        shapes.retire(rows);
    }

    /** Runs the steps that precede the first change. They are due even if no element arrives. */
    public void begin() {
        if (!begun) {
            begun = true;
            saveModes.beforeFirstChange();
            state.lastShapes.forEach(shapes::handOver);
            state.lastShapes.clear();
            state.halves.forEach(half -> shapes.announceOnce(half.shape));
        }
    }

    /** Whether an UPDATE_BEFORE is being kept for the UPDATE_AFTER that may follow. */
    boolean holdsRow() {
        return rows.awaitsSecondHalf();
    }

    /** Puts the waiting first halves into the state, and sends the gates their copies. */
    void prepareBarrier(long checkpoint) {
        begin();
        state.halves.clear();
        state.halves.addAll(rows.waiting());
        state.halves.forEach(
                half -> out.accept(new HalfCopy(half.row, checkpoint, state.parallelism)));
    }

    /** Sends as deletes the first halves that have waited for more than {@code limit} calls. */
    void ageHalves(int limit) {
        begin();
        for (FirstHalf half : rows.waiting()) {
            if (++half.ticks > limit) {
                rows.release(half);
                warnOfLoneHalf(half);
            }
        }
        send();
    }

    private void warnOfLoneHalf(FirstHalf half) {
        if (!warnedOfLoneHalf) {
            warnedOfLoneHalf = true;
            LOG.warn(
                    "No UPDATE_AFTER has followed an UPDATE_BEFORE of {}, so its row is deleted. If"
                        + " the halves of an update can be further apart, raise {}. This is logged"
                        + " once.",
                    half.shape.source(),
                    Db2SinkOptions.UPDATE_AFTER_TIMEOUT.key());
        }
    }

    /** At the end of the input, a waiting UPDATE_BEFORE is a delete. */
    void end() {
        begin();
        rows.releaseAll();
        send();
    }

    /** Drops what is cached about a table, because DDL outside the writers changes it. */
    public void forget(TableId source) {
        begin();
        reset(source, false);
    }

    private void reset(TableId source, boolean keepHistory) {
        shapes.forget(planner.targetOf(source));
        planner.forget(source);
        broadcast(writer -> new SourceReset(source.toString(), keepHistory, writer));
    }

    private void decode(T element) {
        Exception failure = null;
        try {
            decoder.decode(element, decoded);
            statements.bind(element);
        } catch (Exception e) {
            failure = e;
        }
        if (deferring != null) {
            Change first = decoded.firstChange();
            rows.describe(
                    first == null
                            ? EventText.of(decoder.textOf(element))
                            : deferring.deferText(element, first));
        }
        // A failed catalog lookup must fail the job, and not count as a bad row.
        if (lookupFailure != null) {
            throw lookupFailure;
        } else if (failure instanceof BadInputException) {
            throw new BadRowException(String.valueOf(failure.getMessage()));
        } else if (failure != null) {
            throw new BadRowException("The event could not be decoded: " + failure + ".", failure);
        }
    }

    private void replay(@Nullable String origin) {
        try {
            decoded.replayTo(routing);
        } catch (BadInputException e) {
            throw origin == null
                    ? e
                    : new BadInputException(origin + ": " + e.getMessage(), e.getCause());
        }
    }

    private void broadcast(IntFunction<WriterBroadcast> copyFor) {
        WriterBroadcast first = copyFor.apply(0);
        out.accept(first);
        for (int writer = 1; writer < first.writers(); writer++) {
            out.accept(copyFor.apply(writer));
        }
    }

    private void followTruncate(TableId table) {
        switch (config.truncates()) {
            case APPLY:
                RowShape shape = shapes.announceOnce(planner.planTruncate(table));
                rows.add(shape, RoutedRow.Op.TRUNCATE, new Object[0]);
                break;
            case FAIL:
                throw new BadInputException(
                        "The source table "
                                + table
                                + " was truncated. Set sink.truncates to apply or ignore.");
            default:
                ignoredTruncates.inc();
                LOG.warn(
                        "The source table {} was truncated, and its rows stay in Db2. Set"
                                + " sink.truncates to apply to delete them.",
                        table);
        }
    }

    @Override
    public void close() {
        db2.close();
    }

    /** Routes what the decoder has found, and names the table in the error of a bad row. */
    private final class Routing implements SinkControl {
        @Override
        public void emit(Change change) {
            inTable(change.getSchema().getId(), () -> rows.add(change, shapes.makerFor(change)));
        }

        @Override
        public void declare(TableSchema schema) {
            inTable(schema.getId(), () -> shapes.declare(schema));
        }

        @Override
        public void truncate(TableId table) {
            inTable(table, () -> followTruncate(table));
        }

        @Override
        public void fence(UUID id) {
            broadcast(writer -> new WriterFence(id, writer));
        }

        @Override
        public void reload(TableId source, boolean keepHistory, boolean toReplacement) {
            TableName table = planner.targetOf(source);
            reset(source, keepHistory);
            if (toReplacement) {
                planner.redirectToReplacement(source);
            }
            broadcast(writer -> new TableReload(table, writer));
        }

        private void inTable(TableId table, Runnable step) {
            try {
                step.run();
            } catch (BadRowException problem) {
                throw new BadRowException("Table " + table + ": " + problem.getMessage());
            }
        }
    }

    private final class DecoderContext implements ChangeDecoder.Context {
        private final MetricGroup metrics;

        DecoderContext(MetricGroup metrics) {
            this.metrics = metrics;
        }

        @Override
        public Optional<ColumnType> targetType(TableId table, String column) {
            try {
                begin();
                return planner.typeOfExisting(table, column);
            } catch (RuntimeException e) {
                lookupFailure = e;
                throw e;
            }
        }

        @Override
        public MetricGroup metricGroup() {
            return metrics;
        }

        @Override
        public int maxCachedTables() {
            return config.get(Db2SinkOptions.MAX_CACHED_TABLES);
        }
    }
}
