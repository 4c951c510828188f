// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql.sync;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.admin.SinkInspector;
import io.github.flinkdb2.internal.admin.SyncStatusTable;
import io.github.flinkdb2.internal.sql.SyncStatusRow;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one run's rows in the status table. Only the status lane may use it. */
final class StatusWriter {
    static final Duration HEARTBEAT = Duration.ofSeconds(2);
    private static final Logger LOG = LoggerFactory.getLogger(StatusWriter.class);

    final String run = UUID.randomUUID().toString();

    private final SyncPolicy policy;

    /** What each row of this run said when it was last written. */
    private final Map<String, List<Object>> written = new HashMap<>();

    /** The rows of earlier runs, until this run has taken over those of its tables. */
    private Map<String, SyncStatusRow> earlier = Map.of();

    private @Nullable SyncStatusRow lastRunRow;
    private Deadline lastWrite = new Deadline();

    StatusWriter(SyncPolicy policy) {
        this.policy = policy;
    }

    Map<String, SyncStatusRow> open(SinkInspector db2) {
        SyncStatusTable table = db2.statusTable(policy.statusTable);
        table.ensure();
        earlier = table.read();
        return earlier;
    }

    /** Returns the open requests. */
    Map<String, Long> write(SinkInspector db2, List<SyncStatusRow> tables, SyncStatusRow runRow) {
        SyncStatusTable table = db2.statusTable(policy.statusTable);
        if (policy.onlyRepairs() && !written.isEmpty() && table.rowsOf(run) <= written.size()) {
            throw new BadInputException(
                    "The pipeline's job, or another repair, has started meanwhile. Run db2-sync"
                            + " repair again.");
        }
        runRow.run = run;
        writeRun(table, runRow);
        Set<String> gone = new HashSet<>(written.keySet());
        Map<SyncStatusRow, List<Object>> changed = new LinkedHashMap<>();
        for (SyncStatusRow row : tables) {
            row.run = run;
            gone.remove(row.id);
            List<Object> content =
                    List.of(
                            row.state,
                            row.needsAttention,
                            row.reason,
                            row.rowsKept,
                            row.served,
                            String.valueOf(row.repairedAt));
            if (!content.equals(written.get(row.id))) {
                changed.put(row, content);
            }
        }
        table.write(changed.keySet());
        changed.forEach((row, content) -> written.put(row.id, content));
        for (String id : gone) {
            table.delete(id);
            written.remove(id);
        }
        removeEarlierRuns(table);
        return table.openRequests(run);
    }

    /**
     * What is left of a run whose tables this one has taken over belongs to tables that are gone.
     */
    private void removeEarlierRuns(SyncStatusTable table) {
        Set<String> runs =
                earlier.values().stream()
                        .filter(row -> written.containsKey(row.id))
                        .map(row -> row.run)
                        .collect(Collectors.toSet());
        if (policy.onlyRepairs()) {
            runs.removeIf(other -> table.rowsOf(other) > 1);
        }
        earlier.values().stream()
                .filter(row -> runs.contains(row.run) && !written.containsKey(row.id))
                .forEach(row -> table.delete(row.id));
        earlier = Map.of();
    }

    private void writeRun(SyncStatusTable table, SyncStatusRow runRow) {
        lastRunRow = runRow;
        lastWrite = new Deadline();
        table.write(List.of(runRow));
    }

    /** Shows that a job which the sink holds back is alive, and that its lag grows. */
    void beat(SinkInspector db2) {
        SyncStatusRow runRow = lastRunRow;
        if (runRow != null
                && runRow.state.equals(TableStatus.RUNNING)
                && lastWrite.age().compareTo(HEARTBEAT) > 0) {
            runRow.lagMillis += lastWrite.age().toMillis();
            try {
                writeRun(db2.statusTable(policy.statusTable), runRow);
            } catch (Db2SinkException e) {
                LOG.debug("The next exchange reports this.", e);
            }
        }
    }
}
