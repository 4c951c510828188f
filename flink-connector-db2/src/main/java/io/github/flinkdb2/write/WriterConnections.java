// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.write;

import io.github.flinkdb2.catalog.Catalog;
import io.github.flinkdb2.catalog.Db2Table;
import io.github.flinkdb2.catalog.NameTemplate;
import io.github.flinkdb2.connect.Database;
import io.github.flinkdb2.ddl.TableKeeper;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.message.Shape;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.SinkConfig;
import io.github.flinkdb2.xa.Branches;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.util.IOUtils;

/**
 * All that a writer does in Db2, over two connections: one for rows, and one for the catalog and
 * DDL. Only the I/O thread uses it, unless a method says otherwise.
 */
final class WriterConnections {
    final Transactions transactions;

    private final SinkConfig config;
    private final Database rows;
    private final Database tables;
    private final Catalog catalog;
    private final TableKeeper keeper;

    WriterConnections(SinkConfig config, WriterInitContext context) {
        int subtask = context.getTaskInfo().getIndexOfThisSubtask();
        int parallelism = context.getTaskInfo().getNumberOfParallelSubtasks();
        this.config = config;
        this.rows = config.isExactlyOnce() ? Database.xa(config) : Database.plain(config);
        this.tables = Database.plain(config);
        this.catalog = new Catalog(tables);
        this.keeper = new TableKeeper(config, tables, catalog, subtask == 0);
        if (config.isExactlyOnce()) {
            Branches branches = new Branches(config, rows, subtask, parallelism);
            context.metricGroup()
                    .gauge(
                            "oldestPreparedBranchAgeMs",
                            (Gauge<Long>) branches::oldestPreparedAgeMillis);
            this.transactions =
                    new XaTransactions(
                            config, rows, branches, () -> branches.useMarkers(catalog, keeper));
        } else {
            this.transactions = new LocalTransactions(config, rows, subtask, parallelism);
        }
    }

    /** Any thread may ask. */
    boolean fits(Db2Table table, Shape shape) {
        return keeper.fits(table, shape);
    }

    Map.Entry<Shape, Db2Table> ensureDeadLetterTable() {
        Shape shape =
                BadRows.deadLetterShape(
                        NameTemplate.resolveOwn(Db2SinkOptions.DEAD_LETTER_TABLE, config, catalog));
        return Map.entry(shape, keeper.ensureOwn(shape));
    }

    /** Reads the shape's table, after creating or altering it as needed. */
    Optional<Db2Table> ensure(Shape shape) {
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
                                        !transactions.tryCommitEarly() && transactions.rollBack()));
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
        if (!transactions.tryCommitEarly()) {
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
        rows.stopRetrying();
        tables.stopRetrying();
    }

    /** Any thread may call this. */
    void abort() {
        rows.abort();
        tables.abort();
    }

    void close() {
        try {
            transactions.rollBack();
        } finally {
            IOUtils.closeAllQuietly(rows, tables);
        }
    }
}
