// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.admin.server;

import static io.github.flinkdb2.internal.admin.server.ScratchTable.row;
import static io.github.flinkdb2.internal.admin.server.ServerProbe.expect;
import static io.github.flinkdb2.internal.admin.server.ServerProbe.refusal;
import static io.github.flinkdb2.internal.admin.server.ServerProbe.require;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.internal.sql.Db2Limits;
import io.github.flinkdb2.internal.sql.RowStatement;
import io.github.flinkdb2.internal.sql.SqlFailure;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the sink concludes from a batch's counts and errors, and how large a batch may be. */
final class BatchProbes {
    private static final int WIDE_ROWS = 50;

    private BatchProbes() {}

    static List<ServerProbe> all() {
        return List.of(
                new ServerProbe("Batches: rows are applied in their order", BatchProbes::order),
                new ServerProbe(
                        "Batches: the counts show which row was not found", BatchProbes::counts),
                new ServerProbe(
                        "Batches: a value that is too long is refused, and never truncated",
                        BatchProbes::tooLong),
                new ServerProbe(
                        "Batches: a duplicate key fails its row, and not the transaction",
                        BatchProbes::duplicate),
                new ServerProbe(
                        "Batches: the most rows that the sink sends at once", BatchProbes::largest),
                new ServerProbe(
                        "Batches: rows with the longest VARCHAR",
                        scratch -> wide(scratch, ColumnType.STRING, Db2Limits.MAX_VARCHAR_BYTES)),
                new ServerProbe(
                        "Batches: rows with a CLOB",
                        scratch -> wide(scratch, ColumnType.TEXT, 40_000)));
    }

    private static void order(ScratchSpace scratch) throws SQLException {
        ScratchTable t = scratch.pairs();
        t.write(t.upsert(), row(1, "b"), row(2, "a"), row(1, "c"), row(2, "b"), row(1, "a"));
        t.expectRows("1|a", "2|b");
    }

    private static void counts(ScratchSpace scratch) throws SQLException {
        ScratchTable t =
                scratch.keyed(
                        Column.of("V", ColumnType.string(4)),
                        Column.of("NEEDED", ColumnType.INTEGER).notNull());
        t.write(t.insert(), row(1, "a", 0), row(3, "a", 0));
        RowStatement update = t.sql().upsert(List.of(0, 1));
        int[] counts = t.write(update, row(1, "b"), row(2, "b"), row(3, "b"));
        scratch.note("counts " + Arrays.toString(counts));
        for (int i = 0; i < counts.length; i++) {
            boolean found = t.finds(update, i + 1);
            expect("the look-up of row " + (i + 1) + " to give", i != 1, found);
            if (counts[i] == Statement.SUCCESS_NO_INFO) {
                counts[i] = found ? 1 : 0;
            }
        }
        expect("the counts", "[1, 0, 1]", Arrays.toString(counts));
    }

    private static void tooLong(ScratchSpace scratch) throws SQLException {
        ScratchTable t = scratch.pairs();
        ScratchClient client = scratch.client().begin();
        List<String> stored =
                writeBadBatch(
                        scratch,
                        client,
                        t,
                        t.upsert(),
                        row(2, "x".repeat(17)),
                        row(4, "€".repeat(6) + "x".repeat(11)));
        client.commit();
        t.expectRows(stored.toArray(new String[0]));
    }

    private static void duplicate(ScratchSpace scratch) throws SQLException {
        ScratchTable t = scratch.pairs();
        ScratchClient client = scratch.client().begin();
        client.upsert(t, 0, "old");
        List<String> stored =
                writeBadBatch(scratch, client, t, t.insert(), row(0, "x"), row(0, "y"));
        client.commit();
        stored.add(0, "0|old");
        t.expectRows(stored.toArray(new String[0]));
    }

    /**
     * Sends two bad rows between the good rows 1, 3 and 5. Returns the rows that were written if
     * the counts are right. The sink copes with a batch that goes on, stops or fails as a whole.
     */
    static List<String> writeBadBatch(
            ScratchSpace scratch,
            ScratchClient client,
            ScratchTable t,
            RowStatement statement,
            @Nullable Object[] bad,
            @Nullable Object[] alsoBad)
            throws SQLException {
        SQLException error =
                refusal(
                        SqlFailure.Kind.BAD_ROW,
                        "a batch with bad rows",
                        () ->
                                t.writeUnchecked(
                                        client.session,
                                        statement,
                                        row(1, "a"),
                                        bad,
                                        row(3, "a"),
                                        alsoBad,
                                        row(5, "a")));
        if (!(error instanceof BatchUpdateException)
                || ((BatchUpdateException) error).getUpdateCounts() == null) {
            throw error;
        }
        int[] counts = ((BatchUpdateException) error).getUpdateCounts();
        int errors = SqlFailure.entriesOf(error).size();
        scratch.note("counts " + Arrays.toString(counts) + ", " + errors + " errors");
        boolean asAWhole = SqlFailure.failedAsAWhole((BatchUpdateException) error, 5);
        List<String> written = new ArrayList<>();
        for (int i = 0; i < counts.length && !asAWhole; i++) {
            boolean good = i % 2 == 0;
            require(
                    good == (counts[i] != Statement.EXECUTE_FAILED),
                    "The count of row " + (i + 1) + " is wrong.");
            if (good) {
                written.add((i + 1) + "|a");
            }
        }
        return written;
    }

    private static void largest(ScratchSpace scratch) throws SQLException {
        ScratchTable t = scratch.pairs();
        int rows = Db2Limits.MAX_BATCH_ROWS;
        expect("the number of counts", rows, t.write(t.upsert(), rowsOf(rows, "a")).length);
        expect("the count", (long) rows, t.count());
    }

    private static void wide(ScratchSpace scratch, ColumnType type, int length)
            throws SQLException {
        ScratchTable t = scratch.keyed(Column.of("V", type));
        t.write(t.upsert(), rowsOf(WIDE_ROWS / 2, "a".repeat(length)));
        String value = "b".repeat(length);
        t.write(t.upsert(), rowsOf(WIDE_ROWS, value));
        List<@Nullable Object[]> found = t.read();
        expect("the count", WIDE_ROWS, found.size());
        found.forEach(row -> TypeProbes.expectValue(t.column(1), value, row[1]));
    }

    private static @Nullable Object[][] rowsOf(int count, String value) {
        @Nullable Object[][] rows = new Object[count][];
        for (int i = 0; i < count; i++) {
            rows[i] = row(i, value);
        }
        return rows;
    }
}
