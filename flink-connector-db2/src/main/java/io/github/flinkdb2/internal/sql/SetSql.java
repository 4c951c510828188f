// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds the set form of {@link RowSql}'s statements, since a column-organized table is very slow
 * to change a row at a time. A declared temporary table holds the rows. It needs no log and no
 * catalog entry, and goes with its connection.
 */
final class SetSql {
    private static final String ROWS = "SESSION.\"FLINK_DB2_ROWS\"";
    private static final String SOURCE = ROWS + " AS S";

    private final RowSql rows;
    private final String target;
    private final List<Integer> key;
    private final int versionColumn;

    SetSql(RowSql rows, TableName target, List<Integer> key, int versionColumn) {
        this.rows = rows;
        this.target = target.sql();
        this.key = key;
        this.versionColumn = versionColumn;
    }

    SetStatement insert(List<Integer> present) {
        String names = rows.join(present, ", ", Db2Column::sql);
        String insert =
                "INSERT INTO " + target + " (" + names + ") SELECT " + names + " FROM " + ROWS;
        return of(present, null, insert);
    }

    SetStatement upsert(List<Integer> present) {
        return of(present, null, rows.mergeFrom(SOURCE, present));
    }

    /** For rows that lack a required column, and so cannot be inserted. */
    SetStatement update(List<Integer> present, List<Integer> assigned) {
        String match = "SELECT 1 FROM " + target + " AS T WHERE " + rows.sameKey();
        String find =
                "SELECT 1 FROM "
                        + SOURCE
                        + " WHERE NOT EXISTS ("
                        + match
                        + ") FETCH FIRST 1 ROWS ONLY";
        return of(
                present, new SqlText(find), whenMatched(present, "<") + rows.thenUpdate(assigned));
    }

    SetStatement softDelete(List<Integer> present, List<Integer> assigned) {
        return of(present, null, whenMatched(present, "<=") + rows.thenUpdate(assigned));
    }

    SetStatement delete(List<Integer> present) {
        List<Integer> read = new ArrayList<>(key);
        if (isVersioned(present)) {
            read.add(versionColumn);
        }
        return of(read, null, whenMatched(read, "<=") + " THEN DELETE");
    }

    private String whenMatched(List<Integer> present, String versionTest) {
        return rows.mergeOnKey(SOURCE)
                + " WHEN MATCHED"
                + (isVersioned(present) ? rows.andVersion(versionTest) : "");
    }

    private boolean isVersioned(List<Integer> present) {
        return present.contains(versionColumn) && !key.contains(versionColumn);
    }

    private SetStatement of(List<Integer> columns, @Nullable SqlText findNewRow, String apply) {
        String definitions = rows.join(columns, ", ", column -> column.sql() + " " + column.type());
        String declare =
                "DECLARE GLOBAL TEMPORARY TABLE "
                        + ROWS
                        + " ("
                        + definitions
                        + ") ORGANIZE BY ROW ON COMMIT DELETE ROWS NOT LOGGED WITH REPLACE";
        // With the casts, a cached statement is never used for columns of other types.
        String fill =
                "INSERT INTO "
                        + ROWS
                        + " ("
                        + rows.join(columns, ", ", Db2Column::sql)
                        + ") VALUES ("
                        + rows.join(columns, ", ", rows::cast)
                        + ")";
        int version = isVersioned(columns) ? versionColumn : -1;
        return new SetStatement(
                new SqlText(declare),
                rows.statement(fill, columns),
                findNewRow,
                new SqlText(apply),
                version);
    }
}
