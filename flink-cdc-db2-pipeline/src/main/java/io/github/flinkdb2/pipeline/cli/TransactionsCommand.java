// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.admin.SinkInspector;
import io.github.flinkdb2.internal.commit.xa.BranchId;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.pipeline.SyncJob;
import io.github.flinkdb2.pipeline.config.ConfigException;
import io.github.flinkdb2.pipeline.run.Terminal;
import java.util.Comparator;
import java.util.List;

/** Lists the sink's transactions in doubt, and ends one that no job will commit or roll back. */
final class TransactionsCommand {
    private final SyncJob<?> job;
    private final Terminal terminal;
    private final String prefix;

    TransactionsCommand(SyncJob<?> job, Terminal terminal) {
        this.job = job;
        this.terminal = terminal;
        this.prefix =
                job.sinkConfig()
                        .find(Db2SinkOptions.TRANSACTIONAL_ID_PREFIX)
                        .orElseThrow(
                                () ->
                                        new ConfigException(
                                                "The sink has no sink.transactional-id-prefix, so"
                                                        + " no transaction in doubt is its own."));
    }

    void list() {
        List<BranchId> branches;
        try (SinkInspector db2 = job.connectToDb2()) {
            branches = db2.inDoubt();
        }
        if (branches.isEmpty()) {
            terminal.print("No transaction of '" + prefix + "' is in doubt.");
            return;
        }
        TextTable table = new TextTable();
        table.add(List.of("ID", "SUBTASK", "SEQUENCE", "BEGUN AFTER CHECKPOINT"));
        branches.stream()
                .sorted(
                        Comparator.comparingLong(BranchId::begunAfterCheckpoint)
                                .thenComparingLong(BranchId::sequence))
                .forEach(
                        branch ->
                                table.add(
                                        List.of(
                                                branch,
                                                branch.subtask(),
                                                branch.sequence(),
                                                branch.begunAfterCheckpoint() > 0
                                                        ? branch.begunAfterCheckpoint()
                                                        : "none")));
        table.lines().forEach(terminal::print);
        terminal.print(
                "A job that runs or resumes settles these itself. Else end each, from the top, with"
                        + " --commit ID or --rollback ID.");
    }

    void end(String id, boolean commit) {
        try (SinkInspector db2 = job.connectToDb2()) {
            BranchId branch =
                    db2.inDoubt().stream()
                            .filter(listed -> listed.toString().equals(id))
                            .findFirst()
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
            terminal.print((commit ? "Committed " : "Rolled back ") + id);
        }
    }
}
