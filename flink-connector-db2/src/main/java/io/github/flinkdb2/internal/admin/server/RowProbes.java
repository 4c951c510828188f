// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.admin.server;

import static io.github.flinkdb2.internal.admin.server.ScratchTable.row;
import static io.github.flinkdb2.internal.admin.server.ServerProbe.expect;
import static io.github.flinkdb2.internal.admin.server.ServerProbe.refusal;
import static io.github.flinkdb2.internal.admin.server.ServerProbe.require;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.sql.Db2Limits;
import io.github.flinkdb2.internal.sql.InspectionSql;
import io.github.flinkdb2.internal.sql.RowStatement;
import io.github.flinkdb2.internal.sql.SqlFailure;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Each shape of the statements that write and read rows, and what makes two keys the same. */
final class RowProbes {
    private static final int VERSION = 2;

    private RowProbes() {}

    static List<ServerProbe> all() {
        return List.of(
                new ServerProbe(
                        "Rows: an upsert inserts and updates whole and partial rows",
                        RowProbes::upsert),
                new ServerProbe(
                        "Rows: an upsert with a version skips older changes", RowProbes::versioned),
                new ServerProbe(
                        "Rows: an upsert skips an unchanged row, and no other",
                        RowProbes::unchanged),
                new ServerProbe(
                        "Rows: a row that lacks a required column is only updated",
                        RowProbes::updateOnly),
                new ServerProbe(
                        "Rows: deletes by key, by version and of all rows", RowProbes::deletes),
                new ServerProbe("Rows: soft deletes by key and by version", RowProbes::softDeletes),
                new ServerProbe("Rows: the queries of verify and repair", RowProbes::queries),
                new ServerProbe("Rows: quoted names and a key of two columns", RowProbes::oddNames),
                new ServerProbe("Keys: a primary key is enforced", RowProbes::enforced),
                new ServerProbe(
                        "Keys: 'a' and 'a ' are one key", scratch -> keys(scratch, "a ", 1)),
                new ServerProbe("Keys: 'a' and 'A' are two keys", scratch -> keys(scratch, "A", 2)),
                new ServerProbe(
                        "Keys: the longest key that the sink creates can be filled",
                        RowProbes::longestKey));
    }

    private static ScratchTable items(ScratchSpace scratch) {
        return scratch.keyed(
                Column.of("V", ColumnType.string(4)), Column.of("VERSION", ColumnType.INTEGER));
    }

    private static void upsert(ScratchSpace scratch) throws SQLException {
        ScratchTable t = items(scratch);
        t.write(t.insert(), row(1, "a", 1), row(2, "b", 1));
        t.write(t.upsert(), row(1, "c", 2), row(3, null, 2));
        t.write(t.sql().upsert(List.of(0, 1)), row(2, "d"), row(4, "e"));
        t.write(t.sql().upsert(List.of(0)), row(1), row(5));
        t.expectRows("1|c|2", "2|d|1", "3|null|2", "4|e|null", "5|null|null");
    }

    private static void versioned(ScratchSpace scratch) throws SQLException {
        ScratchTable t = items(scratch);
        t.write(t.insert(), row(1, "old", 5), row(2, "old", 5), row(3, "old", null));
        t.write(
                t.sql(VERSION, false).upsert(t.all()),
                row(1, "new", 4),
                row(2, "new", 6),
                row(3, "new", 1),
                row(4, "new", 1));
        t.expectRows("1|old|5", "2|new|6", "3|new|1", "4|new|1");
    }

    private static void unchanged(ScratchSpace scratch) throws SQLException {
        ScratchTable t = scratch.pairs();
        t.write(t.insert(), row(1, "a"), row(2, "a"), row(3, null));
        RowStatement upsert = t.sql(-1, true).upsert(t.all());
        int count = t.write(upsert, row(1, "a"))[0];
        require(count <= 0, "The unchanged row was updated.");
        t.write(upsert, row(2, "a "), row(3, "b"), row(4, "c"));
        t.expectRows("1|a", "2|a ", "3|b", "4|c");
    }

    private static void updateOnly(ScratchSpace scratch) throws SQLException {
        ScratchTable t =
                scratch.keyed(
                        Column.of("V", ColumnType.string(4)),
                        Column.of("VERSION", ColumnType.INTEGER),
                        Column.of("NEEDED", ColumnType.INTEGER).notNull());
        t.write(t.insert(), row(1, "old", 5, 0), row(2, "old", 5, 0), row(3, "old", 5, 0));
        t.write(t.sql().upsert(List.of(0, 1)), row(1, "new"), row(4, "new"));
        t.write(t.sql().upsert(List.of(0)), row(1), row(4));
        t.write(t.sql(VERSION, false).upsert(List.of(0, 1, 2)), row(2, "new", 4), row(3, "new", 6));
        t.expectRows("1|new|5|0", "2|old|5|0", "3|new|6|0");
    }

