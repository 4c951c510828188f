// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.replay;

import io.github.flinkdb2.internal.sql.TableName;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One row of a Db2 table. */
final class RowKey {
    final TableName table;

    /** The key's values by column, in the form of {@link TargetRows#comparable}. */
    final Map<String, @Nullable String> values;

    RowKey(TableName table, Map<String, @Nullable String> values) {
        this.table = table;
        this.values = values;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RowKey
                && table.equals(((RowKey) other).table)
                && values.equals(((RowKey) other).values);
    }

    @Override
    public int hashCode() {
        return Objects.hash(table, values);
    }
}
