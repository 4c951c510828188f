// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.change;

import static java.util.Objects.requireNonNull;
import static org.apache.flink.util.Preconditions.checkArgument;

import java.io.Serializable;
import java.util.Objects;
import org.apache.flink.annotation.PublicEvolving;
import org.jspecify.annotations.Nullable;

/** The name of a source table, spelled as its source spells it. */
@PublicEvolving
public final class TableId implements Serializable {
    private static final long serialVersionUID = 1L;

    private final @Nullable String database;
    private final @Nullable String schema;
    private final String table;

    private TableId(@Nullable String database, @Nullable String schema, String table) {
        checkArgument(
                !requireNonNull(table, "table").isEmpty(), "A table's name must not be empty.");
        this.database = database;
        this.schema = schema;
        this.table = table;
    }

    public static TableId of(String table) {
        return new TableId(null, null, table);
    }

    public static TableId of(@Nullable String database, String table) {
        return new TableId(database, null, table);
    }

    public static TableId of(@Nullable String database, @Nullable String schema, String table) {
        return new TableId(database, schema, table);
    }

    public @Nullable String getDatabase() {
        return database;
    }

    public @Nullable String getSchema() {
        return schema;
    }

    public String getTable() {
        return table;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof TableId)) {
            return false;
        }
        TableId that = (TableId) other;
        return table.equals(that.table)
                && Objects.equals(database, that.database)
                && Objects.equals(schema, that.schema);
    }

    @Override
    public int hashCode() {
        return (Objects.hashCode(database) * 31 + Objects.hashCode(schema)) * 31 + table.hashCode();
    }

    /**
     * The parts that are present, joined by dots. Route and key patterns are matched against it.
     */
    @Override
    public String toString() {
        return (database == null ? "" : database + ".")
                + (schema == null ? "" : schema + ".")
                + table;
    }
}
