// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.replay;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.internal.admin.SinkInspector;
import io.github.flinkdb2.internal.config.RecentlyUsed;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.Db2Type;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.DeleteMode;
import io.github.flinkdb2.options.WriteMode;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.flink.util.StringUtils;
import org.jspecify.annotations.Nullable;

/** Relates changes to the rows that Db2 has now. */
final class TargetRows {
    private static final int MAX_LISTED_NUMBERS = 1000;

    private final SinkInspector db2;
    private final Map<TableSchema, RowShape> shapes = new RecentlyUsed<>(10_000);
    private final Map<TableName, Optional<Db2Table>> tables = new HashMap<>();
    private final Map<Db2Column, UnaryOperator<@Nullable Object>> conversions =
            new IdentityHashMap<>();

    TargetRows(SinkInspector db2) {
        this.db2 = db2;
    }

    /** Whether the change goes to the user's own statement, whose rows are not known. */
    boolean isOpaque(Change change) {
        return !(shapeOf(change) instanceof TableShape);
    }

    private RowShape shapeOf(Change change) {
        return shapes.computeIfAbsent(change.getSchema(), db2::route);
    }

    /** Returns null if the change can only add a row. */
    @Nullable RowKey keyOf(Change change) {
        RowShape shape = shapeOf(change);
        if (isOpaque(change)
                || shape.key().length == 0
                || db2.config().get(Db2SinkOptions.WRITE_MODE) == WriteMode.INSERT) {
            return null;
        }
        TableName table = ((TableShape) shape).table();
        Map<String, @Nullable String> key = new TreeMap<>();
        for (int position : shape.key()) {
            // The only key column that is not the source's holds the name of the source table.
            Object value =
                    position < change.getSchema().getColumns().size()
                            ? change.getValue(position)
                            : change.getSchema().getId().toString();
            put(table, shape.columnNames().get(position), value, key);
        }
        return new RowKey(table, key);
    }

    /** Whether the row has all the values that the change carries. */
    boolean isImageOf(Change change, RowKey key, Map<String, @Nullable String> row) {
        Map<String, @Nullable String> image = new HashMap<>();
        for (int i = 0; i < change.getSchema().getColumns().size(); i++) {
            if (change.getValue(i) != Change.ABSENT) {
                put(key.table, shapeOf(change).columnNames().get(i), change.getValue(i), image);
            }
        }
        image.keySet().retainAll(row.keySet());
        return row.entrySet().containsAll(image.entrySet());
    }

    private void put(
            TableName table,
            String name,
            @Nullable Object value,
            Map<String, @Nullable String> into) {
        Db2Column column = tableOf(table).flatMap(found -> found.column(name)).orElse(null);
        into.put(column == null ? name : column.name(), comparable(column, value));
    }

    private Optional<Db2Table> tableOf(TableName name) {
        return tables.computeIfAbsent(name, db2.catalog()::read);
    }

    /** The same text for a change's value and for what Db2 makes of it. */
    private @Nullable String comparable(@Nullable Db2Column column, @Nullable Object value) {
        Object stored;
        try {
            stored =
                    column == null || value == Change.ABSENT
                            ? value
                            : conversions.computeIfAbsent(column, db2::storedValue).apply(value);
        } catch (BadRowException unfit) {
            stored = value;
        }
        if (stored instanceof BigDecimal) {
            return ((BigDecimal) stored).stripTrailingZeros().toString();
        }
        return stored == null
                ? null
                : stored instanceof byte[]
                        ? StringUtils.byteToHexString((byte[]) stored)
                        : stored.toString().stripTrailing();
    }

    /** The rows that exist of these keys. */
    Map<RowKey, Map<String, @Nullable String>> read(Set<RowKey> keys) {
        Map<RowKey, Map<String, @Nullable String>> rows = new HashMap<>();
        keys.stream()
                .collect(Collectors.groupingBy(key -> key.table))
                .forEach(
                        (name, wanted) ->
                                tableOf(name).ifPresent(table -> read(table, wanted, rows)));
        return rows;
    }

    private void read(
            Db2Table table, List<RowKey> keys, Map<RowKey, Map<String, @Nullable String>> into) {
        Set<RowKey> wanted = Set.copyOf(keys);
        List<Db2Column> columns = table.columns();
        db2.scan(
                table.name(),
                columns,
                among(table, keys),
                softDeleteColumn(table),
                values -> {
                    Map<String, @Nullable String> row = new HashMap<>();
                    for (int i = 0; i < values.length; i++) {
                        row.put(columns.get(i).name(), comparable(columns.get(i), values[i]));
                    }
                    Map<String, @Nullable String> keyValues = new TreeMap<>(row);
                    keyValues.keySet().retainAll(keys.get(0).values.keySet());
                    RowKey key = new RowKey(table.name(), keyValues);
                    if (wanted.contains(key)) {
                        into.put(key, row);
                    }
                });
    }

    private Optional<Db2Column> softDeleteColumn(Db2Table table) {
        SinkConfig config = db2.config();
        return config.get(Db2SinkOptions.DELETES) == DeleteMode.SOFT
                ? table.column(config.cased(config.get(Db2SinkOptions.SOFT_DELETE_COLUMN)))
                : Optional.empty();
    }

    /** Spares Db2 a scan where a part of the key is a whole number. */
    private static Map<Db2Column, Set<Long>> among(Db2Table table, List<RowKey> keys) {
        Map<Db2Column, Set<Long>> numbers = new HashMap<>();
        Set<Db2Type.Kind> whole =
                Set.of(Db2Type.Kind.SMALLINT, Db2Type.Kind.INTEGER, Db2Type.Kind.BIGINT);
        for (String name : keys.get(0).values.keySet()) {
            List<String> values =
                    keys.stream()
                            .map(key -> String.valueOf(key.values.get(name)))
                            .distinct()
                            .collect(Collectors.toList());
            if (values.size() <= MAX_LISTED_NUMBERS
                    && values.stream().allMatch(value -> value.matches("-?\\d{1,18}"))) {
                table.column(name)
                        .filter(column -> whole.contains(column.type().kind()))
                        .ifPresent(
                                column ->
                                        numbers.put(
                                                column,
                                                values.stream()
                                                        .map(Long::valueOf)
                                                        .collect(Collectors.toSet())));
            }
        }
        return numbers;
    }
}
