// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.flinkdb2.internal.admin.SinkInspector;
import io.github.flinkdb2.internal.sql.SyncStatusRow;
import io.github.flinkdb2.pipeline.SyncJob;
import io.github.flinkdb2.pipeline.mysql.MySqlSyncSource;
import io.github.flinkdb2.pipeline.mysql.sync.TableStatus;
import io.github.flinkdb2.pipeline.mysql.table.MySqlEvent;
import io.github.flinkdb2.pipeline.run.Terminal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Prints each table's state, lag and last repair. It needs only Db2. */
final class StatusCommand {
    private final SyncJob<?> job;
    private final Terminal terminal;

    StatusCommand(SyncJob<?> job, Terminal terminal) {
        this.job = job;
        this.terminal = terminal;
    }

    /** Returns whether nothing needs attention. */
    boolean run(boolean asJson) throws SQLException {
        MySqlSyncSource source = job.mysql("status");
        try (SinkInspector db2 = job.connectToDb2()) {
            PipelineStatus status = new PipelineStatus(source, db2);
            List<SyncStatusRow> tables = status.tables();
            addDeadLetters(db2, tables);
            for (SyncStatusRow table : tables) {
                status.runOf(table)
                        .ifPresent(
                                run ->
                                        table.lagMillis =
                                                run.lagMillis
                                                        + (PipelineStatus.isLive(run)
                                                                ? 0
                                                                : run.age.toMillis()));
            }
            boolean running = status.liveRun().isPresent();
            boolean died =
                    !running
                            && tables.stream()
                                    .map(status::runOf)
                                    .flatMap(Optional::stream)
                                    .anyMatch(run -> !run.state.equals(TableStatus.STOPPED));
            long troubled = tables.stream().filter(table -> table.needsAttention).count();
            if (asJson) {
                terminal.print(json(running, died, tables));
            } else {
                print(tables);
                terminal.print(verdict(running, died, tables.size(), troubled));
            }
            return !died && troubled == 0 && !tables.isEmpty();
        }
    }

    /** The job does not hear of the rows that the sink refuses. */
    private void addDeadLetters(SinkInspector db2, List<SyncStatusRow> tables) throws SQLException {
        Map<String, SyncStatusRow> bySource = new HashMap<>();
        tables.forEach(table -> bySource.put(table.source, table));
        Map<SyncStatusRow, Long> counts = new HashMap<>();
        db2.deadLetters()
                .scan(
                        false,
                        letter -> {
                            Instant time =
                                    letter.rejectedAt.atZone(db2.config().timeZone()).toInstant();
                            SyncStatusRow table =
                                    bySource.get(MySqlEvent.Origin.tableIn(letter.origin));
                            if (table != null
                                    && (table.repairedAt == null
                                            || time.isAfter(table.repairedAt))) {
                                counts.merge(table, 1L, Long::sum);
                            }
                        });
        counts.forEach(
                (table, count) -> {
                    table.needsAttention = true;
                    table.reason =
                            (table.reason
                                            + " It has "
                                            + count
                                            + (count == 1 ? " dead letter" : " dead letters")
                                            + ". Correct the cause, then run db2-sync repair.")
                                    .trim();
                });
    }

    private void print(List<SyncStatusRow> tables) {
        TextTable text = new TextTable();
        text.add(List.of("TABLE", "STATE", "LAG", "LAST REPAIR", "REASON"));
        for (SyncStatusRow table : tables) {
            String repair =
                    table.repairedAt == null
                            ? "-"
                            : String.format(
                                    Locale.ROOT,
                                    "%s, %,d written, %,d deleted",
                                    table.repairedAt.truncatedTo(ChronoUnit.SECONDS),
                                    table.rowsWritten,
                                    table.rowsDeleted);
            text.add(
                    List.of(
                            table.source,
                            table.state,
                            table.lagMillis / 1000 + " s",
                            repair,
                            table.reason.isEmpty() ? table.repairReason : table.reason));
        }
        if (!tables.isEmpty()) {
            text.lines().forEach(terminal::print);
        }
    }

    private static String verdict(boolean running, boolean died, int tables, long troubled) {
        if (tables == 0) {
            return "No job has synced this file's tables yet.";
        }
        String state =
                running
                        ? "The job is running."
                        : died
                                ? "The job has failed or was killed. Start it again."
                                : "The job is stopped.";
        return state
                + (troubled == 0
                        ? ""
                        : " "
                                + troubled
                                + (troubled == 1 ? " table needs" : " tables need")
                                + " attention.");
    }

    private static String json(boolean running, boolean died, List<SyncStatusRow> tables) {
        ObjectNode status =
                new ObjectMapper().createObjectNode().put("running", running).put("failed", died);
        ArrayNode list = status.putArray("tables");
        for (SyncStatusRow table : tables) {
            ObjectNode item =
                    list.addObject()
                            .put("source", table.source)
                            .put("target", table.target)
                            .put("state", table.state)
                            .put("lagMillis", table.lagMillis)
                            .put("needsAttention", table.needsAttention)
                            .put("reason", table.reason)
                            .put("rowsKept", table.rowsKept);
            if (table.repairedAt == null) {
                item.putNull("lastRepair");
            } else {
                item.putObject("lastRepair")
                        .put("at", table.repairedAt.toString())
                        .put("reason", table.repairReason)
                        .put("rowsWritten", table.rowsWritten)
                        .put("rowsDeleted", table.rowsDeleted);
            }
        }
        return status.toPrettyString();
    }
}
