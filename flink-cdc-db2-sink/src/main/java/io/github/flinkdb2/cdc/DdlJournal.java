// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.schema.BookkeepingTable;
import io.github.flinkdb2.internal.sql.BookkeepingLayout;
import io.github.flinkdb2.internal.sql.BookkeepingSql;
import io.github.flinkdb2.internal.sql.Db2Limits;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.jspecify.annotations.Nullable;

/**
 * The table through which writers and the JobManager agree on destructive DDL. Such changes are
 * numbered for each Db2 table. A writer records its arrival at a change once all its earlier rows
 * are committed. When all writers have arrived, the JobManager records the change and runs its DDL.
 * A replay can then tell which changes the table already has.
 *
 * <p>Flink CDC's own wait for the writers is not enough: after a failover it still counts the
 * answers of the previous attempt.
 */
final class DdlJournal {
    static final ConfigOption<String> TABLE =
            ConfigOptions.key("sink.schema-change.journal-table")
                    .stringType()
                    .defaultValue("FLINK_DB2_SCHEMA_CHANGES")
                    .withDescription(
                            "The table in which the sink records drops, renames and truncates.");

    /** The writer number of the JobManager's row. */
    private static final int RECORDED = -1;

    private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

    /** What the journal says about a table's next change. */
    private enum Verdict {
        WRITERS_MISSING,
        DUE,
        ALREADY_APPLIED
    }

    private final Duration timeout;
    private final Db2Connection connection;
    private final BookkeepingTable table;
    private final BookkeepingSql sql;

    DdlJournal(Db2Access db2, String tableName) {
        this.timeout = db2.config().get(Db2SinkOptions.SCHEMA_CHANGE_TIMEOUT);
        this.connection = db2.connection();
        this.table = new BookkeepingTable(db2, BookkeepingLayout.SCHEMA_CHANGES, tableName);
        this.sql = new BookkeepingSql(table.name());
    }

    /**
     * Deletes the arrivals of this writer's earlier attempts, so that no further change can be
     * recorded until it arrives again. Returns each table's last change number, by SQL name.
     */
    Map<String, Long> restart(String run, int writer) {
        if (!table.exists()) {
            return Map.of();
        }
        return connection.call(
                "Reading " + table.name(),
                session -> {
                    session.update(sql.deleteEntriesOfWriter(run, writer));
                    Map<String, Long> last = new HashMap<>();
                    session.query(
                            sql.findEntriesOfWriter(run, RECORDED),
                            row -> last.put(row.getString(1), row.getLong(2)));
                    return last;
                });
    }

    void arrive(TableName target, String run, long change, int writer, int writers) {
        table.ensure();
        Entry arrival = new Entry(writer, run, change, writers, false);
        connection.run("Writing to " + table.name(), session -> put(session, target, arrival));
    }

    /**
     * Waits for all writers, and then runs the DDL unless the change is a replayed one. The DDL
     * must be safe to repeat, since the job can crash before the change is marked as done.
     */
    void applyOnce(TableName target, Runnable ddl) {
        long start = System.nanoTime();
        Verdict verdict = tryRecord(target);
        while (verdict == Verdict.WRITERS_MISSING) {
            if (System.nanoTime() - start > timeout.toNanos() || !connection.pause(POLL_INTERVAL)) {
                throw new Db2SinkException(
                        String.format(
                                "Not every writer committed its rows for %s within %s s, so the"
                                        + " table was not changed. A restart replays the change.",
                                target, Db2Limits.wholeSeconds(timeout)));
            }
            verdict = tryRecord(target);
        }
        if (verdict == Verdict.DUE) {
            ddl.run();
            connection.run(
                    "Writing to " + table.name(),
                    session -> session.update(sql.markEntryDone(target, RECORDED)));
        }
    }

    private Verdict tryRecord(TableName target) {
        if (!table.exists()) {
            return Verdict.WRITERS_MISSING;
        }
        try {
            // This is not retried. If Db2's answer was lost, the arrivals are gone, and only a
            // replay renews them.
            Db2Session session = connection.session();
            return session.inTransaction(() -> record(session, target));
        } catch (SQLException e) {
            throw SqlFailure.of(e).toException("Writing to " + table.name());
        }
    }

    private Verdict record(Db2Session session, TableName target) throws SQLException {
        // The locks make a restarting writer either delete its arrival first or see the change.
        session.update(sql.lockEntries(target));
        Map<Integer, Entry> entries = new HashMap<>();
        session.query(sql.findEntries(target), Entry::read)
                .forEach(entry -> entries.put(entry.writer, entry));
        Entry first = entries.get(0);
        if (first == null
                || !IntStream.range(0, first.writers)
                        .allMatch(writer -> first.isSameChange(entries.get(writer)))) {
            return Verdict.WRITERS_MISSING;
        }
        session.update(sql.deleteOtherEntries(target, RECORDED));
        Entry last = entries.get(RECORDED);
        if (last != null && last.run.equals(first.run) && last.change >= first.change) {
            return last.change == first.change && !last.done
                    ? Verdict.DUE
                    : Verdict.ALREADY_APPLIED;
        }
        put(session, target, new Entry(RECORDED, first.run, first.change, first.writers, false));
        return Verdict.DUE;
    }

    private void put(Db2Session session, TableName target, Entry entry) throws SQLException {
        session.update(sql.deleteEntry(target, entry.writer));
        session.update(
                sql.insertEntry(target, entry.writer, entry.run, entry.change, entry.writers));
    }

    private static final class Entry {
        final int writer;
        final String run;
        final long change;
        final int writers;
        final boolean done;

        Entry(int writer, String run, long change, int writers, boolean done) {
            this.writer = writer;
            this.run = run;
            this.change = change;
            this.writers = writers;
            this.done = done;
        }

        static Entry read(ResultSet row) throws SQLException {
            boolean done = row.getInt(5) == 1;
            return new Entry(row.getInt(1), row.getString(2), row.getLong(3), row.getInt(4), done);
        }

        boolean isSameChange(@Nullable Entry other) {
            return other != null && run.equals(other.run) && change == other.change;
        }
    }
}
