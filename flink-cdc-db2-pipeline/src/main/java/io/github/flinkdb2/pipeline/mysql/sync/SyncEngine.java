// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql.sync;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.pipeline.mysql.binlog.BinlogLookahead;
import io.github.flinkdb2.pipeline.mysql.server.BinlogPosition;
import io.github.flinkdb2.pipeline.mysql.table.MySqlEvent;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** Runs the sync: one small step in each poll, so that a checkpoint can fall between any two. */
final class SyncEngine implements AutoCloseable {
    private static final Duration ROUND = Duration.ofMillis(100);
    private static final int TABLES_PER_ROUND = 500;

    /** Long enough for a reader of the metric to see the phase. */
    private static final Duration SHORTEST_PHASE = Duration.ofMillis(500);

    private final Sync sync;
    private final SyncState state;
    private final TableRemoval removal;
    private final SchemaAudit audit;
    private final StatusBoard status;
    private final Deadline nextRound = new Deadline();
    private final Deadline phaseEnd = new Deadline();
    private volatile @Nullable BinlogLookahead lookahead;
    private @Nullable Describer describer;
    private @Nullable BinlogFollower binlog;
    private long replayEnd;
    private List<SyncedTable> firstLoad = List.of();
    private boolean ending;
    private boolean ended;

    SyncEngine(
            SyncOptions options,
            SyncPolicy policy,
            SyncState state,
            Workers workers,
            SyncMetrics metrics) {
        this.state = state;
        sync = new Sync(options, policy, new Tables(state.tables), workers, metrics);
        removal = new TableRemoval(sync);
        audit = new SchemaAudit(sync);
        status = new StatusBoard(sync);
        workers.control.run(
                new Work(),
                connections ->
                        new SyncStart(sync, state, connections, opened -> lookahead = opened),
                this::start);
    }

    private void start(SyncStart start) {
        sync.names = start.names;
        replayEnd = start.replayEnd;
        state.sourceId = start.sourceId;
        if (sync.options.startup.readsBinlog()) {
            RowChanges rows = new RowChanges(sync, () -> requireNonNull(binlog).cursor());
            binlog =
                    new BinlogFollower(sync, start, new BinlogListener(sync, rows, state.prepared));
        }
        describer = new Describer(sync, binlog, start.lookahead);
        start.applyTo(describer);
        firstLoad =
                sync.tables.all().stream()
                        .filter(
                                table ->
                                        table.selected
                                                && (table.entering
                                                        || table.copying
                                                        || (table.cause != null
                                                                && table.fitted == null)))
                        .collect(Collectors.toList());
        sync.metrics.phase =
                sync.policy.onlyRepairs()
                        ? "repair"
                        : firstLoad.isEmpty() && binlog != null ? "binlog" : "snapshot";
        phaseEnd.setIn(SHORTEST_PHASE);
    }

    InputStatus poll(Consumer<MySqlEvent> output) {
        sync.output = output;
        boolean moved = sync.workers.runNextReport();
        if (describer != null) {
            moved |= sync.fences.poll();
            if (nextRound.hasPassed()) {
                round();
            }
            describer.poll();
            moved |= advanceWoken();
            describer.poll();
            moved |= !sync.isPaused() && !ending && read();
        }
        return ended
                ? InputStatus.END_OF_INPUT
                : moved ? InputStatus.MORE_AVAILABLE : InputStatus.NOTHING_AVAILABLE;
    }

    private boolean read() {
        if (binlog == null) {
            return sync.watermarks.runNext(0);
        }
        sync.cascades.replaying = binlog.reached() < replayEnd;
        return sync.watermarks.runNext(binlog.reached()) || binlog.next();
    }

    private boolean advanceWoken() {
        boolean any = false;
        for (SyncedTable table = sync.tables.nextWoken();
                table != null;
                table = sync.tables.nextWoken()) {
            any = true;
            if (!advance(table)) {
                sync.tables.busy.remove(table);
            }
        }
        return any;
    }

    /** Starts the table's next step if it can. Returns whether it has more to do. */
    private boolean advance(SyncedTable table) {
        if (!table.selected || table.inDoubt) {
            return false;
        } else if (table.fitting != null) {
            return true;
        } else if (table.dropped) {
            return removal.proceed(table);
        } else if (table.isSuspended() && !table.mayRetry) {
            return false;
        } else if (table.target().isHeld()) {
            return true;
        } else if (table.needsFit) {
            TableFit.start(sync, table);
            return true;
        }
        return sync.order.waitsForParents(table) || load(table) || confirm(table);
    }

