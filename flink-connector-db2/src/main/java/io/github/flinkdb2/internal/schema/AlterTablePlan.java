// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.model.ColumnChanges;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2Limits;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.Db2Type;
import io.github.flinkdb2.internal.sql.DdlSql;
import io.github.flinkdb2.internal.sql.SqlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Plans the ALTER statements that make an existing table fit a shape. They only add columns, widen
 * types and drop NOT NULL, so old rows still fit and a replay is harmless.
 *
 * <p>If the sink created the table, a column is altered whenever it is too narrow or too strict. If
 * the user created it, a column is altered only after it has changed in the source. A table that is
 * organized by column only gets new columns.
 */
final class AlterTablePlan {
    private final Db2Table table;
    private final TableShape shape;
    private final SinkConfig config;
    private final boolean rowIsFull;
    private final List<SqlText> statements = new ArrayList<>();
    private final List<SqlText> impossible = new ArrayList<>();
    private final Map<String, Db2Type> widened = new HashMap<>();
    private long rowBytes;
    private long keyBytes;

    private AlterTablePlan(Db2Table table, TableShape shape, SinkConfig config, boolean rowIsFull) {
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

    static List<SqlText> plan(Db2Table table, TableShape shape, SinkConfig config) {
        return plan(table, shape, config, false);
    }

    /**
     * Set {@code rowIsFull} after Db2 has refused the row as too wide. Strings of unknown length
     * are then added as LOBs, and no LOB is inline.
     */
    static List<SqlText> plan(
            Db2Table table, TableShape shape, SinkConfig config, boolean rowIsFull) {
        return new AlterTablePlan(table, shape, config, rowIsFull).plan();
    }

    /** The new type of each column that the statements widen, by the column's name. */
    static Map<String, Db2Type> widenedTypes(Db2Table table, TableShape shape, SinkConfig config) {
        AlterTablePlan plan = new AlterTablePlan(table, shape, config, false);
        plan.plan();
        return plan.widened;
    }

    /** The statements that the table would need too, and that Db2 does not allow on it. */
    static List<SqlText> impossible(Db2Table table, TableShape shape, SinkConfig config) {
        AlterTablePlan plan = new AlterTablePlan(table, shape, config, false);
        plan.plan();
        return plan.impossible;
    }

    private List<SqlText> plan() {
        int[] positions = table.positionsOf(shape.columnNames());
        Set<Db2Column> notInSource = new LinkedHashSet<>(table.columns());
        for (int i = 0; i < positions.length; i++) {
            Column source = sourceAt(i);
            if (positions[i] < 0) {
                add(source);
                continue;
            }
            Db2Column column = table.columns().get(positions[i]);
            notInSource.remove(column);
            // Db2 alters neither the type of an identity nor its NOT NULL.
            if (column.isWritable() && !column.isIdentity()) {
                follow(column, source, shape.isKey(i));
            }
        }
        for (Db2Column column : notInSource) {
            if (column.isRequired() && mayFollow(ColumnChanges.Kind.OPTIONAL, column.name())) {
                dropNotNull(column);
            }
        }
        return statements;
    }

    private Column sourceAt(int position) {
        Column source = shape.columns().get(position);
        return table.has(Db2Table.Trait.ORACLE_MODE) ? NewColumn.inOracleMode(source) : source;
    }

    private void follow(Db2Column column, Column source, boolean inKey) {
        if (mayFollow(ColumnChanges.Kind.RETYPED, source.getName())) {
            widen(column, source);
        }
        boolean refusesNull = source.isNullable() && !column.isNullable();
        if (refusesNull && !inKey && mayFollow(ColumnChanges.Kind.OPTIONAL, source.getName())) {
            dropNotNull(column);
        }
    }

    private boolean mayFollow(ColumnChanges.Kind change, String column) {
        return table.isCreatedBySink() || shape.changes().has(change, column);
    }

    private void add(Column source) {
        NewColumn column = new NewColumn(table.name(), source, config);
        if (!column.hasType()) {
            return;
        }
        boolean tooWide =
                (rowIsFull && !column.hasKnownLength())
                        || rowBytes + column.storedBytes() >= Db2Limits.MAX_EXTENDED_ROW_BYTES;
        if (column.isAdjustable() && tooWide) {
            column.moveOutOfRow();
        }
        if (table.isOrganizedByColumn()) {
            column.allowNulls();
        } else {
            // The room in the table's page is not known here, so a LOB takes little of it.
            column.keepInline(rowIsFull || tooWide ? 0 : NewColumn.MIN_INLINE_BYTES);
        }
        rowBytes += column.storedBytes() + 1;
        statements.add(DdlSql.addColumn(table.name(), column.inFilledTable()));
    }

    private void widen(Db2Column column, Column source) {
        if (NewColumn.userTypeOf(table.name(), column.name(), config) != null) {
            return;
        }
        boolean inKey = table.primaryKey().contains(column.name());
        Db2Type current = column.type();
        long room = Db2Limits.MAX_EXTENDED_ROW_BYTES - rowBytes;
        // The table's page size is not known here, so assume the key limit of the smallest page.
        if (inKey && current.units() != Db2Type.Units.NONE) {
            room = Math.min(room, Db2Limits.maxKeyBytes(Db2Limits.SMALLEST_PAGE) - keyBytes);
        }
        Optional<Db2Type> wider = TypeMapping.widen(current, source.getType(), room);
        // A DATE in the key stays a DATE. A date and the timestamp of its midnight have different
        // hashes, so changes of one row would reach different writers.
        if (wider.isEmpty() || (inKey && current.kind() == Db2Type.Kind.DATE)) {
            return;
        }
        if (alterColumn(DdlSql.setType(table.name(), column, wider.get()))) {
            int growth = wider.get().storedBytes() - current.storedBytes();
            rowBytes += growth;
            keyBytes += inKey ? growth : 0;
            widened.put(column.name(), wider.get());
        }
    }

    private void dropNotNull(Db2Column column) {
        if (!table.primaryKey().contains(column.name())) {
            alterColumn(DdlSql.dropNotNull(table.name(), column));
        }
    }

    /** Returns whether Db2 allows it. */
    private boolean alterColumn(SqlText alter) {
        (table.isOrganizedByColumn() ? impossible : statements).add(alter);
        return !table.isOrganizedByColumn();
    }
}
