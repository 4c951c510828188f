// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.admin.server;

import static io.github.flinkdb2.internal.admin.server.ScratchTable.row;
import static io.github.flinkdb2.internal.admin.server.ServerProbe.refusal;
import static io.github.flinkdb2.internal.admin.server.ServerProbe.require;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.sql.RowSql;
import io.github.flinkdb2.internal.sql.RowStatement;
import io.github.flinkdb2.internal.sql.SqlFailure;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** The faster forms of the statements. Db2 may refuse a form, but must not get its rows wrong. */
final class FormProbes {
    private FormProbes() {}

    static List<ServerProbe> all() {
        return List.of(
                optional("an INSERT of many rows", FormProbes::insert),
                optional("a bad row fails its whole INSERT, and no other", FormProbes::badRow),
                optional("a MERGE of many rows, also with a version", FormProbes::merge),
                optional("a large value is left out only if Db2 has it", FormProbes::largeValues));
    }

    private static ServerProbe optional(String claim, ServerProbe.Proof proof) {
        return new ServerProbe(
                "Faster forms: " + claim,
                scratch -> {
                    try {
                        proof.run(scratch);
                    } catch (SQLException e) {
                        SqlFailure failure = SqlFailure.of(e);
                        if (!failure.sparesTransaction()) {
                            throw e;
                        }
                        throw new ServerProbe.Undecided(
                                "The sink will use one-row statements here. " + failure.cause());
                    }
                });
    }

    private static void insert(ScratchSpace scratch) throws SQLException {
        ScratchTable t = scratch.pairs();
        t.writeInPairs(
                scratch.session(),
                t.insert(),
                row(1, "a"),
                row(2, null),
                row(3, null),
                row(4, "d"));
        t.expectRows("1|a", "2|null", "3|null", "4|d");
    }

    /** The sink sends the rows of a failed statement again, which would repeat any that stayed. */
    private static void badRow(ScratchSpace scratch) throws SQLException {
        ScratchTable t = scratch.pairs();
        t.write(t.insert(), row(4, "old"));
        Db2Session session = scratch.session();
        SQLException refused =
                session.inTransaction(
                        () ->
                                refusal(
                                        SqlFailure.Kind.BAD_ROW,
                                        "a second row with the same key",
                                        () ->
                                                t.writeInPairs(
                                                        session,
                                                        t.insert(),
                                                        row(1, "a"),
                                                        row(2, "b"),
                                                        row(3, "c"),
                                                        row(4, "d"),
                                                        row(5, "e"),
                                                        row(6, "f"))));
        int[] counts =
                refused instanceof BatchUpdateException
                        ? ((BatchUpdateException) refused).getUpdateCounts()
                        : null;
        if (counts == null) {
            throw new Db2SinkException("The driver does not say which statement failed.");
        }
        scratch.note("counts " + Arrays.toString(counts));
        require(!isWritten(counts, 1), "The count of the refused statement is wrong.");
        List<String> expected =
                new ArrayList<>(isWritten(counts, 0) ? List.of("1|a", "2|b") : List.of());
        expected.add("4|old");
        expected.addAll(isWritten(counts, 2) ? List.of("5|e", "6|f") : List.of());
        t.expectRows(expected.toArray(new String[0]));
    }

    private static boolean isWritten(int[] counts, int statement) {
        return statement < counts.length && counts[statement] != Statement.EXECUTE_FAILED;
    }

    private static void merge(ScratchSpace scratch) throws SQLException {
        ScratchTable t =
                scratch.keyed(
                        Column.of("V", ColumnType.string(4)),
                        Column.of("VERSION", ColumnType.INTEGER));
        t.write(t.insert(), row(1, "old", 5), row(2, "old", 5), row(3, "old", 5));
        t.writeInPairs(scratch.session(), t.upsert(), row(1, null, 1), row(4, "new", null));
        t.writeInPairs(
                scratch.session(),
                t.sql(2, false).upsert(t.all()),
                row(2, "new", 4),
                row(3, "new", 6));
        t.expectRows("1|null|1", "2|old|5", "3|new|6", "4|new|null");
    }

    private static void largeValues(ScratchSpace scratch) throws SQLException {
        ScratchTable t =
                scratch.keyed(
                        Column.of("N", ColumnType.INTEGER),
                        Column.of("BODY", ColumnType.TEXT),
                        Column.of("SCAN", ColumnType.BLOB));
        String body = "text ".repeat(10_000);
        byte[] scan = new byte[50_000];
        t.write(
                t.insert(),
                row(1, 0, body, scan),
                row(2, 0, body + "more", scan),
                row(3, 0, body, Arrays.copyOf(scan, scan.length + 1)));
        RowStatement update = t.sql().updateKeeping(t.all(), List.of(2, 3));
        for (int id = 1; id <= 3; id++) {
            t.writeUnchecked(
                    scratch.session(),
                    update,
                    row(id, 1, RowSql.hashOf(body), RowSql.hashOf(scan)));
        }
        List<String> updated =
                t.read().stream().map(row -> String.valueOf(row[1])).collect(Collectors.toList());
        require(!updated.subList(1, 3).contains("1"), "A row with another value was updated.");
        if (updated.get(0).equals("0")) {
            throw new ServerProbe.Undecided(
                    "Db2's hash differs, so the sink will send whole rows.");
        }
    }
}
