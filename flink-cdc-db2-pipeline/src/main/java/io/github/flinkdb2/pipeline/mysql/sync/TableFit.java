// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql.sync;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.admin.SinkInspector;
import io.github.flinkdb2.internal.schema.MirrorPlan;
import io.github.flinkdb2.internal.schema.MirrorRequest;
import io.github.flinkdb2.internal.sql.Db2ForeignKey;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.pipeline.mysql.table.MySqlEvent;
import io.github.flinkdb2.pipeline.mysql.table.MySqlTable;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Makes one table in Db2 fit the shape that MySQL reports, and decides what must be read again. */
final class TableFit {
    private final Sync sync;
    private final SyncedTable table;
    private final Target target;
    private final MySqlTable shape;
    private final TableDdl ddl;
    private final List<SyncedTable> siblings;

    private TableFit(Sync sync, SyncedTable table) {
        this.sync = sync;
        this.table = table;
        target = table.target();
        shape = table.shape();
        siblings = target.siblingsOf(table);
        ddl = new TableDdl(sync, table);
    }

    /** What Db2 looked like before the plan. */
    private static final class Finding {
        final MirrorPlan plan;
        final boolean hasRows;
        final boolean hasForeignKeys;
        final Set<TableName> parents;

        Finding(SinkInspector db2, MirrorRequest request, boolean asksForRows) {
            plan = db2.mirror().plan(request);
            Optional<Db2Table> existing = plan.existing();
            hasRows = asksForRows && existing.isPresent() && db2.mirror().hasRows(plan.table());
            hasForeignKeys = existing.filter(Db2Table::hasForeignKeys).isPresent();
            parents = hasForeignKeys ? parentsOf(db2, plan.table()) : Set.of();
        }
    }

    private static Set<TableName> parentsOf(SinkInspector db2, TableName table) {
        return db2.catalog().foreignKeys(table).stream()
                .filter(Db2ForeignKey::isEnforced)
                .map(Db2ForeignKey::parent)
                .collect(Collectors.toSet());
    }

    static void start(Sync sync, SyncedTable table) {
        TableFit fit = new TableFit(sync, table);
        table.mayRetry = false;
        if (sync.policy.isOpaque() || !sync.options.startup.readsBinlog()) {
            fit.leaveToTheSink();
        } else if (!fit.shape.hasKey()
                && !fit.siblings.isEmpty()
                && !sync.policy.sink.get(Db2SinkOptions.SOURCE_TABLE_IN_KEY)) {
            sync.suspend(
                    table,
                    String.format(
                            "%s has no key, and shares %s with other tables. Set"
                                + " sink.metadata.source-table-column and"
                                + " sink.metadata.source-table-in-key, or route it to a table of"
                                + " its own.",
                            table.id, fit.target.name));
        } else if (sync.policy.hasSaveModes()
                && table.fitted == null
                && fit.target.declared.isEmpty()) {
            fit.applySaveModes();
        } else {
            fit.plan();
        }
    }

    /** The sink applies them when it hears of a table, and stops the job where they say so. */
    private void applySaveModes() {
        declare();
        target.stale = true;
        ddl.afterFence(
                sync.policy.pausesForDdl(),
                () -> {
                    ddl.work.end();
                    table.mayRetry = true;
                });
    }

    private void leaveToTheSink() {
        sync.pause(ddl.work);
        sync.workers.control.run(
                ddl.work,
                connections -> {
                    boolean ordered =
                            !sync.policy.isOpaque()
                                    && connections
                                            .db2
                                            .catalog()
                                            .read(target.name)
                                            .filter(Db2Table::hasForeignKeys)
                                            .isPresent();
                    return ordered ? parentsOf(connections.db2, target.name) : Set.<TableName>of();
                },
                parents -> {
                    target.parents = parents;
                    if (table.entering) {
                        TableCopy.fromStart(table);
                    } else if (table.fitted != null
                            && !table.lineage.keepsValues(table.fitted, shape)) {
                        repair("DDL changed its values.");
                    }
                    finish();
                });
    }

