// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql.table;

import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.pipeline.config.Projection;
import io.github.flinkdb2.pipeline.config.TablePattern;
import io.github.flinkdb2.pipeline.config.Transform;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Which of MySQL's tables and columns are synced, and by which key. */
@Internal
public final class TableSelection implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final Set<String> SYSTEM_DATABASES =
            Set.of("mysql", "sys", "performance_schema", "information_schema");

    /** The names that pt-online-schema-change and gh-ost give to their working tables. */
    private static final Pattern SHADOW =
            Pattern.compile("(_+)(.+?)(?:_\\d{14})?_(?:new|old|gho|ghc|del)");

    private final TablePattern included;
    private final @Nullable TablePattern excluded;
    private final List<Transform> transforms;
    private final @Nullable Pattern includedColumns;
    private final @Nullable Pattern excludedColumns;

    /** The patterns for columns match {@code database.table.column}. */
    public TableSelection(
            TablePattern included,
            @Nullable TablePattern excluded,
            List<Transform> transforms,
            @Nullable Pattern includedColumns,
            @Nullable Pattern excludedColumns) {
        this.included = included;
        this.excluded = excluded;
        this.transforms = List.copyOf(transforms);
        this.includedColumns = includedColumns;
        this.excludedColumns = excludedColumns;
    }

    /** Whether the patterns select the name. The table may still be the shadow of another. */
    public boolean matches(TableId table) {
        return !SYSTEM_DATABASES.contains(table.getDatabase())
                && included.matchesInAnyCase(table.toString())
                && (excluded == null || !excluded.matchesInAnyCase(table.toString()));
    }

    /** The tables whose shadow this one may be, by its name. None if a pattern spells it out. */
    public List<TableId> possibleOriginalsOf(TableId table) {
        Matcher shadow = SHADOW.matcher(table.getTable());
        String lowerName = table.getTable().toLowerCase(Locale.ROOT);
        if (!shadow.matches() || included.regex().toLowerCase(Locale.ROOT).contains(lowerName)) {
            return List.of();
        }
        return IntStream.range(0, shadow.group(1).length())
                .mapToObj(
                        underscores ->
                                TableId.of(
                                        table.getDatabase(),
                                        "_".repeat(underscores) + shadow.group(2)))
                .collect(Collectors.toList());
    }

    /** Throws if the projection names a column that the table lacks. */
    Projection projectionOf(MySqlDefinition table) {
        Projection projection = Transform.projectionOf(table.id(), transforms);
        projection.sources().forEach(name -> spelling(table, name, "projection"));
        return projection;
    }

    boolean includes(TableId table, String column) {
        String name = table + "." + column;
        return (includedColumns == null || includedColumns.matcher(name).matches())
                && (excludedColumns == null || !excludedColumns.matcher(name).matches());
    }

    /** Returns the key named under {@code transform}, else the table's own, else no columns. */
    List<String> keyOf(MySqlDefinition table) {
        Projection projection = projectionOf(table);
        return Transform.keyOf(table.id(), transforms)
                .map(
                        key ->
                                key.stream()
                                        .map(name -> projection.sourceOf(name).orElse(name))
                                        .collect(Collectors.toList()))
                .or(() -> table.key().map(index -> index.columns))
                .orElse(List.of())
                .stream()
                .map(name -> spelling(table, name, "primary-keys"))
                .collect(Collectors.toList());
    }

    private static String spelling(MySqlDefinition table, String name, String setting) {
        int position = table.positionOf(name);
        if (position < 0) {
            List<String> names =
                    table.columns().stream().map(MySqlColumn::name).collect(Collectors.toList());
            throw new BadInputException(
                    String.format(
                            "%s names '%s' for %s, whose columns are %s. Correct the transform.",
                            setting, name, table.id(), names));
        }
        return table.columns().get(position).name();
    }

    public static String keylessProblem(TableId table) {
        return table
                + " has no primary key and is not synced. Set schema.change.behavior to evolve,"
                + " give it a key, name one under transform, or put it in tables.exclude.";
    }
}
