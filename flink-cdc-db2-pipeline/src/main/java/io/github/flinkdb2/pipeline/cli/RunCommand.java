// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.admin.SinkInspector;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.pipeline.SyncJob;
import io.github.flinkdb2.pipeline.run.LocalRun;
import io.github.flinkdb2.pipeline.run.StateDirectory;
import io.github.flinkdb2.pipeline.run.Terminal;
import io.github.flinkdb2.pipeline.source.CheckResult;
import io.github.flinkdb2.pipeline.verify.Db2Values;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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

    void run(@Nullable Path stateDir, Db2Sync.StopRequest stopRequest) throws Exception {
        try (StateDirectory state = StateDirectory.open(stateDir)) {
            if (state.isFinished()) {
                terminal.print("This job has finished. Delete " + stateDir + " to run it again.");
                return;
            }
            checkSource();
            job.connectToDb2().close();
            LocalRun run = new LocalRun(state, terminal, stopRequest.listen());
            if (runToItsEnd(run)) {
                showTables(run.metrics().rowsByTable().keySet());
            } else {
                terminal.print(
                        "Stopped. "
                                + (stateDir == null
                                        ? "Without --state-dir, the next run starts again."
                                        : "The same command resumes from here."));
            }
        }
    }

    private boolean runToItsEnd(LocalRun run) throws Exception {
        try {
            return run.run(job);
        } catch (JobExecutionException | Db2SinkException e) {
            if (job.sinkConfig().isExactlyOnce()) {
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
        List<CheckResult> findings = job.source().check();
        findings.stream()
                .filter(CheckResult::isWarning)
                .forEach(warning -> terminal.tell("Warning: " + warning.text()));
        String failures =
                findings.stream()
                        .filter(CheckResult::isFailure)
                        .map(CheckResult::text)
                        .collect(Collectors.joining("\n"));
        if (!failures.isEmpty()) {
            throw new BadInputException(failures);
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
                    showTable(db2.database().session(), table.get(), shown++ < TABLES_WITH_ROWS);
                }
            }
        }
    }

    /** The metrics name a table SCHEMA.TABLE, and either part may itself contain dots. */
    private static Optional<Db2Table> find(SinkInspector db2, String name) {
        return IntStream.range(1, name.length() - 1)
                .filter(dot -> name.charAt(dot) == '.')
                .mapToObj(
                        dot ->
                                db2.catalog()
                                        .read(
                                                new TableName(
                                                        name.substring(0, dot),
                                                        name.substring(dot + 1))))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private void showTable(Db2Session db2, Db2Table table, boolean withRows) throws SQLException {
        long count =
                db2.query("SELECT COUNT(*) FROM " + table.name().sql(), row -> row.getLong(1))
                        .get(0);
        List<Db2Column> columns =
                table.columns().subList(0, Math.min(COLUMNS, table.columns().size()));
        boolean cut = withRows && columns.size() < table.columns().size();
        terminal.print(
                String.format(
                                Locale.ROOT,
                                "%s: %,d %s",
                                table.name(),
                                count,
                                count == 1 ? "row" : "rows")
                        + (cut
                                ? ", first "
                                        + COLUMNS
                                        + " of "
                                        + table.columns().size()
                                        + " columns"
                                : ""));
        if (!withRows) {
            return;
        }
        String order =
                table.primaryKey().stream().map(TableName::quote).collect(Collectors.joining(", "));
        String sql =
                columns.stream()
                                .map(Db2Column::sql)
                                .collect(
                                        Collectors.joining(
                                                ", ", "SELECT ", " FROM " + table.name().sql()))
                        + (order.isEmpty() ? "" : " ORDER BY " + order)
                        + " FETCH FIRST "
                        + ROWS
                        + " ROWS ONLY";
        TextTable text = new TextTable();
        text.add(columns.stream().map(Db2Column::name).collect(Collectors.toList()));
        db2.query(sql, row -> cells(row, columns)).forEach(text::add);
        text.lines().forEach(line -> terminal.print("  " + line));
        terminal.print("");
    }

    private static List<String> cells(ResultSet row, List<Db2Column> columns) throws SQLException {
        List<String> cells = new ArrayList<>();
        for (Db2Column column : columns) {
            Object value = Db2Values.read(row, cells.size() + 1, column.type());
            String text =
                    value instanceof byte[]
                            ? StringUtils.byteToHexString((byte[]) value)
                            : Objects.toString(value, "NULL");
            cells.add(TextTable.shorten(text, CELL_CHARACTERS));
        }
        return cells;
    }
}
