// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import io.debezium.relational.Table;
import io.debezium.relational.Tables.ColumnNameFilter;
import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.field.BadValueException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.util.StringUtils;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** A MySQL table in one shape, which turns its rows into events. */
final class MySqlTable {
    private final io.debezium.relational.TableId id;
    private final String ddl;
    private final List<MySqlColumn> columns = new ArrayList<>();
    private final TableSchema schema;

    /** Reads a column's value from a row. */
    private interface Cells<E extends Exception> {
        @Nullable Object get(MySqlColumn column, int index) throws E;
    }

    MySqlTable(
            Table table,
            String ddl,
            ZoneId zoneOfDdl,
            TableSelection selection,
            ColumnNameFilter filter) {
        this.id = table.id();
        this.ddl = ddl;
        List<String> key = selection.keyOf(table);
        for (io.debezium.relational.Column column : table.columns()) {
            if (filter.matches(id.catalog(), null, id.table(), column.name())) {
                columns.add(new MySqlColumn(table, column));
            }
        }
        List<Column> described = new ArrayList<>();
        for (MySqlColumn column : columns) {
            described.add(column.describe(key.contains(column.name()), ddl, zoneOfDdl));
        }
        schema = TableSchema.of(TableId.of(id.catalog(), id.table()), described, key);
    }

    TableSchema schema() {
        return schema;
    }

    boolean hasKey() {
        return !schema.getPrimaryKey().isEmpty();
    }

    boolean isDefinedBy(io.debezium.relational.TableId table, String definition) {
        return id.equals(table) && ddl.equals(definition);
    }

    List<String> losses() {
        return columns.stream()
                .flatMap(column -> column.loss().stream())
                .collect(Collectors.toList());
    }

    String selectAll() {
        return columns.stream()
                .map(MySqlColumn::selectExpression)
                .collect(Collectors.joining(", ", "SELECT ", " FROM " + MySqlSession.quote(id)));
    }

    /** Reads a row of {@link #selectAll}. An unreadable value is ABSENT, and adds a problem. */
    @Nullable Object[] read(ResultSet row, List<String> problems) throws SQLException {
        return values((column, index) -> column.read(row, index + 1), problems);
    }

    MySqlEvent snapshotEvent(ResultSet row) throws SQLException {
        List<String> problems = new ArrayList<>(0);
        @Nullable Object[] values = read(row, problems);
        return problems.isEmpty()
                ? MySqlEvent.row(schema, null, values, null)
                : bad(values, problems);
    }

    MySqlEvent binlogEvent(@Nullable Struct before, @Nullable Struct after, Instant time) {
        List<String> problems = new ArrayList<>(0);
        @Nullable Object[] newValues = after == null ? null : values(after, problems);
        if (newValues != null && !problems.isEmpty()) {
            return bad(newValues, problems);
        }
        // A bad old value is ignored, since this may be the change that corrects it.
        return MySqlEvent.row(
                schema, before == null ? null : values(before, problems), newValues, time);
    }

    private MySqlEvent bad(@Nullable Object[] values, List<String> problems) {
        List<Object> key = new ArrayList<>();
        for (int i = 0; i < values.length; i++) {
            if (schema.getPrimaryKey().contains(columns.get(i).name())) {
                key.add(columns.get(i).name() + "=" + StringUtils.arrayAwareToString(values[i]));
            }
        }
        return MySqlEvent.badRow(schema, values, "Row " + key + ": " + problems.get(0));
    }

    private @Nullable Object[] values(Struct row, List<String> problems) {
        return values(
                (column, index) -> column.toChangeValue(row.getWithoutDefault(column.name())),
                problems);
    }

    private <E extends Exception> @Nullable Object[] values(Cells<E> cells, List<String> problems)
            throws E {
        @Nullable Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            try {
                values[i] = cells.get(columns.get(i), i);
            } catch (BadInputException e) {
                values[i] = Change.ABSENT;
                problems.add(String.valueOf(e.getMessage()));
            } catch (BadValueException e) {
                values[i] = Change.ABSENT;
                problems.add(
                        String.valueOf(e.at(schema.getId(), columns.get(i).name()).getMessage()));
            }
        }
        return values;
    }
}
