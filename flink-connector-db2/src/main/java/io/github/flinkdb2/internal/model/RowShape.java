// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.internal.sql.TableName;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * What a run of rows has in common: their Db2 table or the user's statement, and their columns. It
 * is announced once, and rows refer to it by an id derived from its content.
 */
@Internal
public final class RowShape {
    private final String source;
    private final @Nullable TableName table;
    private final @Nullable String statement;
    private final List<Column> columns;
    private final int[] key;
    private final Placement placement;
    private final Set<String> changedColumns;
    private final long id;
    private final long tableHash;

    RowShape(
            String source,
            @Nullable TableName table,
            @Nullable String statement,
            List<Column> columns,
            int[] key,
            Placement placement,
            Set<String> changedColumns) {
        this.source = source;
        this.table = table;
        this.statement = statement;
        this.columns = List.copyOf(columns);
        this.key = key;
        this.placement = placement;
        this.changedColumns = new TreeSet<>(changedColumns);
        this.tableHash = table == null ? 0 : RowKeys.hashText(table.sql());
        UUID digest = UUID.nameUUIDFromBytes(MessageBytes.toBytes(this));
        this.id = digest.getMostSignificantBits() ^ digest.getLeastSignificantBits();
    }

    public static RowShape ofTable(
            String source,
            TableName table,
            List<Column> columns,
            int[] key,
            Placement placement,
            Set<String> changedColumns) {
        return new RowShape(source, table, null, columns, key, placement, changedColumns);
    }

    /** For one of the sink's own tables, whose key is its first columns. */
    public static RowShape ofOwnTable(TableName table, int keyColumns, Column... columns) {
        return ofTable(
                "the sink",
                table,
                List.of(columns),
                IntStream.range(0, keyColumns).toArray(),
                new Placement(Placement.Scope.NONE, Placement.Order.STRICT),
                Set.of());
    }

    /** With no key nobody knows which rows the statement locks, so one writer runs it. */
    public static RowShape ofStatement(
            String source, String sql, List<Column> parameters, int[] key) {
        Placement.Scope scope = key.length == 0 ? Placement.Scope.JOB : Placement.Scope.KEY;
        return new RowShape(
                source,
                null,
                sql,
                parameters,
                key,
                new Placement(scope, Placement.Order.STRICT),
                Set.of());
    }

    public long id() {
        return id;
    }

    /** The source table's name, for messages. */
    public String source() {
        return source;
    }

    /** The Db2 table. A shape with a statement has none. */
    public TableName table() {
        return requireNonNull(table);
    }

    public @Nullable String statement() {
        return statement;
    }

    /** The columns, named as in Db2. */
    public List<Column> columns() {
        return columns;
    }

    public List<String> columnNames() {
        return columns.stream().map(Column::getName).collect(Collectors.toList());
    }

    /** The positions of the key's columns. Callers do not change the array. */
    public int[] key() {
        return key;
    }

    public boolean isKey(int column) {
        return Arrays.stream(key).anyMatch(position -> position == column);
    }

    public Placement placement() {
        return placement;
    }

    /**
     * How the source has changed its columns since the job began, as ddl.SourceChange spells it.
     */
    public Set<String> changedColumns() {
        return changedColumns;
    }

    /** The hash that decides a row's writer, and what it waits for in the gate. */
    public long hash(@Nullable Object[] values) {
        switch (placement.scope()) {
            case KEY:
                return RowKeys.hash(tableHash, values, key);
            case TABLE:
                return tableHash;
            default:
                return 0;
        }
    }
}
