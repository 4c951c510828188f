// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.ddl;

import io.github.flinkdb2.catalog.Db2Column;
import io.github.flinkdb2.catalog.Db2Table;
import io.github.flinkdb2.catalog.Db2Type;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.message.Shape;
import io.github.flinkdb2.options.SinkConfig;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Plans what an existing table lacks for a shape. It only adds and loosens, so old rows still fit
 * and a replay is harmless. In a table that the user made, a column is loosened only after the
 * source has changed it; in the sink's own, whenever it is too tight.
 */
final class AlterTable {
    private final Db2Table table;
    private final Shape shape;
    private final SinkConfig config;
    private final List<String> statements = new ArrayList<>();
    private long rowBytes;

    private AlterTable(Db2Table table, Shape shape, SinkConfig config) {
        this.table = table;
        this.shape = shape;
        this.config = config;
        this.rowBytes =
                table.columns().stream().mapToLong(column -> column.type().storedBytes() + 1).sum();
    }

    static List<String> plan(Db2Table table, Shape shape, SinkConfig config) {
        return new AlterTable(table, shape, config).plan();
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
            if (mayLoosen(source.getName()) && column.isWritable()) {
                widen(column, source);
                if (source.isNullable() && !column.isNullable() && !shape.isKey(i)) {
                    dropNotNull(column);
                }
            }
        }
        unfed.stream()
                .filter(column -> column.isRequired() && mayLoosen(column.name()))
                .forEach(this::dropNotNull);
        return statements;
    }

    private boolean mayLoosen(String column) {
        return table.isCreatedBySink()
                || shape.changedColumns().stream().anyMatch(column::equalsIgnoreCase);
    }

    private void add(Column source) {
        if (source.getType().getKind() == ColumnType.Kind.NULL) {
            return;
        }
        NewColumn column = new NewColumn(table.name(), source, config);
        if (column.isAdjustable()
                && rowBytes + column.storedBytes() >= CreateTable.MAX_EXTENDED_ROW_BYTES) {
            column.moveOutOfRow();
        }
        rowBytes += column.storedBytes() + 1;
        alter("ADD COLUMN " + column.sqlInFilledTable());
    }

    private void widen(Db2Column column, Column source) {
        if (NewColumn.userTypeOf(table.name(), column.name(), config) != null) {
            return;
        }
        TypeMapping.widen(column.type(), source.getType())
                .ifPresent(
                        wider -> {
                            int growth = wider.storedBytes() - column.type().storedBytes();
                            if (rowBytes + growth <= CreateTable.MAX_EXTENDED_ROW_BYTES
                                    && keyHasRoom(column, growth)) {
                                rowBytes += growth;
                                alter("ALTER COLUMN " + column.sql() + " SET DATA TYPE " + wider);
                            }
                        });
    }

    /** A string that was narrowed to fit the key stays so, whatever the page size. */
    private boolean keyHasRoom(Db2Column column, int growth) {
        if (!table.primaryKey().contains(column.name())
                || column.type().units() == Db2Type.Units.NONE) {
            return true;
        }
        int keyBytes =
                table.primaryKey().stream()
                        .mapToInt(name -> table.column(name).orElseThrow().type().storedBytes())
                        .sum();
        return keyBytes + growth <= CreateTable.maxKeyBytes(CreateTable.SMALLEST_PAGE);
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
