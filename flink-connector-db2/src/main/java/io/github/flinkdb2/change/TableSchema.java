// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.change;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.jspecify.annotations.Nullable;

/**
 * The columns and key of a source table at one time. Immutable: build it once, and share it between
 * changes. When a change arrives with a different schema for the same table, the sink treats that
 * as a schema change.
 */
@PublicEvolving
public final class TableSchema implements Serializable {
    private static final long serialVersionUID = 1L;

    private final TableId id;
    private final List<Column> columns;
    private final List<String> primaryKey;
    private final int hash;
    private final boolean inferred;

    private TableSchema(
            TableId id, List<Column> columns, List<String> primaryKey, boolean inferred) {
        this.inferred = inferred;
        this.id = requireNonNull(id, "id");
        this.columns = List.copyOf(columns);
        this.primaryKey = List.copyOf(primaryKey);
        this.hash = Objects.hash(id, this.columns, this.primaryKey);
    }

    /**
     * Describes a table. Where {@code primaryKey} is empty and the sink was given no key, the key
     * is that of the existing Db2 table. A table with no key at all is append-only.
     */
    public static TableSchema of(TableId id, List<Column> columns, List<String> primaryKey) {
        return new TableSchema(id, columns, primaryKey, false);
    }

    /** Describes a table by the values seen so far, so a column that is missing was not dropped. */
    @Internal
    public static TableSchema inferred(TableId id, List<Column> columns, List<String> primaryKey) {
        return new TableSchema(id, columns, primaryKey, true);
    }

    public static Builder builder(TableId id) {
        return new Builder(id);
    }

    public TableId getId() {
        return id;
    }

    public List<Column> getColumns() {
        return columns;
    }

    public List<String> getPrimaryKey() {
        return primaryKey;
    }

    @Internal
    public boolean isInferred() {
        return inferred;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof TableSchema)) {
            return false;
        }
        TableSchema that = (TableSchema) other;
        return hash == that.hash
                && id.equals(that.id)
                && columns.equals(that.columns)
                && primaryKey.equals(that.primaryKey);
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return id + " " + columns + (primaryKey.isEmpty() ? "" : " key " + primaryKey);
    }

    /** Collects columns, in the order of a change's values. */
    public static final class Builder {
        private final TableId id;
        private final List<Column> columns = new ArrayList<>();
        private List<String> primaryKey = List.of();

        private Builder(TableId id) {
            this.id = id;
        }

        public Builder column(String name, ColumnType type) {
            return column(Column.of(name, type));
        }

        public Builder column(Column column) {
            columns.add(column);
            return this;
        }

        public Builder primaryKey(String... names) {
            primaryKey = List.of(names);
            return this;
        }

        public TableSchema build() {
            return of(id, columns, primaryKey);
        }
    }
}
