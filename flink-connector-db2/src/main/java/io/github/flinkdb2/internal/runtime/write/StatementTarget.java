// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowValues;
import io.github.flinkdb2.internal.model.StatementShape;
import io.github.flinkdb2.internal.sql.RowStatement;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The user's own statement. */
final class StatementTarget extends WriteTarget {
    final StatementShape shape;
    private final WriteStatement statement;

    StatementTarget(StatementShape shape, WriterMetrics metrics) {
        super(shape.source(), shape.placement(), shape.key(), metrics);
        this.shape = shape;
        RowStatement sql = RowStatement.ofUser(shape.sql(), shape.columns().size());
        this.statement = new WriteStatement(this, RoutedRow.Op.EXECUTE, sql, null);
    }

    @Override
    WriteStatement statementFor(RoutedRow.Op op, @Nullable Object[] values) {
        return statement;
    }

    @Override
    String columnName(int position) {
        return shape.columns().get(position).getName();
    }

    @Override
    String describeRow(@Nullable Object[] values, int[] keyPositions) {
        String end = values.length > 5 ? ", ...)" : ")";
        String shown =
                Arrays.stream(values)
                        .limit(5)
                        .map(RowValues::show)
                        .collect(Collectors.joining(", ", "(", end));
        return "The statement " + RowValues.show(statement.sql.text.toString()) + " with " + shown;
    }
}
