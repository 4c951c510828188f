// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.storage;

import io.github.flinkdb2.testkit.internal.sql.ParsedSql;
import io.github.flinkdb2.testkit.internal.sql.SqlTokens;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;

/**
 * Gives types to the untyped markers in the source rows of a MERGE. When H2 recompiles such a
 * statement, it takes the types from the bound values, so one NULL would make later values NULL.
 */
final class MergeMarkers {

    private static final String ANY_VALUE = "CLOB(1G)";

    private MergeMarkers() {}

    /** A marker gets the type of the column with its name, or a text type if there is none. */
    static ParsedSql typed(ParsedSql merge, TableDefinition table) throws SQLException {
        SqlTokens sql = merge.tokens();
        SqlTokens start = sql.until("USING");
        sql.expect("USING");
        sql.accept("TABLE");
        if (!sql.startsWith("(", "VALUES", "(")) {
            return merge;
        }
        SqlTokens source = sql.group();
        source.expect("VALUES");
        SqlTokens alias = sql.copy().until("ON");
        alias.until("(");
        List<String> names = alias.hasNext() ? alias.columnNames() : List.of();

        StringJoiner rows = new StringJoiner("), (", start + " USING (VALUES (", ")) " + sql);
        for (SqlTokens row : source.list()) {
            rows.add(typed(row.group().list(), names, table));
        }
        return new ParsedSql(rows.toString(), merge.currentSchema);
    }

    private static String typed(List<SqlTokens> values, List<String> names, TableDefinition table) {
        StringJoiner row = new StringJoiner(", ");
        for (int i = 0; i < values.size(); i++) {
            String value = values.get(i).toString();
            TableDefinition.Column column =
                    i < names.size() ? table.columns.get(names.get(i)) : null;
            Object type = column == null ? ANY_VALUE : column.type;
            row.add(value.equals("?") ? "CAST(? AS " + type + ")" : value);
        }
        return row.toString();
    }
}
