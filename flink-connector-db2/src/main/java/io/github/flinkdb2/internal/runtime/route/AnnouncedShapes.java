// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.route;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.internal.config.RecentlyUsed;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.ShapeAnnouncement;
import io.github.flinkdb2.internal.model.ShapeRetirement;
import io.github.flinkdb2.internal.model.ShapeSighting;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.model.WriterBroadcast;
import io.github.flinkdb2.internal.schema.ShapePlanner;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The shapes that a route subtask has told the gates of. It retires those that it drops. */
final class AnnouncedShapes {
    /** Partitions that lag differently alternate between a few schemas of a table. */
    private static final int SCHEMAS_PER_TABLE = 4;

    private final SinkConfig config;
    private final ShapePlanner planner;
    private final RouteState state;
    private final Consumer<IntFunction<WriterBroadcast>> broadcast;

    /** The recent schemas of each source table, the latest first. */
    private final Map<TableId, List<Planned>> tables;

    /** The shapes to retire once their last rows are sent. */
    private final Set<Long> dropped = new LinkedHashSet<>();

    private @Nullable Planned latest;
    private @Nullable String origin;
    private long clock;

    AnnouncedShapes(
            SinkConfig config,
            ShapePlanner planner,
            RouteState state,
            Consumer<IntFunction<WriterBroadcast>> broadcast) {
        this.config = config;
        this.planner = planner;
        this.state = state;
        this.broadcast = broadcast;
        this.tables =
                new RecentlyUsed<>(
                        config.get(Db2SinkOptions.MAX_CACHED_TABLES),
                        (table, schemas) -> drop(schemas));
    }

    void beginEvent(@Nullable String eventOrigin) {
        origin = eventOrigin;
    }

    RowMaker makerFor(Change change) {
        Planned known = latest;
        if (known != null && known.schema == change.getSchema()) {
            return known.maker;
        }
        TableSchema schema = change.getSchema();
        return switchTo(
                schema,
                schema.isInferred() ? ShapeSighting.Kind.INFERRED : ShapeSighting.Kind.CARRIED,
                change.getSourceTime());
    }

    void declare(TableSchema schema) {
        switchTo(
                schema,
                schema.isInferred() ? ShapeSighting.Kind.INFERRED : ShapeSighting.Kind.DECLARED,
                null);
    }

    private RowMaker switchTo(TableSchema schema, ShapeSighting.Kind kind, @Nullable Instant time) {
        List<Planned> recent = tables.computeIfAbsent(schema.getId(), id -> new ArrayList<>(1));
        int place = 0;
        while (place < recent.size() && !recent.get(place).isFor(schema)) {
            place++;
        }
        Planned planned =
                place < recent.size()
                        ? recent.get(place)
                        : new Planned(
                                schema,
                                new RowMaker(planner.plan(schema), planner.metadata(), config));
        if (place == recent.size()
                || (place > 0
                        && (kind == ShapeSighting.Kind.DECLARED
                                || recent.get(0).isOlderThan(time)))) {
            planned.since = time;
            recent.remove(planned);
            recent.add(0, planned);
            send(planned.maker.shape(), sighting(kind, schema.getId(), time));
            trim(recent);
        }
        latest = recent.get(0);
        return planned.maker;
    }

    private void trim(List<Planned> recent) {
        if (recent.size() > SCHEMAS_PER_TABLE) {
            dropped.add(recent.remove(SCHEMAS_PER_TABLE).maker.shape().id());
            // Two schemas can have one shape.
            recent.forEach(kept -> dropped.remove(kept.maker.shape().id()));
        }
    }

    /** Announces a shape for as long as the job runs. */
    RowShape announce(RowShape shape) {
        send(shape, sighting(ShapeSighting.Kind.NONE, null, null));
        return shape;
    }

    /** Announces a shape for the rows at hand alone. */
    RowShape announceOnce(RowShape shape) {
        dropped.add(announce(shape).id());
        return shape;
    }

    /** Hands the gates a last schema that version 1 of the route state kept. */
    void handOver(TableShape shape) {
        ShapeSighting sighting =
                new ShapeSighting(
                        ShapeSighting.Kind.UPGRADED,
                        state.subtask,
                        state.parallelism,
                        0,
                        null,
                        null,
                        null);
        send(shape, sighting);
    }

    private ShapeSighting sighting(
            ShapeSighting.Kind kind, @Nullable TableId source, @Nullable Instant time) {
        clock = Math.max(clock + 1, ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()));
        return new ShapeSighting(
                kind, state.subtask, state.parallelism, clock, source, time, origin);
    }

    private void send(RowShape shape, ShapeSighting sighting) {
        dropped.remove(shape.id());
        broadcast.accept(writer -> new ShapeAnnouncement(shape, sighting, writer));
    }

    /** Drops the shapes of all sources of a Db2 table. */
    void forget(TableName target) {
        tables.entrySet()
                .removeIf(
                        table -> {
                            boolean forgotten =
                                    table.getValue().stream()
                                            .anyMatch(planned -> planned.writes(target));
                            if (forgotten) {
                                drop(table.getValue());
                            }
                            return forgotten;
                        });
    }

    private void drop(List<Planned> schemas) {
        schemas.forEach(planned -> dropped.add(planned.maker.shape().id()));
        latest = null;
    }

    /** Retires the dropped shapes, but for those that a waiting row still needs. */
    void retire(EventRows rows) {
        if (dropped.isEmpty()) {
            return;
        }
        Set<Long> due = new LinkedHashSet<>(dropped);
        rows.waiting().forEach(half -> due.remove(half.shape.id()));
        dropped.removeAll(due);
        due.forEach(
                id -> broadcast.accept(writer -> new ShapeRetirement(id, state.subtask, writer)));
    }

    /** A source schema, and how its changes become rows. */
    private static final class Planned {
        final TableSchema schema;
        final RowMaker maker;

        /** The source time of the change with which it was last announced. */
        @Nullable Instant since;

        Planned(TableSchema schema, RowMaker maker) {
            this.schema = schema;
            this.maker = maker;
        }

        boolean isFor(TableSchema other) {
            return schema == other || schema.equals(other);
        }

        boolean isOlderThan(@Nullable Instant time) {
            return since != null && time != null && since.isBefore(time);
        }

        boolean writes(TableName table) {
            return maker.shape() instanceof TableShape
                    && ((TableShape) maker.shape()).table().equals(table);
        }
    }
}
