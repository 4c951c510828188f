// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.admin.server;

import static io.github.flinkdb2.internal.admin.server.ScratchTable.row;
import static io.github.flinkdb2.internal.admin.server.ServerProbe.expect;
import static io.github.flinkdb2.internal.admin.server.ServerProbe.refusal;
import static io.github.flinkdb2.internal.admin.server.ServerProbe.require;

import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.sql.BookkeepingLayout;
import io.github.flinkdb2.internal.sql.BookkeepingSql;
import io.github.flinkdb2.internal.sql.SqlCondition;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.SqlText;
import io.github.flinkdb2.internal.sql.SyncStatusRow;
import io.github.flinkdb2.internal.sql.SyncStatusSql;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/** The sink's own tables and their statements, under scratch names. */
final class BookkeepingProbes {
    private static final String RUN = BookkeepingSql.idOf("run");
    private static final Instant MOMENT = Instant.parse("2024-02-29T13:45:30Z");

    private BookkeepingProbes() {}

    static List<ServerProbe> all() {
        return List.of(
                new ServerProbe("Bookkeeping: commit markers", BookkeepingProbes::markers),
                new ServerProbe(
                        "Bookkeeping: a save mode can be claimed only once",
                        BookkeepingProbes::claims),
                new ServerProbe("Bookkeeping: dead letters", BookkeepingProbes::deadLetters),
                new ServerProbe(
                        "Bookkeeping: the journal of schema changes", BookkeepingProbes::journal),
                new ServerProbe("Bookkeeping: db2-sync's status", BookkeepingProbes::status));
    }

    static ScratchTable create(ScratchSpace scratch, BookkeepingLayout layout) {
        return scratch.fit(scratch.newName(""), layout.columns(), layout.key().length);
    }

    private static void markers(ScratchSpace scratch) throws SQLException {
        BookkeepingSql sql =
                new BookkeepingSql(create(scratch, BookkeepingLayout.COMMIT_MARKERS).name);
        Db2Session session = scratch.session();
        UUID attempt = UUID.randomUUID();
        session.update(sql.insertMarker(attempt, 1, scratch.id));
        session.update(sql.insertMarker(attempt, 2, scratch.id));
        expect(
                "the later markers",
                List.of(1L),
                session.query(sql.findLaterMarker(attempt, 0), row -> row.getLong(1)));
        session.update(sql.deleteMarker(attempt, 1));
        require(!session.findsRow(sql.findMarker(attempt, 1)), "A deleted marker is found.");
        require(session.findsRow(sql.findMarker(attempt, 2)), "A marker is not found.");
    }

    private static void claims(ScratchSpace scratch) throws SQLException {
        BookkeepingSql sql = new BookkeepingSql(create(scratch, BookkeepingLayout.SAVE_MODES).name);
        Db2Session session = scratch.session();
        session.update(sql.insertClaim(RUN, "target"));
        require(session.findsRow(sql.findClaim(RUN)), "A claim is not found.");
        SQLException second =
                refusal(
                        SqlFailure.Kind.BAD_ROW,
                        "a second claim",
                        () -> session.update(sql.insertClaim(RUN, "target")));
        if (!SqlFailure.of(second).is(SqlCondition.DUPLICATE_KEY)) {
            throw second;
        }
    }

    private static void deadLetters(ScratchSpace scratch) throws SQLException {
        ScratchTable t = create(scratch, BookkeepingLayout.DEAD_LETTERS);
        t.write(
                t.insert(),
                row(MOMENT, "table", "origin", "error", "event"),
                row(MOMENT, null, null, "error", null));
        expect("the count", 2L, t.count());
    }

    private static void journal(ScratchSpace scratch) throws SQLException {
        ScratchTable t = create(scratch, BookkeepingLayout.SCHEMA_CHANGES);
        BookkeepingSql sql = new BookkeepingSql(t.name);
        Db2Session session = scratch.session();
        for (int writer = 0; writer < 3; writer++) {
            session.update(sql.insertEntry(t.name, writer, RUN, 1, 3));
        }
        require(session.changesRow(sql.lockEntries(t.name)), "Locking the entries found none.");
        session.update(sql.markEntryDone(t.name, 0));
        session.update(sql.deleteEntry(t.name, 1));
        session.update(sql.deleteOtherEntries(t.name, 0));
        expect(
                "the entries that are done",
                List.of(1),
                session.query(sql.findEntries(t.name), row -> row.getInt(5)));
        require(
                session.findsRow(sql.findEntriesOfWriter(RUN, 0)),
                "A writer's entry is not found.");
        session.update(sql.deleteEntriesOfWriter(RUN, 0));
        t.expectRows();
    }

    private static void status(ScratchSpace scratch) throws SQLException {
        ScratchTable t = create(scratch, BookkeepingLayout.SYNC_STATUS);
        SyncStatusSql sql = new SyncStatusSql(t.name);
        Db2Session session = scratch.session();
        SyncStatusRow status = SyncStatusRow.of("source", "target");
        status.run = RUN;
        status.reason = "reason";
        status.served = 1;
        for (SqlText each :
                List.of(
                        sql.insert(status),
                        sql.updateState(status),
                        sql.updateRepair(status, MOMENT),
                        sql.request(status.id))) {
            session.update(each);
        }
        require(session.findsRow(sql.openRequests(RUN)), "An open request is not found.");
        session.update(sql.updateServed(status));
        require(!session.findsRow(sql.openRequests(RUN)), "A served request is still open.");
        SyncStatusRow found = session.query(sql.all(), SyncStatusSql::read).get(0);
        expect("the reason", status.reason, found.reason);
        expect("the time", MOMENT, found.repairedAt);
        session.update(sql.delete(status.id));
        expect("the count", List.of(0L), session.query(sql.countOf(RUN), row -> row.getLong(1)));
    }
}
