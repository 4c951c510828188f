// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.route;

import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowKeys;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.TableShape;
import org.jspecify.annotations.Nullable;

/** An UPDATE_BEFORE that waits for its UPDATE_AFTER. Its row is the delete that it may become. */
final class FirstHalf {
    final RoutedRow row;
    final TableShape shape;

    /** How often the route operator's timer has found it waiting. */
    int ticks;

    FirstHalf(RoutedRow row, TableShape shape) {
        this.row = row;
        this.shape = shape;
    }

    boolean isOfTable(RowShape other) {
        return other instanceof TableShape && shape.table().equals(((TableShape) other).table());
    }

    boolean hasKey(RowShape other, @Nullable Object[] values) {
        return isOfTable(other)
                && RowKeys.identical(row.values(), shape.key(), values, other.key());
    }
}
