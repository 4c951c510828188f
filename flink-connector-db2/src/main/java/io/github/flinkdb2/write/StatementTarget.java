// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.write;

import io.github.flinkdb2.message.Row;
import io.github.flinkdb2.message.Shape;
import io.github.flinkdb2.message.Values;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The user's own statement. */
final class StatementTarget extends Target {
    private final Shape shape;
    private final WriteStatement statement;

    StatementTarget(Shape shape, String sql, WriterMetrics metrics) {
        super(shape.source(), shape.placement(), shape.key(), metrics);
        this.shape = shape;
        this.statement =
                new WriteStatement(
                        this,
                        Row.Op.EXECUTE,
                        sql,
                        IntStream.range(0, shape.columns().size()).toArray(),
                        WriteStatement.ASK_THE_DRIVER,
                        null);
    }

    @Override
    WriteStatement statementFor(Row.Op op, @Nullable Object[] values) {
        return statement;
    }

    @Override
    String columnName(int position) {
        return shape.columns().get(position).getName();
    }

    @Override
    String describeRow(@Nullable Object[] values, int[] keyPositions) {
        return "The statement "
                + Values.show(statement.sql)
                + " with "
                + Arrays.stream(values)
                        .limit(5)
                        .map(Values::show)
                        .collect(Collectors.joining(", ", "(", values.length > 5 ? ", ...)" : ")"));
    }
}
