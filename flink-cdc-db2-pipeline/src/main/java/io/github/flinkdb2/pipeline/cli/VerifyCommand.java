// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.admin.SinkInspector;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.SchemaChangeBehavior;
import io.github.flinkdb2.pipeline.SyncJob;
import io.github.flinkdb2.pipeline.config.ConfigException;
import io.github.flinkdb2.pipeline.run.Terminal;
import io.github.flinkdb2.pipeline.source.SourceContent;
import io.github.flinkdb2.pipeline.verify.TableComparison;
import io.github.flinkdb2.pipeline.verify.TableDifferences;
import io.github.flinkdb2.pipeline.verify.TableDifferences.Kind;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Compares every synced table, and prints the counts and some of the keys that differ. */
final class VerifyCommand {
    private static final int SAMPLE_CHARACTERS = 200;

    private final SyncJob<?> job;
    private final SinkConfig config;
    private final Terminal terminal;
    private final TextTable counts = new TextTable();
    private final List<String> details = new ArrayList<>();

    VerifyCommand(SyncJob<?> job, Terminal terminal) {
        this.job = job;
        this.config = job.sinkConfig();
        this.terminal = terminal;
    }

    boolean run() throws SQLException, IOException {
        if (config.find(Db2SinkOptions.STATEMENT).isPresent()) {
            throw new ConfigException("verify cannot know what sink.statement writes.");
        }
        counts.add(List.of("TABLE", "SOURCE", "DB2", "MISSING", "EXTRA", "CHANGED"));
        Optional<SourceContent> opened = job.source().openContent();
        if (opened.isEmpty()) {
            throw new ConfigException("verify needs a source of the type mysql.");
        }
        try (SourceContent source = opened.get();
                SinkInspector db2 = job.connectToDb2()) {
            if (source.tables().isEmpty()) {
                throw new BadInputException(
                        "No table with a key matches 'tables', so there is nothing to compare.");
            }
            source.warnings().forEach(warning -> terminal.tell("Warning: " + warning.text()));
            Map<TableName, Map<TableSchema, TableShape>> routes = new LinkedHashMap<>();
            for (TableSchema table : source.tables()) {
                TableShape shape = (TableShape) db2.route(table);
                routes.computeIfAbsent(shape.table(), unused -> new LinkedHashMap<>())
                        .put(table, shape);
            }
            for (Map.Entry<TableName, Map<TableSchema, TableShape>> route : routes.entrySet()) {
                compare(db2, route.getKey(), route.getValue(), source);
            }
        }
        counts.lines().forEach(terminal::print);
        details.forEach(terminal::print);
        terminal.print(details.isEmpty() ? "No differences." : "Source and Db2 differ.");
        return details.isEmpty();
    }

    private void compare(
            SinkInspector db2,
            TableName name,
            Map<TableSchema, TableShape> shapes,
            SourceContent source)
            throws SQLException, IOException {
        Optional<Db2Table> table = db2.catalog().read(name);
        if (table.isEmpty()) {
            details.add(name + " does not exist.");
            return;
        }
        TableComparison comparison = new TableComparison(config, db2, table.get(), shapes);
        Set<String> lacked = comparison.lackedColumns();
        if (!lacked.isEmpty()) {
            String lack = name + " lacks the columns " + String.join(", ", lacked) + ".";
            if (config.get(Db2SinkOptions.SCHEMA_CHANGE_BEHAVIOR) == SchemaChangeBehavior.IGNORE) {
                terminal.tell("Warning: " + lack);
            } else {
                details.add(lack);
            }
        }
        TableDifferences found = comparison.compareWith(source);
        counts.add(
                List.of(
                        name,
                        found.sourceRows(),
                        found.targetRows(),
                        found.count(Kind.MISSING),
                        found.count(Kind.EXTRA),
                        found.count(Kind.CHANGED)));
        for (Kind kind : Kind.values()) {
            String label = name + " " + kind.name().toLowerCase(Locale.ROOT) + ": ";
            for (String sample : found.samples(kind)) {
                details.add(label + TextTable.shorten(sample, SAMPLE_CHARACTERS));
            }
        }
    }
}
