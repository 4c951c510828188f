// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;

/** A table as Db2's catalog described it when it was read. */
@Internal
public final class Db2Table {
    /** What the catalog says of the table as a whole. */
    public enum Trait {
        CREATED_BY_SINK,
        HAS_FOREIGN_KEYS,
        ORGANIZED_BY_COLUMN,
        /** It is a system-period temporal table. */
        KEEPS_HISTORY,
        /** Its database has varchar2_compat on. */
        ORACLE_MODE
    }

    private final TableName name;
    private final List<Db2Column> columns;
    private final List<String> primaryKey;
    private final List<Set<String>> uniqueIndexes;
    private final Set<Trait> traits;
    private final Map<String, Integer> positions = new HashMap<>();

    public Db2Table(
            TableName name,
            List<Db2Column> columns,
            List<String> primaryKey,
            List<Set<String>> uniqueIndexes,
            Set<Trait> traits) {
        this.name = name;
        this.columns = columns;
        this.primaryKey = primaryKey;
        this.uniqueIndexes = uniqueIndexes;
        this.traits = traits;
        for (int i = 0; i < columns.size(); i++) {
            positions.put(columns.get(i).name(), i);
        }
    }

    public TableName name() {
        return name;
    }

    public List<Db2Column> columns() {
        return columns;
    }

    public List<String> primaryKey() {
        return primaryKey;
    }

    /** The columns of each unique index, that of the primary key included. */
    public List<Set<String>> uniqueIndexes() {
        return uniqueIndexes;
    }

    /** Whether the table is the parent or the child of a foreign key. */
    public boolean hasForeignKeys() {
        return traits.contains(Trait.HAS_FOREIGN_KEYS);
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** Such a table is written set-wise, and no column of it can be altered, renamed or dropped. */
    public boolean isOrganizedByColumn() {
        return traits.contains(Trait.ORGANIZED_BY_COLUMN);
    }

    public boolean isCreatedBySink() {
        return traits.contains(Trait.CREATED_BY_SINK);
    }

    public Db2Table inOracleMode() {
        Set<Trait> more = EnumSet.of(Trait.ORACLE_MODE);
        more.addAll(traits);
        List<Db2Column> marked =
                columns.stream().map(Db2Column::inOracleMode).collect(Collectors.toList());
        return new Db2Table(name, marked, primaryKey, uniqueIndexes, more);
    }

    /** The table as it will be after columns are dropped, and it and other columns are renamed. */
    public Db2Table after(TableName newName, Set<String> dropped, Map<String, String> newNames) {
        UnaryOperator<String> renamed = column -> newNames.getOrDefault(column, column);
        List<Db2Column> kept = new ArrayList<>();
        for (Db2Column column : columns) {
            if (!dropped.contains(column.name())) {
                kept.add(column.withName(renamed.apply(column.name())));
            }
        }
        List<Set<String>> indexes = new ArrayList<>();
        for (Set<String> index : uniqueIndexes) {
            indexes.add(index.stream().map(renamed).collect(Collectors.toSet()));
        }
        List<String> key = primaryKey.stream().map(renamed).collect(Collectors.toList());
        return new Db2Table(newName, kept, key, indexes, traits);
    }

    /** Finds a column by its exact name or, failing that, ignoring case. */
    public Optional<Db2Column> column(String columnName) {
        int position = positionsOf(List.of(columnName))[0];
        return position < 0 ? Optional.empty() : Optional.of(columns.get(position));
    }

    /**
     * Returns the position of each named column, or -1. A name without an exact match is matched
     * ignoring case, but only to a column that no other name has taken.
     */
    public int[] positionsOf(List<String> names) {
        int[] found = names.stream().mapToInt(each -> positions.getOrDefault(each, -1)).toArray();
        BitSet taken = new BitSet();
        Arrays.stream(found).filter(position -> position >= 0).forEach(taken::set);
        for (int i = 0; i < found.length; i++) {
            for (int j = 0; found[i] < 0 && j < columns.size(); j++) {
                if (!taken.get(j) && columns.get(j).name().equalsIgnoreCase(names.get(i))) {
                    found[i] = j;
                    taken.set(j);
                }
            }
        }
        return found;
    }
}
