// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.SqlText;
import io.github.flinkdb2.internal.sql.TableName;
import java.util.List;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** What must happen in Db2 before a source table's rows can be written. */
@Internal
public final class MirrorPlan {
    /** The kinds of plan. */
    public enum Action {
        NONE,
        CREATE,
        /** Statements must run, once no transaction of the job holds a lock on the table. */
        ALTER,
        /** A new table must be filled beside the old one, and then take its place. */
        REBUILD,
        /** The user must act. */
        REFUSE
    }

    final TableShape shape;
    final Action action;

    /** The drops and renames. The sink's usual DDL follows them. */
    List<SqlText> destructive = List.of();

    boolean renamesTable;
    boolean empties;
    boolean keepsValues;
    String problem = "";
    @Nullable Db2Table existing;

    MirrorPlan(TableShape shape, Action action) {
        this.shape = shape;
        this.action = action;
    }

    static MirrorPlan refusal(TableShape shape, String problem) {
        MirrorPlan plan = new MirrorPlan(shape, Action.REFUSE);
        plan.problem = problem;
        return plan;
    }

    public Action action() {
        return action;
    }

    public TableName table() {
        return shape.table();
    }

    /** The table as the plan found it, if there is one of that name. */
    public Optional<Db2Table> existing() {
        return Optional.ofNullable(existing);
    }

    /** Whether rows that were right before the source changed are still right after the plan. */
    public boolean keepsValues() {
        return keepsValues;
    }

    /** Whether the table is that of the source's former name. */
    public boolean renamesTable() {
        return renamesTable;
    }

    /** Whether the plan removes all rows. */
    public boolean empties() {
        return empties;
    }

    /** Why the plan is a refusal, and the statements with which the user gets past it. */
    public String problem() {
        return problem;
    }
}
