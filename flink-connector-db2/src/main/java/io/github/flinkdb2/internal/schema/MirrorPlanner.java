// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.model.ColumnChanges;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.Db2Type;
import io.github.flinkdb2.internal.sql.DdlSql;
import io.github.flinkdb2.internal.sql.SqlText;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.DeleteMode;
import io.github.flinkdb2.options.SchemaChangeBehavior;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compares an existing Db2 table with its source table, and plans how it is made to fit. */
final class MirrorPlanner {
    private final MirrorRequest request;
    private final SinkConfig config;
    private final TableKeeper keeper;
    private final SchemaChangeBehavior behavior;
    private final boolean alters;
    private final Db2Table found;
    private final ColumnMoves moves;

    /** The table after the renames and drops. */
    private final Db2Table table;

    private final TableShape shape;

    /** {@code found} has another name than the shape's table if it is to be renamed. */
    MirrorPlanner(
            MirrorRequest request,
            TableShape planned,
            Db2Table found,
            TableKeeper keeper,
            SinkConfig config) {
        this.request = request;
        this.config = config;
        this.keeper = keeper;
        this.found = found;
        behavior = config.get(Db2SinkOptions.SCHEMA_CHANGE_BEHAVIOR);
        alters = keeper.mayAlter() && behavior != SchemaChangeBehavior.IGNORE;
        moves =
                new ColumnMoves(
                        request,
                        planned,
                        found,
                        config,
                        request.evolves || behavior == SchemaChangeBehavior.EXCEPTION);
        if (!alters) {
            moves.renames.clear();
            moves.drops.clear();
        }
        table = found.after(planned.table(), moves.drops, moves.renames);
        shape = planned.with(columnChanges());
    }

    private ColumnChanges columnChanges() {
        ColumnChanges changes = ColumnChanges.NONE;
        if (request.before != null) {
            for (Column before : request.before.getColumns()) {
                Column now = columnOf(request.schema, before.getName());
                changes =
                        SchemaHistory.withChangesOf(
                                changes, before.withName(config.cased(before.getName())), now);
            }
        }
        for (Column now : request.schema.getColumns()) {
            Column before = formerSelf(now);
            if (before != null) {
                changes =
                        SchemaHistory.withChangesOf(
                                changes, before.withName(config.cased(now.getName())), now);
            }
        }
        return changes;
    }

    private @Nullable Column formerSelf(Column now) {
        String name = request.origins.get(now.getName());
        return name == null || request.before == null ? null : columnOf(request.before, name);
    }

    private static @Nullable Column columnOf(TableSchema schema, String name) {
        return schema.getColumns().stream()
                .filter(column -> column.getName().equalsIgnoreCase(name))
                .findFirst()
                .orElse(null);
    }

    MirrorPlan plan() {
        Optional<String> misfit =
                keyMisfit().or(() -> typeMisfit(false)).or(this::organizationMisfit);
        if (canRebuild()
                && (misfit.isPresent() || request.needsRebuild || typeMisfit(true).isPresent())) {
            return new MirrorPlan(shape, MirrorPlan.Action.REBUILD);
        } else if (misfit.isPresent()) {
            return MirrorPlan.refusal(shape, misfit.get() + " " + howToReplace());
        }
        List<SqlText> destructive = destructiveDdl();
        List<SqlText> all = new ArrayList<>(destructive);
        if (alters) {
            all.addAll(AlterTablePlan.plan(table, shape, config));
        } else if (behavior != SchemaChangeBehavior.IGNORE && lacksColumn()) {
            return MirrorPlan.refusal(
                    shape,
                    String.format(
                            "%s lacks a column, and sink.schema-save-mode is ignore. Run this in"
                                    + " Db2: %s",
                            table.name(), script(AlterTablePlan.plan(table, shape, config))));
        }
        if (behavior == SchemaChangeBehavior.EXCEPTION && !all.isEmpty()) {
            return MirrorPlan.refusal(
                    shape,
                    String.format(
                            "%s no longer fits %s. Run this in Db2: %s",
                            shape.source(), table.name(), script(all)));
        }
        boolean empties = request.emptied && request.siblings.isEmpty() && !table.hasForeignKeys();
        MirrorPlan plan =
                new MirrorPlan(
                        shape,
                        all.isEmpty() && !empties
                                ? MirrorPlan.Action.NONE
                                : MirrorPlan.Action.ALTER);
        plan.destructive = destructive;
        plan.renamesTable = !found.name().equals(table.name());
        plan.empties = empties;
        plan.keepsValues = request.schema.getColumns().stream().allMatch(this::keepsValues);
        return plan;
    }

    private List<SqlText> destructiveDdl() {
        List<SqlText> ddl = new ArrayList<>();
        if (!found.name().equals(table.name())) {
            ddl.add(DdlSql.renameTable(found.name(), table.name().name()));
        }
        DestructiveDdl columns =
                new DestructiveDdl(found.after(table.name(), Set.of(), Map.of()), config);
        ddl.addAll(columns.renameColumns(moves.renames));
        ddl.addAll(columns.dropColumns(moves.drops));
        return ddl;
    }

