// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.config.RecentlyUsed;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.model.ColumnChanges;
import io.github.flinkdb2.internal.model.ShapeSighting;
import io.github.flinkdb2.internal.model.SourceReset;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.schema.SourceHistory.Version;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the schema changes of all source tables. Each gate has one, since only behind the shuffle
 * do the schemas of all route subtasks meet.
 */
@Internal
public final class SchemaHistory implements AutoCloseable {
    private final Db2Access db2;
    private final SchemaChangeReport report;
    private final TableClaims claims;
    private final Map<String, SourceHistory> inUse = new HashMap<>();
    private final Map<String, SourceHistory> idle;

    /** The bytes of the last snapshot, until the history changes. */
    private byte @Nullable [] stored;

    public SchemaHistory(SinkConfig config, MetricGroup metrics, boolean warns) {
        this.db2 = new Db2Access(config);
        this.report = new SchemaChangeReport(db2, metrics, warns);
        this.claims = new TableClaims(db2);
        this.idle = new RecentlyUsed<>(config.get(Db2SinkOptions.MAX_CACHED_TABLES));
    }

    /** Returns the source's latest shape, which names all columns that have changed so far. */
    public TableShape record(TableShape shape, ShapeSighting sighting) {
        try {
            if (sighting.source != null) {
                claims.claim(shape, sighting.source);
            }
            SourceHistory history = historyOf(shape);
            (sighting.kind == ShapeSighting.Kind.UPGRADED && !inUse.containsKey(shape.source())
                            ? idle
                            : inUse)
                    .put(shape.source(), history);
            add(history, new Version(shape, sighting));
            return history.latest().shape.with(history.changes);
        } catch (BadInputException e) {
            throw sighting.origin == null
                    ? e
                    : new BadInputException(sighting.origin + ": " + e.getMessage(), e.getCause());
        } finally {
            // The catalog is seldom needed here, so a gate keeps no connection.
            db2.connection().disconnect();
        }
    }

    private SourceHistory historyOf(TableShape shape) {
        SourceHistory known = inUse.getOrDefault(shape.source(), idle.remove(shape.source()));
        return known != null && known.latest().shape.table().equals(shape.table())
                ? known
                : new SourceHistory();
    }

    private void add(SourceHistory history, Version seen) {
        history.changes = history.changes.and(seen.shape.changes());
        int place = history.insert(seen);
        if (place < 0) {
            return;
        }
        stored = null;
        Version older = history.at(place - 1);
        Version newer = history.at(place + 1);
        Set<String> reported = new HashSet<>();
        if (older != null && newer != null) {
            forEachChange(older, newer, (before, now) -> reported.add(before.getName()));
        }
        BiConsumer<Column, @Nullable Column> follow =
                (before, now) -> {
                    if (!reported.contains(before.getName())) {
                        report.changed(seen.shape, before, now);
                    }
                    history.changes = withChangesOf(history.changes, before, now);
                };
        if (older != null) {
            forEachChange(older, seen, follow);
        }
        if (newer != null) {
            forEachChange(seen, newer, follow);
        }
    }

    private static void forEachChange(
            Version older, Version newer, BiConsumer<Column, @Nullable Column> action) {
        if (newer.is(ShapeSighting.Kind.UPGRADED)) {
            // Both come from route subtasks of an earlier release, in no known order.
            return;
        }
        Map<String, Column> current = newer.columnsByName();
        for (Column before : older.shape.columns()) {
            Column now = current.get(before.getName());
            boolean unknown =
                    before.getType().getKind() == ColumnType.Kind.NULL
                            || (now == null && newer.is(ShapeSighting.Kind.INFERRED));
            if (!unknown && !before.equals(now)) {
                action.accept(before, now);
            }
        }
    }

    static ColumnChanges withChangesOf(ColumnChanges earlier, Column before, @Nullable Column now) {
        ColumnChanges changes = earlier;
        if (now == null || (now.isNullable() && !before.isNullable())) {
            changes = changes.with(ColumnChanges.Kind.OPTIONAL, before.getName());
        }
        if (now != null && !now.getType().equals(before.getType())) {
            changes = changes.with(ColumnChanges.Kind.RETYPED, before.getName());
        }
        return changes;
    }

    public void reset(SourceReset reset) {
        claims.release(reset.source());
        if (!reset.keepsHistory()) {
            inUse.remove(reset.source());
            idle.remove(reset.source());
            stored = null;
        }
    }

    /** No route subtask has the source in its cache, so its history may make room for others. */
    public void setIdle(String source) {
        SourceHistory history = inUse.remove(source);
        if (history != null) {
            idle.put(source, history);
            stored = null;
        }
    }

    public byte[] snapshot() throws IOException {
        if (stored == null) {
            List<SourceHistory> all = new ArrayList<>(idle.values());
            all.addAll(inUse.values());
            stored =
                    SimpleVersionedSerialization.writeVersionAndSerialize(
                            new SourceHistorySerializer(), all);
        }
        return stored;
    }

    public void restore(byte[] bytes) throws IOException {
        for (SourceHistory history :
                SimpleVersionedSerialization.readVersionAndDeSerialize(
                        new SourceHistorySerializer(), bytes)) {
            Version latest = history.latest();
            idle.put(latest.shape.source(), history);
            // A source that declares its tables may have dropped this one, and made another.
            if (latest.sighting.source != null && !latest.is(ShapeSighting.Kind.DECLARED)) {
                claims.restore(latest.shape, latest.sighting.source);
            }
        }
    }

    @Override
    public void close() {
        db2.close();
    }
}
