// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.storage;

import io.github.flinkdb2.testkit.internal.sql.ParsedSql;
import io.github.flinkdb2.testkit.internal.sql.QualifiedName;
import io.github.flinkdb2.testkit.internal.sql.SqlCode;
import io.github.flinkdb2.testkit.internal.sql.SqlDataType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** What the catalog says about a table or a view. Never changed once the catalog holds it. */
@Internal
public final class TableDefinition {

    /** One column. */
    static final class Column {
        final String name;
        final SqlDataType type;
        final boolean nullable;
        final @Nullable String defaultValue;

        /** A for always, D for by default, else a blank. */
        final String generated;

        Column(String name, SqlDataType type, boolean nullable) {
            this(name, type, nullable, null, " ");
        }

        Column(
                String name,
                SqlDataType type,
                boolean nullable,
                @Nullable String defaultValue,
                String generated) {
            this.name = name;
            this.type = type;
            this.nullable = nullable;
            this.defaultValue = defaultValue;
            this.generated = generated;
        }
    }

    /** One index, or the key constraint behind it. */
    public static final class Index {
        static final String PRIMARY = "P";
        public static final String UNIQUE = "U";
        public static final String DUPLICATES = "D";

        final String name;
        final String uniqueRule;
        final List<String> columns;

        public Index(String name, String uniqueRule, List<String> columns) {
            this.name = name;
            this.uniqueRule = uniqueRule;
            this.columns = columns;
        }
    }

    public final QualifiedName name;
    final Map<String, Column> columns = new LinkedHashMap<>();
    public final List<Index> indexes = new ArrayList<>();

    /** One entry for each foreign key. */
    final List<QualifiedName> parents = new ArrayList<>();

    public final List<QualifiedName> children = new ArrayList<>();
    boolean view;
    @Nullable String remarks;
    public int pageSize = TableLimits.DEFAULT_PAGE_SIZE;

    /** How many transactions since the last REORG ran an ALTER that requires a REORG. */
    public int pendingAlters;

    private final Map<List<String>, ParsedSql> typedMerges = new HashMap<>();
    private @Nullable PaddedKeys paddedKeys;

    public TableDefinition(QualifiedName name) {
        this.name = name;
    }

    public synchronized PaddedKeys paddedKeys() throws SQLException {
        if (paddedKeys == null) {
            paddedKeys = new PaddedKeys(this);
        }
        return paddedKeys;
    }

    public synchronized ParsedSql withTypedMarkers(ParsedSql write) throws SQLException {
        if (!write.verb.equals("MERGE") || !write.markers.contains(null)) {
            return write;
        }
        List<String> key = List.of(write.sql, write.currentSchema);
        ParsedSql typed = typedMerges.get(key);
        if (typed == null) {
            typed = MergeMarkers.typed(write, this);
            typedMerges.put(key, typed);
        }
        return typed;
    }

    /** A copy on which a change is tried before it is made. */
    public TableDefinition draft() {
        TableDefinition draft = new TableDefinition(name);
        draft.columns.putAll(columns);
        draft.indexes.addAll(indexes);
        draft.pageSize = pageSize;
        return draft;
    }

    Column column(String columnName) throws SQLException {
        Column column = columns.get(columnName);
        if (column == null) {
            throw SqlCode.NOT_A_COLUMN_OF_TABLE.error(columnName + ";" + name);
        }
        return column;
    }

    void add(Column column) throws SQLException {
        if (columns.putIfAbsent(column.name, column) != null) {
            throw SqlCode.DUPLICATE_COLUMN.error(column.name);
        }
    }

    List<String> primaryKey() {
        return indexes.stream()
                .filter(index -> index.uniqueRule.equals(Index.PRIMARY))
                .findFirst()
                .map(index -> index.columns)
                .orElse(List.of());
    }

    Set<QualifiedName> relatives() {
        Set<QualifiedName> relatives = new LinkedHashSet<>(parents);
        relatives.addAll(children);
        return relatives;
    }
}
