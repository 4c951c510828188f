// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql.sync;

import io.github.flinkdb2.pipeline.mysql.binlog.DdlEffect;
import io.github.flinkdb2.pipeline.mysql.table.MySqlColumn;
import io.github.flinkdb2.pipeline.mysql.table.MySqlDefinition;
import io.github.flinkdb2.pipeline.mysql.table.MySqlTable;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** How a table's columns descend from those that its Db2 table was last made to fit. */
final class ColumnLineage {
    /**
     * The name at that time of each column that has lived on, by its present name in lower case.
     */
    final Map<String, String> origins = new LinkedHashMap<>();

    /** All names that columns have had since then. */
    final Set<String> formerNames = new LinkedHashSet<>();

    /** The columns that DDL has added or changed since then, in lower case. */
    final Set<String> defined = new LinkedHashSet<>();

    static ColumnLineage startingAt(MySqlDefinition fitted) {
        ColumnLineage lineage = new ColumnLineage();
        fitted.columns()
                .forEach(column -> lineage.origins.put(lower(column.name()), column.name()));
        return lineage;
    }

    /**
     * Returns false if a column is changed a second time. Its first and last form then do not tell
     * what happened to its values.
     */
    boolean follow(DdlEffect effect) {
        Map<String, String> before = new HashMap<>(origins);
        Set<String> definedBefore = new HashSet<>(defined);
        for (String gone :
                List.of(effect.droppedColumns, effect.renamedColumns.keySet()).stream()
                        .flatMap(Set::stream)
                        .collect(Collectors.toList())) {
            origins.remove(gone);
            defined.remove(gone);
            formerNames.add(gone);
        }
        effect.renamedColumns.forEach(
                (old, name) -> {
                    if (before.containsKey(old)) {
                        origins.put(lower(name), before.get(old));
                    }
                    if (definedBefore.contains(old)) {
                        defined.add(lower(name));
                    }
                });
        boolean once = Collections.disjoint(defined, effect.definedColumns);
        defined.addAll(effect.definedColumns);
        return once;
    }

    void note(MySqlDefinition definition) {
        definition.columns().forEach(column -> formerNames.add(column.name()));
    }

    /** Another table has taken the name. */
    void cut() {
        origins.clear();
        defined.clear();
    }

    /** The former name of each synced column that has one, by its present name. */
    Map<String, String> originsOf(MySqlTable table) {
        Map<String, String> names = new HashMap<>();
        for (int position : table.synced()) {
            String name = table.column(position).name();
            Optional.ofNullable(origins.get(lower(name)))
                    .ifPresent(origin -> names.put(table.projected(name), table.projected(origin)));
        }
        if (!table.hasKey()) {
            table.schema().getPrimaryKey().forEach(name -> names.put(name, name));
        }
        return names;
    }

    /** Whether each row still has its old values, and in new columns their plain defaults. */
    boolean keepsValues(MySqlDefinition fitted, MySqlTable table) {
        for (int position : table.synced()) {
            MySqlColumn column = table.column(position);
            int origin = fitted.positionOf(origins.getOrDefault(lower(column.name()), ""));
            if (origin < 0
                    ? !column.isFilledWithItsDefault()
                    : !column.keepsValuesOf(fitted.columns().get(origin))) {
                return false;
            }
        }
        return true;
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
