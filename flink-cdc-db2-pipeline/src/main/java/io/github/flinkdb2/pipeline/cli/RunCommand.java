// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.admin.SinkInspector;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.pipeline.SyncJob;
import io.github.flinkdb2.pipeline.mysql.MySqlContent;
import io.github.flinkdb2.pipeline.mysql.MySqlSyncSource;
import io.github.flinkdb2.pipeline.run.FlinkPlugins;
import io.github.flinkdb2.pipeline.run.JobMetrics;
import io.github.flinkdb2.pipeline.run.LocalRun;
import io.github.flinkdb2.pipeline.run.StateDirectory;
import io.github.flinkdb2.pipeline.run.Terminal;
import io.github.flinkdb2.pipeline.source.CheckResult;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.runtime.client.JobExecutionException;
import org.apache.flink.util.StringUtils;
import org.jspecify.annotations.Nullable;

/** Runs the job, and shows what it wrote. */
final class RunCommand {
    private static final int TABLES_WITH_ROWS = 10;
    private static final int ROWS = 5;
    private static final int COLUMNS = 8;
    private static final int CELL_CHARACTERS = 24;

    private final SyncJob<?> job;
    private final Terminal terminal;

    RunCommand(SyncJob<?> job, Terminal terminal) {
        this.job = job;
        this.terminal = terminal;
    }

    void run(@Nullable String stateDir, boolean drain, Db2Sync.StopRequest stopRequest)
            throws Exception {
        FlinkPlugins.start(job.flinkOptions());
        try (StateDirectory state = StateDirectory.open(stateDir)) {
            if (state.isFinished()) {
                terminal.print("This job has finished. Delete " + stateDir + " to run it again.");
                return;
            }
            checkSource();
            checkDb2(state.newest().isEmpty());
            LocalRun run = new LocalRun(state, terminal, stopRequest.listen()).draining(drain);
            boolean finished = runToItsEnd(run);
            reportBadRows(run.metrics());
            if (finished) {
                showTables(run.metrics().rowsByTable().keySet());
            } else if (stateDir == null) {
                terminal.print("Stopped. Without --state-dir, the next run starts again.");
            } else {
                terminal.print("Stopped. The same command resumes from here.");
            }
        }
    }

    /** Events that are all bad point to a wrong format or setting, whatever is done with each. */
    private void reportBadRows(JobMetrics metrics) {
        long bad = metrics.badRows();
        if (metrics.wereAllBad()) {
            throw new BadInputException(
                    String.format(
                            Locale.ROOT,
                            "No row was written, as every event was bad (%,d). Correct what the"
                                    + " warnings name.",
                            bad));
        } else if (bad > 0) {
            terminal.tell(String.format(Locale.ROOT, "Warning: Bad rows in this run: %,d.", bad));
        }
    }

    private boolean runToItsEnd(LocalRun run) throws Exception {
        try {
            return run.run(job);
        } catch (JobExecutionException | Db2SinkException e) {
            if (job.sinkConfig().usesXa()) {
                warnOfBranchesInDoubt(e);
            }
            throw e;
        }
    }

    private void warnOfBranchesInDoubt(Exception failure) {
        try (SinkInspector db2 = job.connectToDb2()) {
            if (!db2.inDoubt().isEmpty()) {
                terminal.tell(
                        "Warning: Transactions are in doubt, and hold their locks in Db2 until the"
                                + " job runs again. See db2-sync transactions.");
            }
        } catch (Db2SinkException unreachable) {
            failure.addSuppressed(unreachable);
        }
    }

    private void checkSource() {
        List<String> failures = new ArrayList<>();
        for (CheckResult finding : job.source().check()) {
            if (finding.isWarning()) {
                terminal.tell("Warning: " + finding.text());
            } else if (finding.isFailure()) {
                failures.add(finding.text());
            }
        }
        if (!failures.isEmpty()) {
            throw new BadInputException(String.join("\n", failures));
        }
    }

    private void checkDb2(boolean firstStart) throws SQLException {
        try (SinkInspector db2 = job.connectToDb2()) {
            if (firstStart
                    && job.source() instanceof MySqlSyncSource
                    && job.sinkConfig().find(Db2SinkOptions.STATEMENT).isEmpty()) {
                try (MySqlContent source = job.mysql("run").openContent()) {
                    Optional<CheckResult> failure = new ConstraintAdvice(db2, source).failure();
                    if (failure.isPresent()) {
                        throw new BadInputException(failure.get().text());
                    }
                }
            }
        }
    }

    private void showTables(Set<String> names) throws SQLException {
        if (names.isEmpty()) {
            terminal.print("Finished. The source held no rows.");
            return;
        }
        try (SinkInspector db2 = job.connectToDb2()) {
            int shown = 0;
            for (String name : names) {
                Optional<Db2Table> table = find(db2, name);
                if (table.isPresent()) {
                    showTable(db2, table.get(), shown++ < TABLES_WITH_ROWS);
                }
            }
        }
        // The metrics count the tables past the limit under this name.
        if (names.contains("other")) {
            terminal.print(
                    "More tables were written. The list ends at "
                            + Db2SinkOptions.MAX_CACHED_TABLES.key()
                            + ".");
        }
    }

    /** The metrics name a table SCHEMA.TABLE, and either part may itself contain dots. */
    private static Optional<Db2Table> find(SinkInspector db2, String name) {
        for (int dot = 1; dot < name.length() - 1; dot++) {
            if (name.charAt(dot) == '.') {
                TableName candidate =
                        new TableName(name.substring(0, dot), name.substring(dot + 1));
                Optional<Db2Table> table = db2.catalog().read(candidate);
                if (table.isPresent()) {
                    return table;
                }
            }
        }
        return Optional.empty();
    }

    private void showTable(SinkInspector db2, Db2Table table, boolean withRows)
            throws SQLException {
        long count = db2.count(table.name());
        String noun = count == 1 ? "row" : "rows";
        String heading = String.format(Locale.ROOT, "%s: %,d %s", table.name(), count, noun);
        if (!withRows) {
            terminal.print(heading);
            return;
        }
        List<Db2Column> columns = table.columns();
        if (columns.size() > COLUMNS) {
            heading += ", first " + COLUMNS + " of " + columns.size() + " columns";
            columns = columns.subList(0, COLUMNS);
        }
        terminal.print(heading);

        TextTable text = new TextTable();
        text.add(columns.stream().map(Db2Column::name).collect(Collectors.toList()));
        db2.firstRows(table, columns, ROWS).forEach(row -> text.add(cells(row)));
        text.lines().forEach(line -> terminal.print("  " + line));
        terminal.print("");
    }

    private static List<String> cells(@Nullable Object[] row) {
        List<String> cells = new ArrayList<>();
        for (Object value : row) {
            cells.add(TextTable.shorten(textOf(value), CELL_CHARACTERS));
        }
        return cells;
    }

    private static String textOf(@Nullable Object value) {
        // A DECFLOAT can hold 10 as 1E+1. The exponent stays if the digits would not fit a cell.
        if (value instanceof BigDecimal
                && ((BigDecimal) value).toPlainString().length() <= CELL_CHARACTERS) {
            return ((BigDecimal) value).toPlainString();
        }
        return value instanceof byte[]
                ? StringUtils.byteToHexString((byte[]) value)
                : Objects.toString(value, "NULL");
    }
}
