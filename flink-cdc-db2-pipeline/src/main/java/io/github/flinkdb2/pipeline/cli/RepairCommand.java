// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.admin.SinkInspector;
import io.github.flinkdb2.internal.sql.SyncStatusRow;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.WriteMode;
import io.github.flinkdb2.pipeline.SyncJob;
import io.github.flinkdb2.pipeline.config.ConfigException;
import io.github.flinkdb2.pipeline.config.TablePattern;
import io.github.flinkdb2.pipeline.mysql.MySqlContent;
import io.github.flinkdb2.pipeline.mysql.MySqlSyncSource;
import io.github.flinkdb2.pipeline.mysql.sync.TableStatus;
import io.github.flinkdb2.pipeline.mysql.table.MySqlTable;
import io.github.flinkdb2.pipeline.run.LocalRun;
import io.github.flinkdb2.pipeline.run.StateDirectory;
import io.github.flinkdb2.pipeline.run.Terminal;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Has the running job repair tables, or else runs a job that does only that. */
final class RepairCommand {
    private final SyncJob<?> job;
    private final TablePattern chosen;
    private final Terminal terminal;

    RepairCommand(SyncJob<?> job, TablePattern chosen, Terminal terminal) {
        this.job = job;
        this.chosen = chosen;
        this.terminal = terminal;
    }

    /** Returns whether the tables are equal afterwards. */
    boolean run() throws Exception {
        MySqlSyncSource source = job.mysql("repair");
        if (job.sinkConfig().find(Db2SinkOptions.STATEMENT).isPresent()) {
            throw new ConfigException("repair cannot know what sink.statement writes.");
        }
        Set<String> names = chosenTables(source);
        try (SinkInspector db2 = job.connectToDb2()) {
            PipelineStatus status = new PipelineStatus(source, db2);
            if (status.liveRun().isPresent()) {
                terminal.tell(
                        "The running job repairs the tables. That takes a few of its checkpoints.");
            }
            if (!status.catchUp() || !status.repair(rowsOf(names, status))) {
                runAlone(db2);
                status.refresh();
            }
            return print(names, rowsOf(names, status));
        }
    }

    private Set<String> chosenTables(MySqlSyncSource source) throws SQLException {
        try (MySqlContent content = source.openContent()) {
            Set<String> names =
                    Stream.concat(
                                    content.tables().stream().map(MySqlTable::id),
                                    content.unsynced().keySet().stream())
                            .map(TableId::toString)
                            .filter(chosen::matchesInAnyCase)
                            .collect(Collectors.toCollection(TreeSet::new));
            if (names.isEmpty()) {
                throw new ConfigException(
                        "No table of MySQL matches both 'tables' and --table. Write it as in"
                                + " shop.orders.");
            }
            return names;
        }
    }

    private static List<SyncStatusRow> rowsOf(Set<String> names, PipelineStatus status) {
        return status.tables().stream()
                .filter(row -> names.contains(row.source))
                .collect(Collectors.toList());
    }

    private void runAlone(SinkInspector db2) throws Exception {
        if (job.sinkConfig().get(Db2SinkOptions.WRITE_MODE) == WriteMode.INSERT) {
            throw new BadInputException(
                    "The job is not running. Under sink.write-mode: insert, it would later add the"
                            + " repaired rows a second time. Start it, then repair.");
        } else if (job.sinkConfig().usesXa() && !db2.inDoubt().isEmpty()) {
            throw new BadInputException(
                    "The job is not running, and has left transactions in doubt that lock rows."
                            + " Start it and then repair, or end them with db2-sync transactions.");
        } else if (job.sinkConfig().stagesRows() && !db2.stagedRows().list().isEmpty()) {
            throw new BadInputException(
                    "The job is not running, and has left staged rows that would later overwrite"
                            + " the repair. Start it and then repair, or end them with db2-sync"
                            + " transactions.");
        }
        terminal.tell("The job is not running, so the repair runs here.");
        try (StateDirectory state = StateDirectory.open(null)) {
            new LocalRun(state, terminal, new CompletableFuture<>()).run(job.repairing(chosen));
        }
    }

    private boolean print(Set<String> names, List<SyncStatusRow> rows) {
        TextTable text = new TextTable();
        text.add(List.of("TABLE", "WRITTEN", "DELETED", "RESULT"));
        Set<String> unequal = new TreeSet<>(names);
        for (SyncStatusRow row : rows) {
            boolean repaired =
                    !row.state.equals(TableStatus.SUSPENDED)
                            && !row.state.equals(TableStatus.DROPPED);
            boolean equal = repaired && !row.needsAttention;
            text.add(
                    List.of(
                            row.source,
                            repaired ? row.rowsWritten : 0,
                            repaired ? row.rowsDeleted : 0,
                            equal ? "equal" : row.reason));
            if (equal) {
                unequal.remove(row.source);
            }
        }
        names.stream()
                .filter(name -> rows.stream().noneMatch(row -> row.source.equals(name)))
                .forEach(
                        name ->
                                text.add(
                                        List.of(
                                                name,
                                                0,
                                                0,
                                                "The running job does not sync it. Start the job"
                                                        + " again with this file.")));
        text.lines().forEach(terminal::print);
        terminal.print(
                unequal.isEmpty() ? "The tables are equal." : "Source and Db2 still differ.");
        return unequal.isEmpty();
    }
}
