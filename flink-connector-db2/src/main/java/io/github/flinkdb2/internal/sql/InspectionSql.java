// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;

/** The statements that read a user's table, or try out what the sink would do to it. */
@Internal
public final class InspectionSql {
    private InspectionSql() {}

    public static SqlText anyRow(TableName table) {
        return new SqlText("SELECT 1 FROM " + table.sql() + " FETCH FIRST 1 ROWS ONLY");
    }

    private static SqlText allRows(TableName table, List<Db2Column> columns) {
        String names =
                columns.stream().map(InspectionSql::selected).collect(Collectors.joining(", "));
        return new SqlText("SELECT " + names + " FROM " + table.sql());
    }

    /** A TIME is read as text, because IBM's driver would turn 24:00:00 into 00:00:00. */
    private static String selected(Db2Column column) {
        return column.type().kind() == Db2Type.Kind.TIME
                ? "CHAR(" + column.sql() + ", JIS)"
                : column.sql();
    }

    /** The rows that have one of the given whole numbers in each of the given columns. */
    public static SqlText rowsAmong(
            TableName table, List<Db2Column> columns, Map<Db2Column, Set<Long>> numbers) {
        StringJoiner tests = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
        List<Long> parameters = new ArrayList<>();
        numbers.forEach(
                (column, values) -> {
                    String markers =
                            String.join(
                                    ", ", Collections.nCopies(values.size(), "CAST(? AS BIGINT)"));
                    tests.add(column.sql() + " IN (" + markers + ")");
                    parameters.addAll(values);
                });
        return new SqlText(allRows(table, columns).toString() + tests, parameters.toArray());
    }

    public static SqlText firstRows(Db2Table table, List<Db2Column> columns, int rows) {
        List<String> key = table.primaryKey();
        String order = key.isEmpty() ? "" : " ORDER BY " + TableName.quoteAll(key);
        return new SqlText(
                allRows(table.name(), columns) + order + " FETCH FIRST " + rows + " ROWS ONLY");
    }

    public static SqlText count(TableName table) {
        return new SqlText("SELECT COUNT(*) FROM " + table.sql());
    }

    /** A name beside the table's, under which its creation can be tried. */
    public static TableName trialName(TableName table) {
        String random = Integer.toHexString(UUID.randomUUID().hashCode());
        return new TableName(table.schema(), "FLINK_DB2_CHECK_" + random);
    }

    /** The statements that create a table, changed to create it under another name. */
    public static List<SqlText> trialOfCreate(
            TableName table, List<SqlText> ddl, TableName scratch) {
        return ddl.stream()
                .map(sql -> new SqlText(sql.toString().replace(table.sql(), scratch.sql())))
                .collect(Collectors.toList());
    }

    /** Tests the privileges for writing, with statements that change no row. */
    public static List<SqlText> trialOfWrite(TableName table, Db2Column writable) {
        String name = table.sql();
        String column = writable.sql();
        String insert = "INSERT INTO " + name + " (" + column + ") SELECT " + column;
        String noRow = " WHERE 1 = 0";
        return List.of(
                new SqlText(insert + " FROM " + name + noRow),
                new SqlText("UPDATE " + name + " SET " + column + " = " + column + noRow),
                new SqlText("DELETE FROM " + name + noRow));
    }
}