    private MirrorRequest request() {
        MirrorRequest request =
                new MirrorRequest(shape.schema(), sync.policy.evolves)
                        .formerly(
                                table.lineage.formerNames.stream()
                                        .filter(name -> shape.definition().positionOf(name) < 0)
                                        .collect(Collectors.toSet()),
                                table.isNew)
                        .sharedWith(
                                siblings.stream()
                                        .map(sibling -> sibling.shape)
                                        .filter(Objects::nonNull)
                                        .map(MySqlTable::schema)
                                        .collect(Collectors.toList()))
                        .renamedFrom(table.formerName)
                        .emptied(table.emptied && sync.policy.emptiesTables());
        try {
            if (table.fitted != null) {
                MySqlTable before = new MySqlTable(table.fitted, sync.options.selection);
                request.since(before.schema(), table.lineage.originsOf(shape))
                        .withNewKeys(
                                !shape.hasKey()
                                        && !before.keySignature().equals(shape.keySignature()));
            }
        } catch (BadInputException e) {
            repair("Its settings have changed.");
        }
        return request;
    }

    /** A new table needs no fence, so it is created before the binlog goes on to its rows. */
    private void plan() {
        MirrorRequest request = request();
        boolean asksForRows = table.fitted == null;
        boolean createsAtOnce =
                sync.policy.sink.createsTables()
                        && target.declared.isEmpty()
                        && !table.outdated
                        && !table.rebuilding;
        Work pause = ddl.work.part();
        sync.pause(pause);
        sync.workers.control.run(
                ddl.work,
                connections -> {
                    Finding finding = new Finding(connections.db2, request, asksForRows);
                    if (createsAtOnce && finding.plan.action() == MirrorPlan.Action.CREATE) {
                        connections.db2.mirror().apply(finding.plan);
                    }
                    return finding;
                },
                finding -> {
                    pause.end();
                    decide(request, finding, createsAtOnce);
                },
                failure -> sync.suspend(table, Sync.problemOfOneTable(failure)));
    }

    private void decide(MirrorRequest request, Finding finding, boolean createsAtOnce) {
        MirrorPlan.Action action = finding.plan.action();
        if (table.outdated && action != MirrorPlan.Action.NONE) {
            // An earlier run has already given Db2 a later shape, which old rows must not undo.
            repair("It was altered after the checkpoint.");
            sync.doubt(table);
        } else if (action == MirrorPlan.Action.REFUSE) {
            refuse(finding.plan);
        } else if (action == MirrorPlan.Action.CREATE
                && !sync.policy.sink.createsTables()
                && target.declared.isEmpty()) {
            applySaveModes();
        } else if (action == MirrorPlan.Action.CREATE
                ? createsAtOnce
                : action == MirrorPlan.Action.NONE && !table.rebuilding && !ddl.needsReload()) {
            follow(finding, finding.hasRows);
        } else {
            table.rebuilding |= action == MirrorPlan.Action.REBUILD;
            // DDL on a table with foreign keys also locks those at their other end.
            ddl.afterFence(
                    sync.policy.pausesForDdl() || finding.hasForeignKeys,
                    () -> alter(request, finding.hasRows));
        }
    }

    private void refuse(MirrorPlan plan) {
        if (sync.policy.stops()) {
            sync.stop(table, plan.problem());
        } else {
            sync.suspend(table, plan.problem());
        }
    }

    private void alter(MirrorRequest request, boolean hadRows) {
        boolean hasReplacement = table.rebuilding;
        ddl.run(
                db2 -> {
                    if (hasReplacement) {
                        db2.mirror().dropReplacement(target.name);
                    }
                    Finding finding = new Finding(db2, request, false);
                    if (finding.plan.action() != MirrorPlan.Action.REFUSE
                            && finding.plan.action() != MirrorPlan.Action.NONE) {
                        db2.mirror().apply(finding.plan);
                    }
                    return finding;
                },
                finding -> {
                    if (finding.plan.action() == MirrorPlan.Action.REFUSE) {
                        refuse(finding.plan);
                    } else {
                        follow(finding, hadRows);
                    }
                });
    }

