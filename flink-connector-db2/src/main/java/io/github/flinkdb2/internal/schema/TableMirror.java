// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.model.ColumnChanges;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.DdlSql;
import io.github.flinkdb2.internal.sql.InspectionSql;
import io.github.flinkdb2.internal.sql.SqlText;
import io.github.flinkdb2.internal.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.annotation.Internal;

/**
 * Makes Db2's tables look like their source tables, for a source that runs the DDL itself. Each
 * step starts from the catalog, so it is safe to repeat. The caller must first see to it that the
 * writers hold no row of the table.
 */
@Internal
public final class TableMirror {
    private final Db2Access db2;
    private final TableKeeper keeper;

    public TableMirror(Db2Access db2) {
        this.db2 = db2;
        this.keeper = new TableKeeper(db2, 0);
    }

    public TableName targetOf(TableId source) {
        return new ShapePlanner(db2).targetOf(source);
    }

    /** The shape from the catalog as it is now. */
    public TableShape shapeOf(TableSchema schema) {
        return (TableShape) new ShapePlanner(db2).withoutWarnings().plan(schema);
    }

    /** Throws if the source cannot have a Db2 table, as with a name that is too long. */
    public MirrorPlan plan(MirrorRequest request) {
        ShapePlanner planner = new ShapePlanner(db2).withoutWarnings();
        // This refuses two sources that would share a table by accident.
        request.siblings.forEach(sibling -> planner.targetOf(sibling.getId()));
        TableShape shape = (TableShape) planner.plan(request.schema);
        Optional<Db2Table> table = planner.existing(request.schema.getId());
        if (table.isEmpty() && request.formerName != null && keeper.mayAlter()) {
            TableName former = targetOf(request.formerName);
            table =
                    former.schema().equals(shape.table().schema())
                            ? db2.catalog().read(former)
                            : table;
        }
        if (table.isEmpty()) {
            return new MirrorPlan(shape, MirrorPlan.Action.CREATE);
        }
        MirrorPlan plan =
                new MirrorPlanner(request, shape, table.get(), keeper, db2.config()).plan();
        boolean renames = !table.get().name().equals(shape.table());
        plan.existing = renames ? null : table.get();
        return renames && plan.action == MirrorPlan.Action.REBUILD
                ? new MirrorPlan(shape, MirrorPlan.Action.CREATE)
                : plan;
    }

    /** Runs the plan's DDL. For a rebuild, that is the creation of an empty replacement. */
    public void apply(MirrorPlan plan) {
        TableShape shape = plan.shape;
        if (plan.action == MirrorPlan.Action.CREATE) {
            // The plan has just read the catalog, and the writers read it again before any row.
            keeper.create(shape);
            return;
        } else if (plan.action == MirrorPlan.Action.REBUILD) {
            dropReplacement(shape.table());
            shape =
                    new TableShape(
                            shape.source(),
                            shape.table().replacement(),
                            shape.columns(),
                            shape.key(),
                            shape.placement(),
                            ColumnChanges.NONE);
        } else if (!plan.destructive.isEmpty()) {
            keeper.runWhenFree(shape.table(), plan.destructive);
        }
        Db2Table table = keeper.ensure(shape, () -> {}).orElseThrow();
        if (plan.empties) {
            keeper.runWhenFree(table.name(), List.of(DdlSql.empty(table)));
        }
    }

    /** Puts the replacement in the table's place, unless that has happened. */
    public void swapIn(TableName table) {
        TableName replacement = table.replacement();
        if (db2.catalog().read(replacement).isPresent()) {
            List<SqlText> ddl = new ArrayList<>();
            db2.catalog().read(table).ifPresent(old -> ddl.add(DdlSql.dropTable(table)));
            ddl.add(DdlSql.renameTable(replacement, table.name()));
            keeper.runWhenFree(table, ddl);
        }
    }

    public void dropReplacement(TableName table) {
        if (db2.catalog().read(table.replacement()).isPresent()) {
            keeper.runWhenFree(table, List.of(DdlSql.dropTable(table.replacement())));
        }
    }

    /**
     * Drops the table if that is allowed and the sink created it. A user's table may have grants,
     * indexes and views. Returns the statement that is left for the user, if any.
     */
    public Optional<String> drop(TableName name, boolean allowed) {
        Optional<Db2Table> table = db2.catalog().read(name);
        if (allowed && keeper.mayAlter() && table.filter(Db2Table::isCreatedBySink).isPresent()) {
            keeper.runWhenFree(name, List.of(DdlSql.dropTable(name)));
            return Optional.empty();
        }
        return table.map(kept -> DdlSql.dropTable(name) + ";");
    }

    public boolean hasRows(TableName table) {
        return db2.connection()
                .call("Reading " + table, session -> session.findsRow(InspectionSql.anyRow(table)));
    }
}
