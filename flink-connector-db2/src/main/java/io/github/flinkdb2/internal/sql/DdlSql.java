// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import io.github.flinkdb2.options.TableOrganization;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The statements that create, alter, empty and drop tables. */
@Internal
public final class DdlSql {
    /** The comment that marks a table as created by the sink, which may therefore alter it. */
    static final String CREATED_BY_SINK = "Created by flink-connector-db2";

    private DdlSql() {}

    /**
     * Returns statements to run in one transaction, starting with the CREATE TABLE. It leaves
     * nothing to the database's defaults, which in Db2 Warehouse rule out XA and give a key no
     * index.
     */
    public static List<SqlText> createTable(
            TableName table,
            List<ColumnSql> columns,
            List<String> key,
            TableOrganization organization,
            @Nullable String tableSpace) {
        StringJoiner parts = new StringJoiner(", ", " (", ")");
        columns.forEach(column -> parts.add(column.toString()));
        if (!key.isEmpty()) {
            parts.add("PRIMARY KEY (" + TableName.quoteAll(key) + ") ENFORCED");
        }
        String space = tableSpace == null ? "" : " IN " + TableName.quote(tableSpace);
        List<SqlText> statements = new ArrayList<>();
        statements.add(
                new SqlText(
                        "CREATE TABLE "
                                + table.sql()
                                + parts
                                + " ORGANIZE BY "
                                + organization.name()
                                + space));
        if (organization == TableOrganization.ROW) {
            // Without VOLATILE, Db2 scans a small table and waits for other writers' locks.
            statements.add(alter(table, "VOLATILE"));
        }
        statements.add(
                new SqlText("COMMENT ON TABLE " + table.sql() + " IS '" + CREATED_BY_SINK + "'"));
        return statements;
    }

    public static SqlText addColumn(TableName table, ColumnSql column) {
        return alter(table, "ADD COLUMN " + column);
    }

    public static SqlText setType(TableName table, Db2Column column, Db2Type type) {
        return alter(table, "ALTER COLUMN " + column.sql() + " SET DATA TYPE " + type);
    }

    public static SqlText dropNotNull(TableName table, Db2Column column) {
        return alter(table, "ALTER COLUMN " + column.sql() + " DROP NOT NULL");
    }

    public static SqlText renameColumn(TableName table, Db2Column column, String name) {
        return alter(table, "RENAME COLUMN " + column.sql() + " TO " + TableName.quote(name));
    }

    /** Uses one statement, since Db2 allows only three of this kind before a REORG. */
    public static SqlText dropColumns(TableName table, List<Db2Column> columns) {
        Stream<String> drops = columns.stream().map(column -> "DROP COLUMN " + column.sql());
        return alter(table, drops.collect(Collectors.joining(" ")));
    }

    public static SqlText reorg(TableName table) {
        return new SqlText("CALL SYSPROC.ADMIN_CMD(?)", "REORG TABLE " + table.sql());
    }

    /** Must run first in its transaction. It deletes where Db2 may refuse a TRUNCATE. */
    public static SqlText empty(Db2Table table) {
        String name = table.name().sql();
        return new SqlText(
                table.hasForeignKeys() || table.has(Db2Table.Trait.KEEPS_HISTORY)
                        ? "DELETE FROM " + name
                        : "TRUNCATE TABLE " + name + " IMMEDIATE");
    }

    public static SqlText dropTable(TableName table) {
        return new SqlText("DROP TABLE " + table.sql());
    }

    /** Db2 cannot move a table to another schema. */
    public static SqlText renameTable(TableName table, String name) {
        return new SqlText("RENAME TABLE " + table.sql() + " TO " + TableName.quote(name));
    }

    private static SqlText alter(TableName table, String clause) {
        return new SqlText("ALTER TABLE " + table.sql() + " " + clause);
    }
}
