// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.model.Placement;
import io.github.flinkdb2.internal.model.Placement.Order;
import io.github.flinkdb2.internal.model.Placement.Scope;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.TruncatePolicy;
import io.github.flinkdb2.options.WriteMode;
import io.github.flinkdb2.options.WriteOrder;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which rows of a table must share a writer, and whether they may be deduplicated. */
final class PlacementRule {

    private PlacementRule() {}

    /**
     * @param table the existing table, or null if the sink will create it
     * @param key the key columns, spelled as in the table
     * @param fed the columns for which the source sends values
     */
    static Placement decide(
            @Nullable Db2Table table, Set<String> key, List<String> fed, SinkConfig config) {
        if (config.get(Db2SinkOptions.WRITE_ORDER) == WriteOrder.SOURCE
                || (table != null && table.hasForeignKeys())) {
            return new Placement(Scope.JOB, Order.STRICT);
        } else if (table != null
                && table.uniqueIndexes().stream()
                        .anyMatch(index -> tiesKeysTogether(table, index, key, fed))) {
            return new Placement(Scope.TABLE, Order.STRICT);
        }
        // To apply truncates, one writer must own the table. None could delete only its own rows.
        boolean wholeTable = config.truncates() == TruncatePolicy.APPLY;
        if (key.isEmpty()) {
            return new Placement(wholeTable ? Scope.TABLE : Scope.NONE, Order.STRICT);
        }
        wholeTable |= table != null && isScanned(table, key, config);
        return new Placement(
                wholeTable ? Scope.TABLE : Scope.KEY,
                config.mayDeduplicate() ? Order.FOLDED : Order.PER_KEY);
    }

    /** Whether each change must scan the table to find its row. */
    static boolean isScanned(Db2Table table, Set<String> key, SinkConfig config) {
        return !key.isEmpty()
                && !table.uniqueIndexes().contains(key)
                && config.get(Db2SinkOptions.WRITE_MODE) == WriteMode.UPSERT;
    }

    /** Whether rows with different keys can collide in this unique index. */
    private static boolean tiesKeysTogether(
            Db2Table table, Set<String> index, Set<String> key, List<String> fed) {
        if (!key.isEmpty() && index.containsAll(key)) {
            return false;
        }
        // Only the values that Db2 draws for an identity differ whatever the source sends.
        return index.stream()
                .flatMap(name -> table.column(name).stream())
                .filter(Db2Column::isIdentity)
                .allMatch(
                        column ->
                                column.isWritable()
                                        && fed.stream().anyMatch(column.name()::equalsIgnoreCase));
    }
}
