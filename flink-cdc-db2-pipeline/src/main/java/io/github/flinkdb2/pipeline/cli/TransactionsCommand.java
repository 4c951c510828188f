// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.admin.SinkInspector;
import io.github.flinkdb2.internal.commit.UncommittedWork;
import io.github.flinkdb2.internal.commit.staged.StagedBacklog;
import io.github.flinkdb2.internal.commit.staged.StagedRows;
import io.github.flinkdb2.internal.commit.xa.BranchId;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.pipeline.SyncJob;
import io.github.flinkdb2.pipeline.config.ConfigException;
import io.github.flinkdb2.pipeline.run.Terminal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/**
 * Lists the sink's transactions in doubt and its staged rows, and ends those that no job will
 * commit or roll back.
 */
final class TransactionsCommand {
    private final SyncJob<?> job;
    private final Terminal terminal;
    private final String prefix;

    TransactionsCommand(SyncJob<?> job, Terminal terminal) {
        this.job = job;
        this.terminal = terminal;
        Optional<String> configured = job.sinkConfig().find(Db2SinkOptions.TRANSACTIONAL_ID_PREFIX);
        if (configured.isEmpty()) {
            throw new ConfigException(
                    "The sink has no sink.transactional-id-prefix, so no transaction in doubt is"
                            + " its own.");
        }
        this.prefix = configured.get();
    }

    void list() {
        List<BranchId> branches;
        List<StagedRows> staged;
        try (SinkInspector db2 = job.connectToDb2()) {
            branches = new ArrayList<>(inDoubt(db2));
            staged = new ArrayList<>(db2.stagedRows().list());
        }
        if (branches.isEmpty() && staged.isEmpty()) {
            String rows = job.sinkConfig().stagesRows() ? ", and no rows are staged." : ".";
            terminal.print("No transaction of '" + prefix + "' is in doubt" + rows);
            return;
        }
        branches.sort(
                Comparator.comparingLong(BranchId::begunAfterCheckpoint)
                        .thenComparingLong(BranchId::sequence));
        staged.sort(Comparator.comparingLong(StagedRows::begunAfterCheckpoint));
        print(branches, "SEQUENCE", BranchId::sequence);
        print(staged, "STAGED ROWS", StagedRows::count);
        terminal.print(
                "A job that runs or resumes settles these itself. Else end each, from the top, with"
                        + " --commit ID or --rollback ID.");
    }

    /** A job that stages its rows may run on a server without XA. */
    private List<BranchId> inDoubt(SinkInspector db2) {
        try {
            return db2.inDoubt();
        } catch (Db2SinkException e) {
            if (!job.sinkConfig().stagesRows()) {
                throw e;
            }
            terminal.tell("Warning: " + e.getMessage());
            return List.of();
        }
    }

    private <W extends UncommittedWork> void print(
            List<W> entries, String heading, ToLongFunction<W> figure) {
        if (entries.isEmpty()) {
            return;
        }
        TextTable table = new TextTable();
        table.add(List.of("ID", "SUBTASK", heading, "BEGUN AFTER CHECKPOINT"));
        for (W entry : entries) {
            long checkpoint = entry.begunAfterCheckpoint();
            Object begunAfter = checkpoint > 0 ? checkpoint : "none";
            table.add(List.of(entry, entry.subtask(), figure.applyAsLong(entry), begunAfter));
        }
        table.lines().forEach(terminal::print);
    }

    void end(String id, boolean commit) {
        try (SinkInspector db2 = job.connectToDb2()) {
            StagedBacklog backlog = db2.stagedRows();
            Optional<StagedRows> staged = find(backlog.list(), id);
            if (staged.isPresent()) {
                staged.ifPresent(commit ? backlog::apply : backlog::discard);
            } else {
                BranchId branch =
                        find(inDoubt(db2), id)
                                .orElseThrow(
                                        () ->
                                                new BadInputException(
                                                        "No transaction "
                                                                + id
                                                                + " is in doubt. List them without"
                                                                + " --commit or --rollback."));
                if (commit) {
                    db2.commit(branch);
                } else {
                    db2.rollBack(branch);
                }
            }
            terminal.print((commit ? "Committed " : "Rolled back ") + id);
        }
    }

    private static <W> Optional<W> find(List<W> entries, String id) {
        return entries.stream().filter(entry -> entry.toString().equals(id)).findFirst();
    }
}
