// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.config.RecentlyUsed;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.StatementShape;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.SchemaChangeBehavior;
import io.github.flinkdb2.options.WriteMode;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Binds each shape that was announced to a writer to its table's latest catalog entry. */
final class WriteTargets {
    private static final Logger LOG = LoggerFactory.getLogger(WriteTargets.class);

    private final SinkConfig config;
    private final WriterMetrics metrics;
    private final BiPredicate<Db2Table, TableShape> fits;
    private final Function<TableShape, Optional<Db2Table>> ensure;
    private final Map<Long, RowShape> shapes = new HashMap<>();
    private final Map<Long, @Nullable BoundShape> bound = new HashMap<>();
    private final Map<TableName, TableTarget> tables = new HashMap<>();
    private final Map<TableName, Integer> shapesOfTable = new HashMap<>();
    private final Set<String> warnedColumns;
    private @Nullable BoundShape latest;

    /** {@code ensure} reads a table, and creates or alters it as the shape needs. */
    WriteTargets(
            SinkConfig config,
            WriterMetrics metrics,
            BiPredicate<Db2Table, TableShape> fits,
            Function<TableShape, Optional<Db2Table>> ensure) {
        this.config = config;
        this.metrics = metrics;
        this.fits = fits;
        this.ensure = ensure;
        this.warnedColumns =
                Collections.newSetFromMap(
                        new RecentlyUsed<>(config.get(Db2SinkOptions.MAX_CACHED_TABLES)));
    }

    /** Binds the shape before any row comes, since an ALTER needs all writers to release locks. */
    void announce(RowShape shape) {
        RowShape known = shapes.put(shape.id(), shape);
        if (known == null && shape instanceof TableShape) {
            shapesOfTable.merge(((TableShape) shape).table(), 1, Integer::sum);
        } else if (known != null && !known.changes().equals(shape.changes())) {
            bound.remove(shape.id());
            latest = null;
        }
        if (!shape.columns().isEmpty()) {
            boundTo(shape.id());
        }
    }

    /** Drops a shape, and with the last shape of a table also what is known of the table. */
    void retire(long shapeId) {
        RowShape shape = shapes.remove(shapeId);
        bound.remove(shapeId);
        latest = null;
        if (shape instanceof TableShape) {
            TableName table = ((TableShape) shape).table();
            if (shapesOfTable.merge(table, -1, Integer::sum) == 0) {

                shapesOfTable.remove(table);
                tables.remove(table);
            }
        }
    }

    /** Returns null where the table is missing, and the shape has no column to create it with. */
    @Nullable BoundShape boundTo(long shapeId) {
        if (latest == null || latest.shape.id() != shapeId) {
            latest = bound.get(shapeId);
            if (latest == null) {
                RowShape shape =
                        requireNonNull(shapes.get(shapeId), "A row came before its shape.");
                latest = bind(shape).orElse(null);
                bound.put(shapeId, latest);
            }
        }
        return latest;
    }

    void forgetTables() {
        tables.clear();
        bound.clear();
        latest = null;
    }

    void forget(TableName table) {
        TableTarget known = tables.remove(table);
        bound.values().removeIf(shape -> shape == null || shape.target == known);
        latest = null;
    }

    private Optional<BoundShape> bind(RowShape shape) {
        if (shape instanceof TableShape) {
            return bindToTable((TableShape) shape);
        }
        StatementTarget target = new StatementTarget((StatementShape) shape, metrics);
        return Optional.of(new BoundShape(shape, target, config.timeZone()));
    }

    private Optional<BoundShape> bindToTable(TableShape shape) {
        TableTarget known = tables.get(shape.table());
        if (shape.columns().isEmpty()) {
            // Only truncates have this shape. They need no key, and create no table.
            return ensure.apply(shape).map(table -> bindAlone(shape, table));
        } else if (known != null
                && fits.test(known.table, shape)
                && Arrays.equals(known.key, keyOf(shape, known.table))) {
            return Optional.of(bind(shape, known));
        }
        return ensure.apply(shape).map(table -> bind(shape, targetFor(shape, table)));
    }

    /** Keeps the known target unless the table or its key has changed. */
    private TableTarget targetFor(TableShape shape, Db2Table table) {
        TableTarget known = tables.get(shape.table());
        int[] key = keyOf(shape, table);
        if (known != null
                && known.table.columns().equals(table.columns())
                && Arrays.equals(known.key, key)) {
            return known;
        }
        TableTarget target = new TableTarget(table, shape.placement(), key, config, metrics);
        tables.put(shape.table(), target);
        if (known != null) {
            bound.values().removeIf(other -> other != null && other.target == known);
        }
        return target;
    }

    /** Binds the shape to a new target, so that its rows share no lane with other shapes. */
    BoundShape bindAlone(RowShape shape, Db2Table table) {
        int[] key = keyOf(shape, table);
        return bind(shape, new TableTarget(table, shape.placement(), key, config, metrics));
    }

    private int[] keyOf(RowShape shape, Db2Table table) {
        int[] positions = table.positionsOf(shape.columnNames());
        boolean matchesByKey = config.get(Db2SinkOptions.WRITE_MODE) == WriteMode.UPSERT;
        for (int column : shape.key()) {
            String name = shape.columns().get(column).getName();
            if (positions[column] < 0) {
                throw new BadInputException(
                        String.format(
                                "The table %s lacks the key column %s. Add it, or name another"
                                        + " key.",
                                table.name(), name));
            } else if (matchesByKey && !table.columns().get(positions[column]).isWritable()) {
                throw new BadInputException(
                        String.format(
                                "The key column %s of %s is GENERATED ALWAYS, so rows would not"
                                        + " keep their keys. Make it GENERATED BY DEFAULT, or name"
                                        + " another key.",
                                name, table.name()));
            }
        }
        return Arrays.stream(shape.key()).map(column -> positions[column]).toArray();
    }

    private BoundShape bind(RowShape shape, TableTarget target) {
        int[] positions = target.table.positionsOf(shape.columnNames());
        for (int i = 0; i < positions.length; i++) {
            Column column = shape.columns().get(i);
            if (positions[i] < 0 && column.getType().getKind() != ColumnType.Kind.NULL) {
                leaveOut(column.getName(), shape);
            } else if (positions[i] >= 0
                    && !target.table.columns().get(positions[i]).isWritable()) {
                positions[i] = -1;
            }
        }
        return new BoundShape(shape, target, positions, config.timeZone());
    }

    private void leaveOut(String column, RowShape shape) {
        String table = shape.targetName();
        String lack = "The table " + table + " has no column " + column + " for " + shape.source();
        if (config.get(Db2SinkOptions.SCHEMA_CHANGE_BEHAVIOR) != SchemaChangeBehavior.IGNORE) {
            throw new BadInputException(
                    lack
                            + ", and the sink may not alter it. Add the column, or set the schema"
                            + " change behavior to ignore to leave it out.");
        } else if (warnedColumns.add(lack)) {
            LOG.warn("{}. Its values are left out, as the schema change behavior is ignore.", lack);
        }
    }
}