    private boolean lacksColumn() {
        return Arrays.stream(table.positionsOf(shape.columnNames()))
                .anyMatch(position -> position < 0);
    }

    private boolean keepsValues(Column column) {
        Column inDb2 = column.withName(config.cased(column.getName()));
        if (table.column(inDb2.getName()).isPresent()) {
            return moves.holdsValuesOf(column.getName());
        }
        return !alters
                || (formerSelf(column) == null
                        && new NewColumn(table.name(), inDb2, config).fillsRowsAsDeclared());
    }

    /** A user's table may have another key on purpose, so only a change of key counts there. */
    private Optional<String> keyMisfit() {
        Set<String> key = new LinkedHashSet<>();
        boolean complete = true;
        for (int position : shape.key()) {
            String name = shape.columnNames().get(position);
            complete &= table.column(name).isPresent();
            key.add(table.column(name).map(Db2Column::name).orElse(name));
        }
        boolean differs =
                !table.primaryKey().isEmpty() && !key.equals(Set.copyOf(table.primaryKey()));
        boolean matters = table.isCreatedBySink() || hasNewKey();
        if (complete
                && !(differs && matters)
                && Collections.disjoint(moves.drops, found.primaryKey())) {
            return Optional.empty();
        }
        return Optional.of(
                String.format(
                        "The key of %s is %s, and that of %s is %s.",
                        shape.source(), key, table.name(), found.primaryKey()));
    }

    private boolean hasNewKey() {
        Set<String> formerNames = new HashSet<>();
        request.schema
                .getPrimaryKey()
                .forEach(name -> formerNames.add(request.origins.getOrDefault(name, name)));
        return request.before != null
                && !formerNames.equals(Set.copyOf(request.before.getPrimaryKey()));
    }

    /**
     * @param exactly whether a changed column must get the very type that a new one would have
     */
    private Optional<String> typeMisfit(boolean exactly) {
        Map<String, Db2Type> widened =
                alters ? AlterTablePlan.widenedTypes(table, shape, config) : Map.of();
        for (Column source : shape.columns().subList(0, request.schema.getColumns().size())) {
            Db2Column column = table.column(source.getName()).orElse(null);
            if (column == null
                    || NewColumn.userTypeOf(table.name(), column.name(), config) != null) {
                continue;
            }
            Db2Type type = widened.getOrDefault(column.name(), column.type());
            Db2Type wanted = TypeMapping.forSource(source.getType());
            boolean retyped = shape.changes().has(ColumnChanges.Kind.RETYPED, source.getName());
            boolean misfit =
                    exactly
                            ? retyped && !type.toString().equals(wanted.toString())
                            : (retyped || table.isCreatedBySink())
                                    && !TypeMapping.keepsMeaning(type, source.getType());
            if (misfit) {
                return Optional.of(
                        String.format(
                                "The column %s of %s is %s, and %s needs %s, which Db2 cannot alter"
                                        + " it to.",
                                column.name(),
                                table.name(),
                                column.type(),
                                shape.source(),
                                wanted));
            }
        }
        return Optional.empty();
    }

    /** Under lenient, a column that is only too narrow stays, and its misfits are bad rows. */
    private Optional<String> organizationMisfit() {
        if (found.isOrganizedByColumn() && !(moves.renames.isEmpty() && moves.drops.isEmpty())) {
            return Optional.of(
                    String.format(
                            "%s has dropped or renamed a column, which Db2 cannot follow in %s, as"
                                    + " it is organized by column.",
                            shape.source(), found.name()));
        }
        boolean matters = alters && (canRebuild() || behavior == SchemaChangeBehavior.EXCEPTION);
        return matters ? TableKeeper.misfit(table, shape, config) : Optional.empty();
    }

    private boolean canRebuild() {
        return request.evolves && alters && isReplaceable() && config.createsTables();
    }

    /** Whether a new table would lose nothing that only Db2 has. */
    private boolean isReplaceable() {
        Set<String> known = new HashSet<>(shape.columnNames());
        return table.isCreatedBySink()
                && !table.hasForeignKeys()
                && table.uniqueIndexes().size() <= 1
                && request.siblings.isEmpty()
                && config.get(Db2SinkOptions.DELETES) == DeleteMode.DELETE
                && table.columns().stream()
                        .map(Db2Column::name)
                        .allMatch(name -> known.contains(name) || RowCopyColumns.isOneOfThem(name));
    }

    private String howToReplace() {
        List<SqlText> ddl =
                List.of(DdlSql.dropTable(found.name()), keeper.newTableFor(shape).get(0));
        String advice =
                request.evolves || !isReplaceable()
                        ? "Replace the table"
                        : "Set schema.change.behavior to evolve, or replace the table";
        return advice + " in Db2, and it is filled again: " + script(ddl);
    }

    private static String script(List<SqlText> statements) {
        return statements.stream().map(sql -> sql + ";").collect(Collectors.joining(" "));
    }
}
