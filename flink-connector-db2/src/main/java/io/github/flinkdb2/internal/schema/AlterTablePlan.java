// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.model.ColumnChanges;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.Db2Type;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Plans what an existing table lacks for a shape. It only adds and loosens, so old rows still fit
 * and a replay is harmless. In a table that the user made, a column is loosened only after the
 * source has changed it; in the sink's own, whenever it is too tight.
 */
final class AlterTablePlan {
    private final Db2Table table;
    private final RowShape shape;
    private final SinkConfig config;
    private final boolean rowIsFull;
    private final List<String> statements = new ArrayList<>();
    private long rowBytes;
    private long keyBytes;

    private AlterTablePlan(Db2Table table, RowShape shape, SinkConfig config, boolean rowIsFull) {
        this.rowIsFull = rowIsFull;
        this.table = table;
        this.shape = shape;
        this.config = config;
        this.rowBytes =
                table.columns().stream().mapToLong(column -> column.type().storedBytes() + 1).sum();
        this.keyBytes =
                table.primaryKey().stream()
                        .mapToLong(name -> table.column(name).orElseThrow().type().storedBytes())
                        .sum();
    }

    static List<String> plan(Db2Table table, RowShape shape, SinkConfig config) {
        return plan(table, shape, config, false);
    }

    /** Where Db2 has found the row too wide, a string of unknown length is added as a LOB. */
    static List<String> plan(Db2Table table, RowShape shape, SinkConfig config, boolean rowIsFull) {
        return new AlterTablePlan(table, shape, config, rowIsFull).plan();
    }

    private List<String> plan() {
        int[] positions = table.positionsOf(shape.columnNames());
        Set<Db2Column> unfed = new LinkedHashSet<>(table.columns());
        for (int i = 0; i < positions.length; i++) {
            Column source = shape.columns().get(i);
            if (positions[i] < 0) {
                add(source);
                continue;
            }
            Db2Column column = table.columns().get(positions[i]);
            unfed.remove(column);
            if (column.isWritable() && mayFollow(ColumnChanges.RETYPED, source.getName())) {
                widen(column, source);
            }
            boolean refusesNull =
                    source.isNullable() && !column.isNullable() && column.isWritable();
            if (refusesNull
                    && !shape.isKey(i)
                    && mayFollow(ColumnChanges.OPTIONAL, source.getName())) {
                dropNotNull(column);
            }
        }
        unfed.stream()
                .filter(
                        column ->
                                column.isRequired()
                                        && mayFollow(ColumnChanges.OPTIONAL, column.name()))
                .forEach(this::dropNotNull);
        return statements;
    }

    private boolean mayFollow(ColumnChanges change, String column) {
        return table.isCreatedBySink() || change.happenedTo(column, shape);
    }

    private void add(Column source) {
        if (source.getType().getKind() == ColumnType.Kind.NULL) {
            return;
        }
        NewColumn column = new NewColumn(table.name(), source, config);
        boolean tooWide =
                (rowIsFull && !column.hasKnownLength())
                        || rowBytes + column.storedBytes()
                                >= CreateTablePlan.MAX_EXTENDED_ROW_BYTES;
        if (column.isAdjustable() && tooWide) {
            column.moveOutOfRow();
        }
        rowBytes += column.storedBytes() + 1;
        alter("ADD COLUMN " + column.sqlInFilledTable());
    }

    private void widen(Db2Column column, Column source) {
        if (NewColumn.userTypeOf(table.name(), column.name(), config) != null) {
            return;
        }
        boolean inKey = table.primaryKey().contains(column.name());
        Db2Type current = column.type();
        long room = CreateTablePlan.MAX_EXTENDED_ROW_BYTES - rowBytes;
        // Only the smallest page's key limit is sure to hold, wherever the table is.
        if (inKey && current.units() != Db2Type.Units.NONE) {
            room =
                    Math.min(
                            room,
                            CreateTablePlan.maxKeyBytes(CreateTablePlan.SMALLEST_PAGE) - keyBytes);
        }
        Optional<Db2Type> wider = TypeMapping.widen(current, source.getType(), room);
        // A day and its midnight are hashed apart, so they would reach different writers.
        if (wider.isEmpty() || (inKey && current.kind() == Db2Type.Kind.DATE)) {
            return;
        }
        int growth = wider.get().storedBytes() - current.storedBytes();
        rowBytes += growth;
        keyBytes += inKey ? growth : 0;
        alter("ALTER COLUMN " + column.sql() + " SET DATA TYPE " + wider.get());
    }

    private void dropNotNull(Db2Column column) {
        if (!table.primaryKey().contains(column.name())) {
            alter("ALTER COLUMN " + column.sql() + " DROP NOT NULL");
        }
    }

    private void alter(String clause) {
        statements.add("ALTER TABLE " + table.name().sql() + " " + clause);
    }
}
