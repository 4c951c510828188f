// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.config.RecentlyUsed;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds source tables that cannot share a Db2 table, although no one route subtask met both. */
final class TableClaims {
    private final Db2Access db2;
    private final Map<TableName, TableId> namedByDefault;
    private final Map<TableName, List<String>> keys;

    TableClaims(Db2Access db2) {
        int limit = db2.config().get(Db2SinkOptions.MAX_CACHED_TABLES);
        this.db2 = db2;
        this.namedByDefault = new RecentlyUsed<>(limit);
        this.keys = new RecentlyUsed<>(limit);
    }

    /** Notes a name from before the restart. The configuration may have changed since. */
    void restore(TableShape shape, TableId source) {
        if (TargetNames.isNamedByDefault(db2.config(), source)) {
            namedByDefault.put(shape.table(), source);
        }
    }

    void claim(TableShape shape, TableId source) {
        TableId other =
                TargetNames.isNamedByDefault(db2.config(), source)
                        ? namedByDefault.put(shape.table(), source)
                        : null;
        if (other != null && !other.equals(source)) {
            // This fails as it does in a route subtask, unless the other now has another name.
            TargetNames names = new TargetNames(db2.config(), db2.catalog()::currentSchema);
            names.targetOf(other);
            names.targetOf(source);
        }
        List<String> key =
                Arrays.stream(shape.key())
                        .mapToObj(column -> shape.columns().get(column).getName())
                        .collect(Collectors.toList());
        List<String> first = key.isEmpty() ? null : keys.putIfAbsent(shape.table(), key);
        if (first != null && !upperCase(first).equals(upperCase(key))) {
            throw differentKeys(shape.source(), key, shape.table(), first);
        }
    }

    /** DDL from outside the writers may give a table another key, or another source. */
    void release(String source) {
        namedByDefault.values().removeIf(id -> id.toString().equals(source));
        keys.clear();
    }

    static BadInputException differentKeys(
            String source, List<String> key, TableName table, List<String> tableKey) {
        return new BadInputException(
                String.format(
                        "The key of %s is %s, but %s is being written with the key %s. Name"
                                + " one key for the table in the configuration, or route the"
                                + " source to a table of its own.",
                        source, key, table, tableKey));
    }

    private static Set<String> upperCase(List<String> names) {
        return names.stream()
                .map(name -> name.toUpperCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }
}
