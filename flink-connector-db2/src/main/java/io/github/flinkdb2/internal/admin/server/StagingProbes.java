// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.admin.server;

import static io.github.flinkdb2.internal.admin.server.ServerProbe.expect;
import static io.github.flinkdb2.internal.admin.server.ServerProbe.require;

import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.sql.BookkeepingLayout;
import io.github.flinkdb2.internal.sql.BookkeepingSql;
import io.github.flinkdb2.internal.sql.DdlSql;
import io.github.flinkdb2.internal.sql.SqlCondition;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.StagingSql;
import io.github.flinkdb2.internal.sql.TableName;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;

/** What the staged protocol relies on. */
final class StagingProbes {
    private static final int FLUSH_BYTES = 2 << 20;

    private StagingProbes() {}

    static List<ServerProbe> all() {
        return List.of(
                new ServerProbe(
                        "Staging: flushes come back whole and in order", StagingProbes::flushes),
                new ServerProbe(
                        "Staging: a marker moves only from the count that it has",
                        StagingProbes::marker),
                new ServerProbe(
                        "Staging: the table is locked and dropped in one transaction",
                        StagingProbes::drop));
    }

    private static void flushes(ScratchSpace scratch) throws SQLException {
        StagingSql sql =
                new StagingSql(BookkeepingProbes.create(scratch, BookkeepingLayout.STAGING).name);
        Db2Session session = scratch.session();
        UUID attempt = UUID.randomUUID();
        byte[] bytes = new byte[FLUSH_BYTES];
        new Random(1).nextBytes(bytes);
        session.update(sql.insert(attempt.toString(), 20L, 10, 0, 1L, 1, new byte[1]));
        session.update(sql.insert(attempt.toString(), 10L, 10, 0, 1L, 1, bytes));
        expect("the flushes", List.of(10L, 20L), session.query(sql.list(), row -> row.getLong(2)));
        List<byte[]> first = session.query(sql.next(attempt, 0, 20), row -> row.getBytes(7));
        require(
                first.size() == 1 && Arrays.equals(bytes, first.get(0)),
                "The first flush did not come back as it was written.");
        session.update(sql.delete(attempt, 10));
        expect(
                "the next flush",
                List.of(20L),
                session.query(sql.next(attempt, 0, 20), row -> row.getLong(2)));
    }

    private static void marker(ScratchSpace scratch) throws SQLException {
        BookkeepingSql sql =
                new BookkeepingSql(
                        BookkeepingProbes.create(scratch, BookkeepingLayout.COMMIT_MARKERS).name);
        Db2Session session = scratch.session();
        UUID attempt = UUID.randomUUID();
        session.update(sql.insertMarker(attempt, 0, scratch.id));
        require(session.changesRow(sql.moveMarker(attempt, 0, 10)), "The marker did not move.");
        require(!session.changesRow(sql.moveMarker(attempt, 0, 10)), "The marker moved twice.");
    }

    private static void drop(ScratchSpace scratch) throws SQLException {
        TableName name = BookkeepingProbes.create(scratch, BookkeepingLayout.STAGING).name;
        StagingSql sql = new StagingSql(name);
        scratch.session().executeTogether(List.of(sql.lock(), DdlSql.dropTable(name)));
        SQLException missing =
                ServerProbe.refusal(
                        SqlFailure.Kind.OTHER,
                        "a query of a dropped table",
                        () -> scratch.session().findsRow(sql.list()));
        if (!SqlFailure.of(missing).is(SqlCondition.TABLE_MISSING)) {
            throw missing;
        }
    }
}
