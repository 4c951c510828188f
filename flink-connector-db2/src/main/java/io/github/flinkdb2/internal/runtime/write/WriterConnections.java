// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.commit.FenceMarkers;
import io.github.flinkdb2.internal.commit.WriterProtocol;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.model.WriterStart;
import io.github.flinkdb2.internal.schema.BookkeepingTable;
import io.github.flinkdb2.internal.schema.TableKeeper;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.ServerSettings;
import io.github.flinkdb2.internal.sql.TransactionLimits;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.metrics.Counter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Does all of a writer's work in Db2, on up to three connections: for rows, for the catalog and
 * DDL, and to watch XA transactions. Only the I/O thread may call it, unless a method says
 * otherwise.
 */
final class WriterConnections {
    private static final Logger LOG = LoggerFactory.getLogger(WriterConnections.class);

    private final Db2Access db2;
    private final TableKeeper keeper;
    private final TaskInfo task;
    private final FenceMarkers fences;
    private final StagedFlushReader staged;
    private volatile @Nullable WriterProtocol protocol;

    WriterConnections(SinkConfig config, TaskInfo task, Counter badRows, StatementForms forms) {
        this.db2 = new Db2Access(config);
        this.keeper = new TableKeeper(db2, task.getIndexOfThisSubtask());
        this.task = task;
        this.fences = new FenceMarkers(db2);
        this.staged = new StagedFlushReader(db2, badRows, forms);
    }

    void start(WriterStart start) {
        int subtask = task.getIndexOfThisSubtask();
        protocol =
                WriterProtocols.start(
                        db2, staged, start, subtask, task.getNumberOfParallelSubtasks());
    }

    /** What one flush may hold if it is a transaction of its own. */
    TransactionLimits flushLimits() {
        ServerSettings settings = db2.settings();
        if (settings.whyUnknown().isPresent() && task.getIndexOfThisSubtask() == 0) {
            LOG.warn(
                    "Flushes are not fitted to Db2's lock list and log, as their sizes cannot be"
                            + " read. Grant SELECT on SYSIBMADM.DBCFG, or fit"
                            + " sink.buffer-flush.max-rows to them. {}",
                    settings.whyUnknown().get());
        }
        return TransactionLimits.ofFlush(settings, task.getNumberOfParallelSubtasks());
    }

    boolean knowsLimits() {
        return db2.settings().whyUnknown().isEmpty();
    }

    WriterProtocol protocol() {
        return requireNonNull(protocol, "The gate did not start the writer.");
    }

    /** Any thread may call this. */
    long oldestPendingMillis() {
        return protocol == null ? 0 : protocol.oldestPendingMillis();
    }

    /** Any thread may call this. */
    boolean fits(Db2Table table, TableShape shape) {
        return keeper.fits(table, shape);
    }

    void markFence(UUID fence) {
        int writers = task.getNumberOfParallelSubtasks();
        protocol().write(fences.markerOf(fence, task.getIndexOfThisSubtask(), writers));
    }

    Db2Table ensureDeadLetterTable() {
        return BookkeepingTable.ofDeadLetters(db2).ensure();
    }

    /** Reads the shape's table, after creating or altering it as needed. */
    Optional<Db2Table> ensure(TableShape shape) {
        if (shape.columns().isEmpty()) {
            return db2.catalog().read(shape.table());
        }
        AtomicBoolean rolledBack = new AtomicBoolean();
        // If an early commit is not allowed, prepared transactions wait for their checkpoint.
        Runnable releaseLocks =
                () ->
                        rolledBack.set(
                                protocol().locksTables()
                                        && !protocol().tryCommitEarly()
                                        && protocol().rollBack());
        Optional<Db2Table> table = keeper.ensure(shape, releaseLocks);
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

    /** Commits early, because DDL is about to run that the rows written so far would not fit. */
    void unlock() {
        if (!protocol().tryCommitEarly()) {
            throw new BadInputException(
                    "A table or column is to be dropped, renamed or emptied while rows wait for a"
                            + " checkpoint, and they may not be committed early. Set"
                            + " sink.schema-change.early-commit to always, with commit markers on,"
                            + " which can repeat appends after a crash; or choose the schema change"
                            + " behavior lenient.");
        }
    }

    /** Commits early, because no barrier can come between the last rows and the locks they need. */
    void unlockAtEnd() {
        if (!protocol().tryCommitEarly()) {
            throw new Db2SinkException(
                    "The input ended right after a savepoint or a failed checkpoint, and its last"
                        + " changes need rows that are still locked. The job must restart to write"
                        + " them. This is expected, and needs only a restart strategy.");
        }
    }

    /** Any thread may call this. */
    void stopRetrying() {
        db2.stopRetrying();
    }

    /** Any thread may call this. */
    void abort() {
        db2.abort();
    }

    void close() {
        try (db2) {
            if (protocol != null) {
                protocol.rollBack();
            }
        }
    }
}
