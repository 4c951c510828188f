// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.admin.server;

import static io.github.flinkdb2.internal.admin.server.ScratchTable.row;
import static io.github.flinkdb2.internal.admin.server.ServerProbe.refusal;
import static io.github.flinkdb2.internal.admin.server.ServerProbe.require;

import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.sql.ColumnSql;
import io.github.flinkdb2.internal.sql.DdlSql;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.SqlText;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** Who waits for whom among local transactions. */
final class LockProbes {
    private LockProbes() {}

    static List<ServerProbe> all() {
        return List.of(
                new ServerProbe(
                        "Locks: writers of different keys do not wait for each other",
                        LockProbes::differentKeys),
                new ServerProbe(
                        "Locks: an upsert and a delete wait for an uncommitted insert, and time"
                                + " out",
                        LockProbes::sameKey),
                new ServerProbe(
                        "Locks: a change of a table waits for its writers, and times out",
                        LockProbes::alter),
                new ServerProbe(
                        "Locks: a lost connection's transaction is rolled back",
                        LockProbes::lostConnection));
    }

    /** Were it not VOLATILE, so small a table would be scanned, past the rows that others lock. */
    static ScratchTable smallTable(ScratchSpace scratch) throws SQLException {
        ScratchTable t = scratch.pairs();
        t.write(t.insert(), row(1, "a"), row(3, "a"), row(5, "a"));
        scratch.session().update(DdlSql.reorg(t.name));
        return t;
    }

    /** Db2 takes a moment to notice a lost connection, and each try waits for a second. */
    static boolean becomesFree(
            ScratchClient client, ScratchTable t, int key, Duration patience, ScratchSpace scratch)
            throws SQLException {
        long start = System.nanoTime();
        while (!client.canUpsert(t, key, "free")) {
            scratch.checkNotStopped();
            if (System.nanoTime() - start > patience.toNanos()) {
                return false;
            }
        }
        return true;
    }

    private static void differentKeys(ScratchSpace scratch) throws SQLException {
        ScratchTable t = smallTable(scratch);
        ScratchClient first = scratch.client().begin();
        ScratchClient second = scratch.client().begin();
        first.upsert(t, 1, "b");
        second.upsert(t, 2, "c");
        first.upsert(t, 4, "b");
        second.upsert(t, 3, "c");
        t.write(first.session, t.sql().delete(List.of(0)), row(5), row(0));
        second.upsert(t, 6, "c");
        first.commit();
        second.commit();
        t.expectRows("1|b", "2|c", "3|c", "4|b", "6|c");
    }

    private static void sameKey(ScratchSpace scratch) throws SQLException {
        ScratchTable t = scratch.pairs();
        ScratchClient first = scratch.client().begin();
        ScratchClient second = scratch.client();
        first.upsert(t, 1, "a");
        require(!second.canUpsert(t, 1, "b"), "The upsert did not wait.");
        refusal(
                SqlFailure.Kind.TRANSIENT,
                "the delete without waiting",
                () -> t.write(second.session, t.sql().delete(List.of(0)), row(1)));
        first.commit();
        second.upsert(t, 1, "b");
        t.expectRows("1|b");
    }

    private static void alter(ScratchSpace scratch) throws SQLException {
        ScratchTable t = scratch.pairs();
        ScratchClient writer = scratch.client().begin();
        Db2Session other = scratch.client().session;
        writer.upsert(t, 1, "a");
        List<SqlText> ddl =
                List.of(DdlSql.addColumn(t.name, ColumnSql.of("N", t.column(0).type().toString())));
        refusal(
                SqlFailure.Kind.TRANSIENT,
                "the change without waiting",
                () -> other.executeTogether(ddl));
        writer.commit();
        scratch.session().executeTogether(ddl);
        scratch.read(t.name).expectRows("1|a|null");
    }

    private static void lostConnection(ScratchSpace scratch) throws SQLException {
        ScratchTable t = scratch.pairs();
        ScratchClient writer = scratch.client().begin();
        writer.upsert(t, 1, "a");
        writer.upsert(t, 2, "a");
        writer.die();
        expectRolledBack(scratch, t);
    }

    /** For a transaction that wrote the keys 1 and 2. */
    static void expectRolledBack(ScratchSpace scratch, ScratchTable t) throws SQLException {
        require(
                becomesFree(scratch.client(), t, 1, Duration.ofSeconds(3), scratch),
                "Its rows are still locked.");
        t.expectRows("1|free");
    }
}
