// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.admin.SinkInspector;
import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.SqlText;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.pipeline.SyncJob;
import io.github.flinkdb2.pipeline.run.Terminal;
import io.github.flinkdb2.pipeline.source.CheckResult;
import io.github.flinkdb2.pipeline.source.SourceContent;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Checks the source and Db2, and prints the routes and the DDL. It changes no user table. */
final class CheckCommand {
    private final SyncJob<?> job;
    private final Terminal terminal;
    private boolean passed = true;

    CheckCommand(SyncJob<?> job, Terminal terminal) {
        this.job = job;
        this.terminal = terminal;
    }

    boolean run() throws SQLException {
        job.source().check().forEach(this::show);
        List<TableSchema> tables = passed ? sourceTables() : List.of();
        try (SinkInspector db2 = job.connectToDb2()) {
            show(CheckResult.ok("Db2 login"));
            attempt(() -> "Db2 table spaces and their page sizes: " + db2.catalog().pageSizes());
            if (job.sinkConfig().usesXa()) {
                attempt(() -> checkXa(db2));
            }
            checkTables(db2, tables);
        } catch (Db2SinkException e) {
            show(CheckResult.failed(String.valueOf(e.getMessage())));
        }
        terminal.print(passed ? "All checks passed." : "Mend what has FAILED, then check again.");
        return passed;
    }

    private static String checkXa(SinkInspector db2) {
        db2.checkXa();
        return "Db2 XA: prepared a branch, and rolled it back from a second connection";
    }

    private List<TableSchema> sourceTables() throws SQLException {
        Optional<SourceContent> opened = job.source().openContent();
        if (opened.isEmpty()) {
            terminal.print(
                    "Routes and DDL are not shown, as this source's tables are known only from its"
                            + " events.");
            return List.of();
        }
        try (SourceContent content = opened.get()) {
            content.warnings().forEach(this::show);
            return content.tables();
        }
    }

    private void checkTables(SinkInspector db2, List<TableSchema> tables) {
        Set<TableName> seen = new HashSet<>();
        for (TableSchema table : tables) {
            try {
                RowShape shape = db2.route(table);
                if (shape instanceof TableShape) {
                    TableShape routed = (TableShape) shape;
                    checkTable(db2, routed, seen.add(routed.table()));
                } else {
                    terminal.print(table.getId() + " -> sink.statement");
                }
            } catch (Db2SinkException | BadRowException e) {
                show(CheckResult.failed(table.getId() + ": " + e.getMessage()));
            }
        }
    }

    private void checkTable(SinkInspector db2, TableShape shape, boolean firstSource) {
        TableName name = shape.table();
        String key =
                IntStream.of(shape.key())
                        .mapToObj(shape.columnNames()::get)
                        .collect(Collectors.joining(", "));
        terminal.print(shape.source() + " -> " + name + ", key " + key);
        Optional<Db2Table> existing = db2.catalog().read(name);
        List<SqlText> ddl = firstSource || existing.isPresent() ? db2.plannedDdl(shape) : List.of();
        ddl.forEach(statement -> terminal.print("  " + statement + ";"));
        if (firstSource && existing.isPresent()) {
            existing.get().columns().stream()
                    .filter(Db2Column::isWritable)
                    .findFirst()
                    .ifPresent(
                            column -> showTrial("writing to " + name, db2.tryWrite(name, column)));
        } else if (firstSource) {
            showTrial("creating " + name, db2.tryCreate(name, ddl));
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

    private void show(CheckResult finding) {
        passed &= !finding.isFailure();
        terminal.print(finding.toString());
    }
}
