// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.internal.model.Placement.Order;
import io.github.flinkdb2.internal.model.Placement.Scope;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The shape of rows whose values are the parameters of the user's own statement. */
@Internal
public final class StatementShape extends RowShape {
    private final String sql;
    private final long id;

    /** Without a key the sink cannot know which rows are locked, so one writer runs them all. */
    public StatementShape(String source, String sql, List<Column> parameters, int[] key) {
        super(
                source,
                parameters,
                key,
                new Placement(key.length == 0 ? Scope.JOB : Scope.KEY, Order.STRICT));
        this.sql = sql;
        this.id = MessageBytes.digest(this);
    }

    public String sql() {
        return sql;
    }

    @Override
    public long id() {
        return id;
    }

    @Override
    public String targetName() {
        return source();
    }

    @Override
    public long hash(@Nullable Object[] values) {
        return RowKeys.hash(0, values, key());
    }
}
