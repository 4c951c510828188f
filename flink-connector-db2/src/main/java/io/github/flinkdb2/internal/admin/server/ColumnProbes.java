// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.admin.server;

import static io.github.flinkdb2.internal.admin.server.ScratchTable.row;
import static io.github.flinkdb2.internal.admin.server.ServerProbe.require;
import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.sql.DdlSql;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.TableOrganization;
import java.sql.SQLException;
import java.util.List;

/** What writing to column-organized tables relies on. */
final class ColumnProbes {
    private interface Proof {
        void run(ScratchSpace scratch, ScratchTable table) throws SQLException;
    }

    private ColumnProbes() {}

    static List<ServerProbe> all(SinkConfig user) {
        boolean wanted = user.get(Db2SinkOptions.TABLE_ORGANIZATION) == TableOrganization.COLUMN;
        return List.of(
                probe("sets of inserts, upserts and deletes", wanted, ColumnProbes::sets),
                probe("a set with a bad row changes nothing", wanted, ColumnProbes::badRow),
                probe("a column is added, and the table is emptied", wanted, ColumnProbes::ddl));
    }

    /**
     * Most servers are not set up for such tables, which is a fault only if the user wants them.
     */
    private static ServerProbe probe(String claim, boolean wanted, Proof proof) {
        return new ServerProbe(
                "Column-organized tables: " + claim,
                scratch -> {
                    ScratchTable table;
                    try {
                        table = scratch.pairsByColumn();
                        scratch.session()
                                .execute(
                                        requireNonNull(
                                                        table.insert().set,
                                                        "The catalog says that the table is"
                                                                + " organized by row.")
                                                .declare);
                    } catch (SQLException e) {
                        if (wanted || SqlFailure.of(e).isRetryable()) {
                            throw e;
                        }
                        throw new ServerProbe.Undecided(
                                "The sink cannot write to such tables here. "
                                        + SqlFailure.of(e).cause());
                    }
                    proof.run(scratch, table);
                });
    }

    private static void sets(ScratchSpace scratch, ScratchTable t) throws SQLException {
        t.writeSet(t.insert(), row(1, "a"), row(2, "b"), row(3, "c"));
        t.writeSet(t.upsert(), row(2, null), row(4, "d"));
        t.writeSet(t.sql().delete(t.all()), row(1, null), row(5, null));
        t.expectRows("2|null", "3|c", "4|d");
    }

    private static void badRow(ScratchSpace scratch, ScratchTable t) throws SQLException {
        t.writeSet(t.insert(), row(1, "a"));
        ServerProbe.refusal(
                SqlFailure.Kind.BAD_ROW,
                "a duplicate key",
                () -> t.writeSet(t.insert(), row(2, "b"), row(1, "c")));
        t.expectRows("1|a");
    }

    private static void ddl(ScratchSpace scratch, ScratchTable t) throws SQLException {
        t.writeSet(t.insert(), row(1, "a"));
        ScratchTable wider =
                scratch.fit(
                        t.name,
                        Column.of("V", ColumnType.string(4)),
                        Column.of("W", ColumnType.INTEGER));
        wider.writeSet(wider.upsert(), row(2, "b", 7));
        wider.expectRows("1|a|null", "2|b|7");
        scratch.session().executeTogether(List.of(DdlSql.empty(wider.table)));
        require(wider.count() == 0, "The table still has rows.");
    }
}
