// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.admin.SinkInspector;
import io.github.flinkdb2.internal.commit.xa.BranchId;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.pipeline.SyncJob;
import io.github.flinkdb2.pipeline.config.ConfigException;
import io.github.flinkdb2.pipeline.run.Terminal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Lists the sink's transactions in doubt, and ends one that no job will commit or roll back. */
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
        try (SinkInspector db2 = job.connectToDb2()) {
            branches = new ArrayList<>(db2.inDoubt());
        }
        if (branches.isEmpty()) {
            terminal.print("No transaction of '" + prefix + "' is in doubt.");
            return;
        }
        TextTable table = new TextTable();
        table.add(List.of("ID", "SUBTASK", "SEQUENCE", "BEGUN AFTER CHECKPOINT"));
        branches.sort(
                Comparator.comparingLong(BranchId::begunAfterCheckpoint)
                        .thenComparingLong(BranchId::sequence));
        for (BranchId branch : branches) {
            long checkpoint = branch.begunAfterCheckpoint();
            Object begunAfter = checkpoint > 0 ? checkpoint : "none";
            table.add(List.of(branch, branch.subtask(), branch.sequence(), begunAfter));
        }
        table.lines().forEach(terminal::print);
        terminal.print(
                "A job that runs or resumes settles these itself. Else end each, from the top, with"
                        + " --commit ID or --rollback ID.");
    }

    void end(String id, boolean commit) {
        try (SinkInspector db2 = job.connectToDb2()) {
            BranchId branch = findInDoubt(db2, id);
            if (commit) {
                db2.commit(branch);
            } else {
                db2.rollBack(branch);
            }
            terminal.print((commit ? "Committed " : "Rolled back ") + id);
        }
    }

    private static BranchId findInDoubt(SinkInspector db2, String id) {
        for (BranchId branch : db2.inDoubt()) {
            if (branch.toString().equals(id)) {
                return branch;
            }
        }
        throw new BadInputException(
                "No transaction " + id + " is in doubt. List them without --commit or --rollback.");
    }
}
