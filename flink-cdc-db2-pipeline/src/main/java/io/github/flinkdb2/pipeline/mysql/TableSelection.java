// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import io.debezium.relational.Column;
import io.debezium.relational.Table;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.pipeline.config.NamedKey;
import io.github.flinkdb2.pipeline.config.TablePattern;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which of MySQL's tables are synced, and by which key. */
final class TableSelection implements Serializable {
    private static final long serialVersionUID = 1L;

    private final TablePattern included;
    private final @Nullable TablePattern excluded;
    private final List<NamedKey> namedKeys;

    TableSelection(
            TablePattern included, @Nullable TablePattern excluded, List<NamedKey> namedKeys) {
        this.included = included;
        this.excluded = excluded;
        this.namedKeys = List.copyOf(namedKeys);
    }

    /** Matches the whole of {@code database.table}, in any letter case. */
    String regex() {
        String exclusion = excluded == null ? "" : "(?!(?:" + excluded.regex() + ")$)";
        return exclusion + "(?:" + included.regex() + ")";
    }

    Optional<List<String>> namedKey(String table) {
        return namedKeys.stream()
                .filter(key -> key.tables().matches(table))
                .findFirst()
                .map(NamedKey::columns);
    }

    /** Returns the key named under {@code transform}, else the primary key, else no columns. */
    List<String> keyOf(Table table) {
        Optional<List<String>> named = namedKey(table.id().toString());
        if (named.isPresent()) {
            return named.get().stream()
                    .map(name -> spelling(table, name))
                    .collect(Collectors.toList());
        }
        return table.primaryKeyColumns().stream().map(Column::name).collect(Collectors.toList());
    }

    private static String spelling(Table table, String name) {
        for (String column : table.retrieveColumnNames()) {
            if (name.equalsIgnoreCase(column)) {
                return column;
            }
        }
        throw new BadInputException(
                String.format(
                        "primary-keys names '%s' for %s, whose columns are %s. Correct the"
                                + " transform.",
                        name, table.id(), table.retrieveColumnNames()));
    }

    static String keylessWarning(Object table) {
        return table
                + " has no primary key and is not synced. Give it one, name a key under transform,"
                + " or put it in tables.exclude.";
    }
}
