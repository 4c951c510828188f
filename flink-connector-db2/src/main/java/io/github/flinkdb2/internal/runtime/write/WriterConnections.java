// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.commit.CommitProtocol;
import io.github.flinkdb2.internal.commit.local.LocalProtocol;
import io.github.flinkdb2.internal.commit.xa.AttemptBranches;
import io.github.flinkdb2.internal.commit.xa.XaProtocol;
import io.github.flinkdb2.internal.commit.xa.XaRecovery;
import io.github.flinkdb2.internal.config.NameTemplate;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.CatalogReader;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.WriterStart;
import io.github.flinkdb2.internal.schema.TableKeeper;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * All that a writer does in Db2, over three connections: one for rows, one for the catalog and DDL,
 * and one to watch branches in doubt. Only the I/O thread uses it, unless a method says otherwise.
 */
final class WriterConnections {
    private final SinkConfig config;
    private final int subtask;
    private final int parallelism;
    private final Db2Connection rows;
    private final Db2Connection tables;
    private final Db2Connection watch;
    private final CatalogReader catalog;
    private final TableKeeper keeper;

    private @Nullable CommitProtocol transactions;
    private volatile @Nullable AttemptBranches branches;

    WriterConnections(SinkConfig config, int subtask, int parallelism) {
        this.config = config;
        this.subtask = subtask;
        this.parallelism = parallelism;
        this.rows = config.isExactlyOnce() ? Db2Connection.xa(config) : Db2Connection.plain(config);
        this.tables = Db2Connection.plain(config);
        this.watch = Db2Connection.xa(config);
        this.catalog = new CatalogReader(tables);
        this.keeper = new TableKeeper(config, tables, catalog, subtask == 0);
    }

    void start(WriterStart start) {
        XaRecovery recovery = new XaRecovery(config, watch, start, subtask, parallelism);
        // An at-least-once sink may follow an exactly-once run of itself.
        if (config.find(Db2SinkOptions.URL).isPresent() || config.xaDataSource() != null) {
            recovery.atStart();
        }
        if (config.isExactlyOnce()) {
            AttemptBranches own = new AttemptBranches(config, rows, start, subtask);
            own.useMarkers(catalog, keeper);
            branches = own;
            transactions = new XaProtocol(config, rows, own, recovery);
        } else {
            watch.close();
            transactions = new LocalProtocol(rows);
        }
    }

    CommitProtocol transactions() {
        return requireNonNull(transactions, "The gate did not start the writer.");
    }

    /** Any thread may ask. */
    long oldestPreparedAgeMillis() {
        AttemptBranches own = branches;
        return own == null ? 0 : own.oldestPreparedAgeMillis();
    }

    /** Any thread may ask. */
    boolean fits(Db2Table table, RowShape shape) {
        return keeper.fits(table, shape);
    }

    Map.Entry<RowShape, Db2Table> ensureDeadLetterTable() {
        RowShape shape =
                BadRows.deadLetterShape(
                        NameTemplate.resolveOwn(Db2SinkOptions.DEAD_LETTER_TABLE, config, catalog));
        return Map.entry(shape, keeper.ensureOwn(shape));
    }

    /** Reads the shape's table, after creating or altering it as needed. */
    Optional<Db2Table> ensure(RowShape shape) {
        if (shape.columns().isEmpty()) {
            return catalog.read(shape.table());
        }
        AtomicBoolean rolledBack = new AtomicBoolean();
        // Prepared branches that may not commit early are freed by their checkpoint.
        Optional<Db2Table> table =
                keeper.ensure(
                        shape,
                        () ->
                                rolledBack.set(
                                        !transactions().tryCommitEarly()
                                                && transactions().rollBack()));
        if (rolledBack.get()) {
            throw new Db2SinkException(
                    "The table "
                            + shape.table()
                            + " was altered. The rows since the last checkpoint were rolled back to"
                            + " let that through, so the job must restart to write them again. This"
                            + " is expected, and needs only a restart strategy.");
        }
        return table;
    }

    /** Commits now, for DDL that older rows would not fit. */
    void unlock() {
        if (!transactions().tryCommitEarly()) {
            throw new BadInputException(
                    "A table or column is to be dropped, renamed or emptied while rows wait for a"
                            + " checkpoint, and they may not be committed early. Set"
                            + " sink.schema-change.early-commit to always, with commit markers on,"
                            + " which can repeat appends after a crash; or choose the schema change"
                            + " behavior lenient.");
        }
    }

    /** Any thread may call this. */
    void stopRetrying() {
        List.of(rows, tables, watch).forEach(Db2Connection::stopRetrying);
    }

    /** Any thread may call this. */
    void abort() {
        List.of(rows, tables, watch).forEach(Db2Connection::abort);
    }

    void close() {
        try {
            if (transactions != null) {
                transactions.rollBack();
            }
        } finally {
            IOUtils.closeAllQuietly(rows, tables, watch);
        }
    }
}
