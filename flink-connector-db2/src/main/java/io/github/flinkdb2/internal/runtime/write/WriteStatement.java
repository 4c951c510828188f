// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.internal.model.Placement;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.sql.RowSql;
import io.github.flinkdb2.internal.sql.RowStatement;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A statement together with its target and the kind of change that it writes. Immutable. */
final class WriteStatement {
    final WriteTarget target;
    final RoutedRow.Op op;
    final RowStatement sql;

    /** Makes statements for the same columns. It is null for the user's own statement. */
    final @Nullable RowSql builder;

    WriteStatement(
            WriteTarget target, RoutedRow.Op op, RowStatement sql, @Nullable RowSql builder) {
        this.builder = builder;
        this.target = target;
        this.op = op;
        this.sql = sql;
    }

    /** Another statement for the same change, given the columns of this MERGE. */
    WriteStatement withSql(BiFunction<RowSql, List<Integer>, RowStatement> make) {
        List<Integer> columns = Arrays.stream(sql.markers).boxed().collect(Collectors.toList());
        return new WriteStatement(
                target, op, make.apply(requireNonNull(builder), columns), builder);
    }

    /** Whether a replay that applies older changes after this one still gives the correct rows. */
    boolean isReplayable() {
        return op != RoutedRow.Op.INSERT
                && op != RoutedRow.Op.EXECUTE
                && sql.lackedColumn == null
                && (op == RoutedRow.Op.TRUNCATE
                        || target.placement.order() != Placement.Order.STRICT);
    }
}
