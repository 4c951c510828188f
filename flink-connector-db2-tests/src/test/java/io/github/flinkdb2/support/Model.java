// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.TableSchema;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.flink.types.RowKind;

/** What tables must hold after a list of changes, worked out in the simplest way. */
public final class Model {
    private final Map<String, Map<Object, Map<String, Object>>> tables = new LinkedHashMap<>();
    private final Map<String, Set<String>> columns = new HashMap<>();
    private long appends;

    /** Applies the change, and returns it. Tables are named as table-name's default names them. */
    public Change apply(Change change) {
        TableSchema schema = change.getSchema();
        String name = schema.getId().toString().toUpperCase(Locale.ROOT);
        Map<String, Object> values = new LinkedHashMap<>();
        for (int i = 0; i < schema.getColumns().size(); i++) {
            String column = schema.getColumns().get(i).getName();
            columns.computeIfAbsent(name, table -> new LinkedHashSet<>()).add(column);
            if (change.getValue(i) != Change.ABSENT) {
                values.put(column, change.getValue(i));
            }
        }
        Object key =
                schema.getPrimaryKey().isEmpty()
                        ? ++appends
                        : schema.getPrimaryKey().stream()
                                .map(values::get)
                                .map(Model::text)
                                .toList();
        Map<Object, Map<String, Object>> rows =
                tables.computeIfAbsent(name, table -> new HashMap<>());
        if (change.getKind() == RowKind.DELETE || change.getKind() == RowKind.UPDATE_BEFORE) {
            rows.remove(key);
        } else {
            rows.computeIfAbsent(key, absent -> new HashMap<>()).putAll(values);
        }
        return change;
    }

    public void assertEquals(TestDatabase db) {
        assertThat(tables).isNotEmpty();
        tables.forEach(
                (name, rows) -> {
                    Set<String> names = columns.get(name);
                    String select =
                            names.stream()
                                    .map(column -> '"' + column.toUpperCase(Locale.ROOT) + '"')
                                    .collect(Collectors.joining(", ", "SELECT ", " FROM " + name));
                    Map<String, Integer> surplus = new TreeMap<>();
                    db.query(select)
                            .forEach(
                                    row ->
                                            surplus.merge(
                                                    row.stream()
                                                            .map(Model::text)
                                                            .toList()
                                                            .toString(),
                                                    1,
                                                    Integer::sum));
                    rows.values()
                            .forEach(
                                    row ->
                                            surplus.merge(
                                                    names.stream()
                                                            .map(row::get)
                                                            .map(Model::text)
                                                            .toList()
                                                            .toString(),
                                                    -1,
                                                    Integer::sum));
                    surplus.values().removeIf(count -> count == 0);
                    assertThat(surplus.entrySet().stream().limit(20))
                            .as("%d rows too many (+) or missing (-) in %s", surplus.size(), name)
                            .isEmpty();
                });
    }

    private static String text(Object value) {
        return value instanceof byte[] bytes
                ? HexFormat.of().formatHex(bytes)
                : value instanceof String ? "'" + value + "'" : String.valueOf(value);
    }
}