    private void follow(Finding finding, boolean hadRows) {
        MirrorPlan plan = finding.plan;
        target.parents = finding.parents;
        target.stale = false;
        table.rebuilding = plan.action() == MirrorPlan.Action.REBUILD;
        if (table.rebuilding) {
            table.rebuildBegan = Instant.now();
            sync.emit(MySqlEvent.reload(table.id, false, true));
            load();
        } else if (plan.action() == MirrorPlan.Action.CREATE) {
            followCreation();
        } else if (table.fitted == null) {
            followFirstTime(hadRows);
        } else if (!plan.empties()
                && (!plan.keepsValues()
                        || !table.lineage.keepsValues(table.fitted, shape)
                        || (table.formerName != null && !plan.renamesTable()))) {
            repair("DDL changed its values.");
        }
        if (table.emptied && plan.empties()) {
            forgetKeptRows();
        } else if (table.emptied && !table.copying) {
            table.needsRepair("It was truncated.", RepairCause.ExtraRows.UNWANTED);
        }
        finish();
    }

    private void followCreation() {
        for (SyncedTable sibling : siblings) {
            if (sibling.fitted != null) {
                sync.repair(
                        sibling,
                        "Its table in Db2 was missing.",
                        RepairCause.ExtraRows.UNEXPLAINED);
            }
        }
        if (table.entering || table.fitted != null || table.cause != null) {
            load();
        }
    }

    private void followFirstTime(boolean hadRows) {
        if (table.entering && !hadRows) {
            load();
        } else if (table.entering || (table.altered && hadRows && siblings.isEmpty())) {
            repair("Its table in Db2 already had rows.");
        }
    }

    /** An empty table needs no comparison, unless the user waits for the result of one. */
    private void load() {
        TableCopy.fromStart(table);
        forgetKeptRows();
        table.unrepaired = 0;
        table.emptied = false;
        table.cause =
                table.requested > table.served || sync.policy.onlyRepairs() ? table.cause : null;
    }

    private void forgetKeptRows() {
        table.kept = 0;
        table.mayKeepRows = false;
        table.removal = "";
    }

    private void repair(String reason) {
        sync.repair(table, reason, RepairCause.ExtraRows.UNEXPLAINED);
    }

    private void finish() {
        if (!table.rebuilding) {
            noteFitted(table);
        }
        table.needsFit = false;
        table.entering = false;
        table.emptied = false;
        table.formerName = null;
        table.suspension = "";
        shape.losses(SinkInspector.setToText(sync.policy.sink, target.name))
                .values()
                .forEach(loss -> sync.warn(table, loss));
        declare();
        ddl.work.end();
    }

    private void declare() {
        target.declared.add(table.id);
        sync.emit(MySqlEvent.declare(shape.schema()));
    }

    private static void noteFitted(SyncedTable table) {
        table.fitted = requireNonNull(table.definition);
        table.lineage = ColumnLineage.startingAt(table.fitted);
        table.isNew = false;
        table.altered = false;
    }

    /** Puts the replacement, which now has all rows, in the place of Db2's table. */
    static void swapIn(Sync sync, SyncedTable table) {
        TableDdl ddl = new TableDdl(sync, table);
        TableName name = table.target().name;
        ddl.afterFence(
                sync.policy.pausesForDdl(),
                () ->
                        ddl.run(
                                db2 -> {
                                    db2.mirror().swapIn(name);
                                    return name;
                                },
                                swapped -> {
                                    table.rebuilding = false;
                                    noteFitted(table);
                                    if (table.cause == null) {
                                        table.finishRepair(
                                                "Db2 cannot alter the table in place, so it was"
                                                        + " rebuilt.",
                                                table.rebuildBegan);
                                    }
                                    ddl.work.end();
                                }));
    }
}