    private boolean load(SyncedTable table) {
        if (table.copying) {
            TableCopy.proceed(sync, table);
        } else if (table.rebuilding) {
            TableFit.swapIn(sync, table);
        } else if (table.repair != null) {
            table.repair.proceed();
            KeyReads.proceed(sync, table);
        } else if (table.cause != null || table.hasPendingRows()) {
            if (table.cause != null ? table.nextRepair.hasPassed() : !table.cascades.isEmpty()) {
                startRepair(table);
            }
            KeyReads.proceed(sync, table);
        } else {
            return false;
        }
        return true;
    }

    private void startRepair(SyncedTable table) {
        if (binlog == null) {
            // Without the binlog there are no fences to compare behind.
            table.cause = null;
            TableCopy.fromStart(table);
        } else if (sync.policy.isOpaque()) {
            table.cause = null;
            table.cascades.clear();
            table.unrepaired = -1;
            table.served = table.requested;
            sync.warn(table, table.id + ": " + TableStatus.verdictOn(table));
        } else {
            TableRepair.start(sync, table);
        }
    }

    /** A table is in step only once the rows that were read for it are committed. */
    private boolean confirm(SyncedTable table) {
        if (binlog != null && table.emittedAt > table.committedAt && !table.confirming) {
            long emitted = table.emittedAt;
            table.confirming = true;
            sync.fences.after(
                    new Work(),
                    () -> {
                        table.committedAt = emitted;
                        table.confirming = false;
                        sync.tables.wake(table);
                    });
        }
        return false;
    }

    /** Does what no single event calls for. */
    private void round() {
        // A round looks at every busy table, so with thousands it would take most of the time.
        nextRound.setIn(ROUND.multipliedBy(1 + sync.tables.busy.size() / TABLES_PER_ROUND));
        KeyReads.limitMemory(sync.tables.busy);
        sync.tables.wakeBusy();
        if (sync.tables.busy.isEmpty() && sync.toDescribe.isEmpty()) {
            sync.recent.clear();
        }
        if (binlog != null && !ending) {
            status.poll();
            audit.poll();
        }
        if (binlog == null || sync.policy.onlyRepairs()) {
            endIfDone();
        } else if (!firstLoad.isEmpty()
                && phaseEnd.hasPassed()
                && firstLoad.stream().noneMatch(SyncedTable::isLoading)) {
            firstLoad = List.of();
            sync.fences.after(new Work(), () -> sync.metrics.phase = "binlog");
        }
    }

    private void endIfDone() {
        if (ending || sync.tables.all().stream().anyMatch(SyncedTable::isLoading)) {
            return;
        }
        ending = true;
        if (binlog != null) {
            status.exchange(() -> ended = true);
            return;
        }
        for (SyncedTable table : sync.tables.all()) {
            if (table.isLive()
                    && table.isSuspended()
                    && (table.shape == null || table.shape.hasKey() || sync.policy.evolves)) {
                throw new BadInputException(table.id + " was not copied. " + table.suspension);
            }
        }
        ended = true;
    }

    /** Returns nothing before the start is complete, when the restored state still holds. */
    Optional<SyncSplit> snapshot(long checkpointId) throws IOException {
        if (describer == null) {
            return Optional.empty();
        }
        sync.fences.checkpointTaken(checkpointId);
        BinlogPosition position =
                binlog == null ? BinlogPosition.startOf("") : binlog.cursor().position();
        return Optional.of(
                new SyncSplit(
                        SyncSplit.Kind.STATE,
                        SyncStateFormat.VERSION,
                        SyncStateFormat.write(
                                state.sourceId, position, sync.tables.all(), state.prepared)));
    }

    void checkpointCompleted(long checkpointId) {
        sync.fences.checkpointCompleted(checkpointId);
    }

    void sayGoodbye(boolean toldToStop) {
        status.close(toldToStop || ended);
    }

    @Override
    public void close() {
        IOUtils.closeAllQuietly(binlog, lookahead);
        sync.tables.all().forEach(SyncedTable::stopReads);
    }
}
