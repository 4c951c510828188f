// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.route;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.RowValues;
import io.github.flinkdb2.internal.model.StatementShape;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.WriteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the rows that run the user's own statements for an element. */
final class StatementRows<T> {
    private final List<UserStatement<T>> statements;
    private final UnaryOperator<RowShape> announcer;
    private final boolean inSourceOrder;
    private final @Nullable RowShape[] shapes;
    private final List<@Nullable Object @Nullable []> bound = new ArrayList<>();

    StatementRows(
            List<UserStatement<T>> statements,
            SinkConfig config,
            UnaryOperator<RowShape> announcer) {
        this.statements = statements;
        this.announcer = announcer;
        this.inSourceOrder = config.get(Db2SinkOptions.WRITE_ORDER) == WriteOrder.SOURCE;
        this.shapes = new RowShape[statements.size()];
    }

    void bind(T element) throws Exception {
        bound.clear();
        for (int i = 0; i < statements.size(); i++) {
            @Nullable Object[] parameters = statements.get(i).binder.parametersOf(element);
            // Binders may share one array.
            bound.add(parameters == null ? null : parameters.clone());
        }
    }

    void addTo(EventRows rows) {
        for (int i = 0; i < bound.size(); i++) {
            @Nullable Object[] parameters = bound.get(i);
            if (parameters != null) {
                RowShape shape = shapeOf(i, parameters.length);
                try {
                    Object[] values = Arrays.stream(parameters).map(RowValues::normalize).toArray();
                    rows.add(shape, RoutedRow.Op.EXECUTE, values);
                } catch (BadRowException problem) {
                    throw new BadRowException(
                            "A parameter of " + shape.source() + ": " + problem.getMessage());
                }
            }
        }
    }

    private RowShape shapeOf(int index, int parameters) {
        RowShape shape = shapes[index];
        if (shape == null || shape.columns().size() != parameters) {
            UserStatement<T> statement = statements.get(index);
            String name = "statement " + (index + 1);
            if (Arrays.stream(statement.key).anyMatch(position -> position >= parameters)) {
                throw new BadInputException(
                        String.format(
                                "The binder of %s gave %s values, fewer than its key parameters"
                                        + " need. Count the key parameters from 1.",
                                name, parameters));
            }
            List<Column> columns =
                    IntStream.rangeClosed(1, parameters)
                            .mapToObj(marker -> Column.of("?" + marker, ColumnType.NULL))
                            .collect(Collectors.toList());
            int[] key = inSourceOrder ? new int[0] : statement.key;
            shape = announcer.apply(new StatementShape(name, statement.sql, columns, key));
            shapes[index] = shape;
        }
        return shape;
    }
}
