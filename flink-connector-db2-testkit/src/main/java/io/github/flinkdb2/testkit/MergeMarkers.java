// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit;

import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;

/**
 * Types the bare markers in the source rows of a MERGE. Whenever H2 compiles such a statement
 * again, it takes their types from the values then bound, so one NULL would turn all later values
 * to NULL.
 */
final class MergeMarkers {

    private static final String ANY_VALUE = "CLOB(1G)";

    private MergeMarkers() {}

    /** A marker gets the type of the table's column of its name, and else passes as text. */
    static Command typed(Command merge, TableDefinition table) throws SQLException {
        Tokens sql = merge.tokens();
        Tokens start = sql.until("USING");
        sql.expect("USING");
        sql.accept("TABLE");
        if (!sql.startsWith("(", "VALUES", "(")) {
            return merge;
        }
        Tokens source = sql.group();
        source.expect("VALUES");
        Tokens alias = sql.copy().until("ON");
        alias.until("(");
        List<String> names = alias.hasNext() ? TableClauses.columnNames(alias) : List.of();

        StringJoiner rows = new StringJoiner("), (", start + " USING (VALUES (", ")) " + sql);
        for (Tokens row : source.list()) {
            rows.add(typed(row.group().list(), names, table));
        }
        return new Command(rows.toString(), merge.currentSchema);
    }

    private static String typed(List<Tokens> values, List<String> names, TableDefinition table) {
        StringJoiner row = new StringJoiner(", ");
        for (int i = 0; i < values.size(); i++) {
            String value = values.get(i).toString();
            TableDefinition.Column column =
                    i < names.size() ? table.columns.get(names.get(i)) : null;
            row.add(
                    value.equals("?")
                            ? "CAST(? AS " + (column == null ? ANY_VALUE : column.type) + ")"
                            : value);
        }
        return row.toString();
    }
}
