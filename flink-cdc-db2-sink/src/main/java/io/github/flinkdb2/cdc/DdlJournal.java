// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.config.NameTemplate;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.CatalogReader;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.schema.TableKeeper;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.jspecify.annotations.Nullable;

/**
 * The table through which writers and the JobManager agree on destructive DDL. Such changes are
 * numbered for each Db2 table. Each writer notes its arrival at one, once all earlier rows are
 * committed. When all have, the JobManager records the change and runs its DDL. A replay then knows
 * how far the table has come.
 *
 * <p>Flink CDC's own wait for the writers is not enough: after a failover it still counts the
 * answers of the attempt before.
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

    private final SinkConfig config;
    private final Db2Connection database;
    private final CatalogReader catalog;
    private final TableName table;

    DdlJournal(PipelineSettings settings, Db2Connection database, CatalogReader catalog) {
        this.config = settings.config();
        this.database = database;
        this.catalog = catalog;
        this.table =
                NameTemplate.parse(settings.journalTable(), 0)
                        .resolve(placeholder -> "", name -> name.toUpperCase(Locale.ROOT), catalog);
    }

    /**
     * Withdraws the arrivals of this writer's earlier attempts, so that no further change can be
     * recorded without it. Returns the number of the last change of each table, by its SQL name.
     */
    Map<String, Long> restart(String run, int writer) {
        if (catalog.read(table).isEmpty()) {
            return Map.of();
        }
        return database.call(
                "Reading " + table,
                session -> {
                    session.update(
                            "DELETE FROM " + table.sql() + " WHERE \"RUN\" = ? AND \"WRITER\" = ?",
                            run,
                            writer);
                    return session
                            .query(
                                    "SELECT \"TARGET\", \"CHANGE\" FROM "
                                            + table.sql()
                                            + " WHERE \"RUN\" = ? AND \"WRITER\" = ?",
                                    row -> Map.entry(row.getString(1), row.getLong(2)),
                                    run,
                                    RECORDED)
                            .stream()
                            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
                });
    }

    void arrive(TableName target, String run, long change, int writer, int writers) {
        new TableKeeper(config, database, catalog, true)
                .ensureOwn(
                        RowShape.ofOwnTable(
                                table,
                                2,
                                Column.of("TARGET_ID", ColumnType.string(36)),
                                Column.of("WRITER", ColumnType.INTEGER),
                                Column.of("TARGET", ColumnType.string(260)),
                                Column.of("RUN", ColumnType.string(36)),
                                Column.of("CHANGE", ColumnType.BIGINT),
                                Column.of("WRITERS", ColumnType.INTEGER),
                                Column.of("DONE", ColumnType.SMALLINT)));
        database.call(
                "Writing to " + table,
                session -> {
                    put(session, target, new Entry(writer, run, change, writers, false));
                    return true;
                });
    }

    /**
     * Waits for all writers, and then runs the DDL unless the change is a replayed one. The DDL
     * must be safe to repeat, since a crash can keep its end from being recorded.
     */
    void applyOnce(TableName target, Runnable ddl) {
        Duration limit = config.get(Db2SinkOptions.SCHEMA_CHANGE_TIMEOUT);
        long start = System.nanoTime();
        Optional<Boolean> due = tryRecord(target);
        while (due.isEmpty()) {
            if (System.nanoTime() - start > limit.toNanos() || !database.pause(POLL_INTERVAL)) {
                throw new Db2SinkException(
                        "Not every writer committed its rows for "
                                + target
                                + " within "
                                + Db2Session.wholeSeconds(limit)
                                + " s, so the table was not changed. A restart replays the"
                                + " change.");
            }
            due = tryRecord(target);
        }
        if (due.get()) {
            ddl.run();
            database.call(
                    "Writing to " + table,
                    session -> {
                        session.update(
                                "UPDATE "
                                        + table.sql()
                                        + " SET \"DONE\" = 1 WHERE \"TARGET_ID\" = ? AND \"WRITER\""
                                        + " = ?",
                                idOf(target),
                                RECORDED);
                        return true;
                    });
        }
    }

    /** Returns whether the DDL is due, or nothing while a writer is missing. */
    private Optional<Boolean> tryRecord(TableName target) {
        if (catalog.read(table).isEmpty()) {
            return Optional.empty();
        }
        AtomicReference<Optional<Boolean>> due = new AtomicReference<>(Optional.empty());
        try {
            // Not retried: after a lost answer the arrivals would be gone, and only a replay renews
            // them.
            Db2Session session = database.session();
            session.inTransaction(() -> due.set(record(session, target)));
        } catch (SQLException e) {
            throw SqlFailure.of(e).toException("Writing to " + table);
        }
        return requireNonNull(due.get());
    }

    private Optional<Boolean> record(Db2Session session, TableName target) throws SQLException {
        // This locks the rows, so a writer that restarts either withdraws first or sees the record.
        session.update(
                "UPDATE " + table.sql() + " SET \"DONE\" = \"DONE\" WHERE \"TARGET_ID\" = ?",
                idOf(target));
        Map<Integer, Entry> entries =
                session
                        .query(
                                "SELECT \"WRITER\", \"RUN\", \"CHANGE\", \"WRITERS\", \"DONE\" FROM"
                                        + " "
                                        + table.sql()
                                        + " WHERE \"TARGET_ID\" = ?",
                                row ->
                                        new Entry(
                                                row.getInt(1),
                                                row.getString(2),
                                                row.getLong(3),
                                                row.getInt(4),
                                                row.getInt(5) == 1),
                                idOf(target))
                        .stream()
                        .collect(Collectors.toMap(entry -> entry.writer, entry -> entry));
        Entry first = entries.get(0);
        if (first == null
                || !IntStream.range(0, first.writers)
                        .allMatch(writer -> first.isSameChange(entries.get(writer)))) {
            return Optional.empty();
        }
        session.update(
                "DELETE FROM " + table.sql() + " WHERE \"TARGET_ID\" = ? AND \"WRITER\" <> ?",
                idOf(target),
                RECORDED);
        Entry last = entries.get(RECORDED);
        if (last != null && last.run.equals(first.run) && last.change >= first.change) {
            return Optional.of(last.change == first.change && !last.done);
        }
        put(session, target, new Entry(RECORDED, first.run, first.change, first.writers, false));
        return Optional.of(true);
    }

    private void put(Db2Session session, TableName target, Entry entry) throws SQLException {
        session.update(
                "DELETE FROM " + table.sql() + " WHERE \"TARGET_ID\" = ? AND \"WRITER\" = ?",
                idOf(target),
                entry.writer);
        session.update(
                "INSERT INTO "
                        + table.sql()
                        + " (\"TARGET_ID\", \"WRITER\", \"TARGET\", \"RUN\", \"CHANGE\","
                        + " \"WRITERS\", \"DONE\") VALUES (?, ?, ?, ?, ?, ?, 0)",
                idOf(target),
                entry.writer,
                target.sql(),
                entry.run,
                entry.change,
                entry.writers);
    }

    /** The digest keeps the key short enough for the smallest page. */
    private static String idOf(TableName target) {
        return UUID.nameUUIDFromBytes(target.sql().getBytes(StandardCharsets.UTF_8)).toString();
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

        boolean isSameChange(@Nullable Entry other) {
            return other != null && run.equals(other.run) && change == other.change;
        }
    }
}