    private static void deletes(ScratchSpace scratch) throws SQLException {
        ScratchTable t = items(scratch);
        t.write(t.insert(), row(1, "a", 5), row(2, "a", 5), row(3, "a", 5));
        t.write(t.sql().delete(List.of(0)), row(1), row(9));
        t.write(t.sql(VERSION, false).delete(t.all()), row(2, null, 4), row(3, null, 5));
        t.expectRows("2|a|5");
        t.write(t.sql().deleteAll(), row());
        t.expectRows();
    }

    private static void softDeletes(ScratchSpace scratch) throws SQLException {
        ScratchTable t =
                scratch.keyed(
                        Column.of("GONE", ColumnType.BOOLEAN).notNull().withDefault(false),
                        Column.of("VERSION", ColumnType.INTEGER));
        t.write(t.sql().insert(List.of(0, 2)), row(1, null, 5), row(2, null, 5), row(3, null, 5));
        t.write(t.sql().softDelete(List.of(0, 1)), row(1, true), row(9, true));
        t.write(t.sql(VERSION, false).softDelete(t.all()), row(2, true, 4), row(3, true, 6));
        t.expectRows("1|true|5", "2|false|5", "3|true|6");
    }

    private static void queries(ScratchSpace scratch) throws SQLException {
        ScratchTable t = scratch.pairs();
        Db2Session session = scratch.session();
        require(!session.findsRow(InspectionSql.anyRow(t.name)), "A new table has a row.");
        t.write(t.insert(), row(1, "a"), row(2, "b"), row(3, "c"));
        require(session.findsRow(InspectionSql.anyRow(t.name)), "A filled table has no row.");
        expect("the count", 3L, t.count());
        Set<Integer> found = new HashSet<>();
        session.scan(
                InspectionSql.rowsAmong(
                        t.name, t.table.columns(), Map.of(t.column(0), Set.of(1L, 3L, 9L))),
                row -> found.add(row.getInt(1)));
        expect("the keys", Set.of(1, 3), found);
    }

    private static void oddNames(ScratchSpace scratch) throws SQLException {
        List<Column> columns =
                List.of(
                        Column.of("select", ColumnType.INTEGER),
                        Column.of("it's \"odd\"", ColumnType.string(4)),
                        Column.of("a?b", ColumnType.INTEGER));
        ScratchTable t = scratch.fit(scratch.newName(" odd"), columns, 2);
        t.write(t.upsert(), row(1, "a", 1), row(1, "b", 2), row(2, "a", 3));
        t.write(t.sql().delete(t.all()), row(1, "b"));
        t.expectRows("1|a|1", "2|a|3");
    }

    private static void enforced(ScratchSpace scratch) throws SQLException {
        ScratchTable t = scratch.pairs();
        t.write(t.insert(), row(1, "a"));
        refusal(
                SqlFailure.Kind.BAD_ROW,
                "a second row with the same key",
                () -> t.write(t.insert(), row(1, "b")));
        expect("the unique indexes", List.of(Set.of("ID")), t.table.uniqueIndexes());
    }

    private static void keys(ScratchSpace scratch, String other, long rows) throws SQLException {
        ScratchTable t =
                scratch.fit(scratch.newName(""), List.of(Column.of("K", ColumnType.string(4))), 1);
        t.write(t.upsert(), row("a"));
        t.write(t.upsert(), row(other));
        expect("the count", rows, t.count());
    }

    private static void longestKey(ScratchSpace scratch) throws SQLException {
        Map<String, Integer> pages = scratch.db2.catalog().pageSizes();
        int page = pages.getOrDefault(scratch.tableSpace(), Collections.max(pages.values()));
        // The sink gives a character four bytes, and the string's length takes another four.
        ColumnType longest = ColumnType.string(Db2Limits.maxKeyBytes(page) / 4 - 1);
        ScratchTable t = scratch.fit(scratch.newName(""), List.of(Column.of("K", longest)), 1);
        String key = "k".repeat(t.column(0).type().length());
        scratch.note(key.length() + " bytes");
        t.write(t.upsert(), row(key));
        require(key.equals(t.read().get(0)[0]), "The key came back changed.");
    }
}
