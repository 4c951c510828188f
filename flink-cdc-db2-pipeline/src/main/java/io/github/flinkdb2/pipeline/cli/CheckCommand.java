// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.admin.SinkInspector;
import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.StatementShape;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.schema.MirrorPlan;
import io.github.flinkdb2.internal.schema.MirrorRequest;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.SqlText;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.pipeline.SyncJob;
import io.github.flinkdb2.pipeline.mysql.MySqlContent;
import io.github.flinkdb2.pipeline.mysql.MySqlSyncSource;
import io.github.flinkdb2.pipeline.mysql.table.MySqlTable;
import io.github.flinkdb2.pipeline.run.Terminal;
import io.github.flinkdb2.pipeline.source.CheckResult;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks the source and Db2, and prints the routes and the DDL. It changes no user table. */
final class CheckCommand {
    private final SyncJob<?> job;
    private final Terminal terminal;
    private final List<CheckResult> failures = new ArrayList<>();

    CheckCommand(SyncJob<?> job, Terminal terminal) {
        this.job = job;
        this.terminal = terminal;
    }

    boolean run() throws SQLException {
        job.source().check().forEach(this::show);
        try (MySqlContent source = failures.isEmpty() ? openSource() : null;
                SinkInspector db2 = job.connectToDb2()) {
            show(CheckResult.ok("Db2 login"));
            attempt(() -> "Db2 table spaces and their page sizes: " + db2.catalog().pageSizes());
            show(CapacityCheck.of(db2.settings(), job.sinkConfig().usesXa(), job.flinkOptions()));
            if (job.sinkConfig().usesXa()) {
                attempt(() -> checkXa(db2));
            } else if (job.sinkConfig().stagesRows()) {
                attempt(
                        () ->
                                "Db2 staging: wrote to "
                                        + db2.stagedRows().tryOut()
                                        + ", and read it back");
            }
            if (source != null) {
                checkTables(db2, source);
            }
        } catch (Db2SinkException e) {
            show(CheckResult.failed(String.valueOf(e.getMessage())));
        }
        failures.forEach(failure -> terminal.print(failure.toString()));
        terminal.print(
                failures.isEmpty()
                        ? "All checks passed."
                        : "Fix what has FAILED, then check again.");
        return failures.isEmpty();
    }

    private static String checkXa(SinkInspector db2) {
        db2.checkXa();
        return "Db2 XA: prepared a transaction, and rolled it back from a second connection";
    }

    private @Nullable MySqlContent openSource() throws SQLException {
        if (!(job.source() instanceof MySqlSyncSource)) {
            terminal.print(
                    "Routes and DDL are not shown, as this source's tables are known only from its"
                            + " events.");
            return null;
        }
        return job.mysql("check").openContent();
    }

    private void checkTables(SinkInspector db2, MySqlContent source) throws SQLException {
        Set<TableName> seen = new HashSet<>();
        for (MySqlTable each : source.tables()) {
            TableSchema table = each.schema();
            try {
                RowShape shape = db2.route(table);
                if (shape instanceof TableShape) {
                    TableShape routed = (TableShape) shape;
                    checkTable(db2, table, routed, seen.add(routed.table()));
                    checkFit(db2, table);
                } else {
                    terminal.print(table.getId() + " -> sink.statement");
                    showTrial("sink.statement", db2.tryStatement((StatementShape) shape));
                }
            } catch (Db2SinkException | BadRowException e) {
                show(CheckResult.failed(table.getId() + ": " + e.getMessage()));
            }
        }
        source.findings(db2).forEach(this::show);
        if (job.sinkConfig().find(Db2SinkOptions.STATEMENT).isEmpty()) {
            ConstraintAdvice constraints = new ConstraintAdvice(db2, source);
            constraints.warnings().forEach(this::show);
            constraints.failure().ifPresent(this::show);
        }
    }

    /** A job that resumes knows more of the table's history, so a misfit is only a warning. */
    private void checkFit(SinkInspector db2, TableSchema table) {
        MirrorPlan plan = db2.mirror().plan(new MirrorRequest(table, job.mysql("check").evolves()));
        if (plan.action() == MirrorPlan.Action.REFUSE) {
            show(CheckResult.warning(table.getId() + " could not be followed. " + plan.problem()));
        } else if (plan.action() == MirrorPlan.Action.REBUILD) {
            terminal.print(
                    "  " + plan.table() + " cannot be altered to fit, and would be rebuilt.");
        }
    }

    private void checkTable(
            SinkInspector db2, TableSchema source, TableShape shape, boolean firstSource) {
        TableName name = shape.table();
        String key =
                IntStream.of(shape.key())
                        .mapToObj(shape.columnNames()::get)
                        .collect(Collectors.joining(", "));
        terminal.print(shape.source() + " -> " + name + ", key " + key);
        Optional<Db2Table> existing = db2.catalog().read(name);
        List<SqlText> ddl = firstSource || existing.isPresent() ? db2.plannedDdl(shape) : List.of();
        ddl.forEach(statement -> terminal.print("  " + statement + ";"));
        if (existing.isPresent()) {
            showTrial("writing to " + name, db2.tryWrite(source, shape, existing.get()));
        } else if (firstSource) {
            showTrial("creating " + name, db2.tryCreate(source, shape, ddl));
        }
    }

    private void showTrial(String action, Optional<String> error) {
        String subject = "Db2 trial of " + action;
        show(error.map(text -> CheckResult.failed(subject, text)).orElse(CheckResult.ok(subject)));
    }

    private void attempt(Supplier<String> check) {
        try {
            show(CheckResult.ok(check.get()));
        } catch (Db2SinkException e) {
            show(CheckResult.failed(String.valueOf(e.getMessage())));
        }
    }

    /** Failures are kept for the end, where they are not lost among many tables. */
    private void show(CheckResult finding) {
        if (finding.isFailure()) {
            failures.add(finding);
        } else {
            terminal.print(finding.toString());
        }
    }
}
