// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.storage;

import io.github.flinkdb2.testkit.internal.sql.ParsedSql;
import io.github.flinkdb2.testkit.internal.sql.QualifiedName;
import io.github.flinkdb2.testkit.internal.sql.SqlCode;
import io.github.flinkdb2.testkit.internal.sql.SqlDataType;
import io.github.flinkdb2.testkit.internal.storage.TableConstraint.Reference;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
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

        final boolean identity;
        final boolean hidden;

        Column(String name, SqlDataType type, boolean nullable) {
            this(name, type, nullable, null, " ", false, false);
        }

        Column(
                String name,
                SqlDataType type,
                boolean nullable,
                @Nullable String defaultValue,
                String generated,
                boolean identity,
                boolean hidden) {
            this.identity = identity;
            this.name = name;
            this.type = type;
            this.nullable = nullable;
            this.defaultValue = defaultValue;
            this.generated = generated;
            this.hidden = hidden;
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
        final boolean nullsDistinct;

        public Index(String name, String uniqueRule, List<String> columns) {
            this(name, uniqueRule, columns, false);
        }

        Index(String name, String uniqueRule, List<String> columns, boolean nullsDistinct) {
            this.name = name;
            this.uniqueRule = uniqueRule;
            this.columns = columns;
            this.nullsDistinct = nullsDistinct;
        }
    }

    public final QualifiedName name;
    final Map<String, Column> columns = new LinkedHashMap<>();
    public final List<Index> indexes = new ArrayList<>();
    final List<TableConstraint> constraints = new ArrayList<>();

    /** One entry for each foreign key. */
    final List<QualifiedName> parents = new ArrayList<>();

    final List<QualifiedName> children = new ArrayList<>();
    public boolean hasEnforcedChildren;
    public boolean byColumn;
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
        draft.constraints.addAll(constraints);
        draft.pageSize = pageSize;
        draft.byColumn = byColumn;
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

    boolean hasIndex(String indexName) {
        return indexes.stream().anyMatch(index -> index.name.equals(indexName));
    }

    boolean isIndexOfConstraint(String indexName) {
        return constraints.stream().anyMatch(constraint -> indexName.equals(constraint.index));
    }

    List<Reference> references() {
        return constraints.stream()
                .filter(Reference.class::isInstance)
                .map(Reference.class::cast)
                .collect(Collectors.toList());
    }

    /** H2's statements for DROP INDEX. */
    public List<String> dropIndex(String indexName) throws SQLException {
        if (isIndexOfConstraint(indexName)) {
            throw SqlCode.INDEX_OF_CONSTRAINT.error(indexName);
        }
        return withoutReferences(
                List.of("DROP INDEX " + new QualifiedName(name.schema, indexName).sql()),
                references());
    }

    /** Takes foreign keys away for a while, since H2 keeps an index that one of them shares. */
    List<String> withoutReferences(List<String> statements, List<Reference> keys) {
        List<String> all = new ArrayList<>();
        keys.forEach(key -> all.add(alter(key.dropClause())));
        all.addAll(statements);
        keys.forEach(key -> all.add(alter(key.addClause())));
        return all;
    }

    String alter(String clause) {
        return "ALTER TABLE " + name.sql() + " " + clause;
    }

    Set<QualifiedName> relatives() {
        Set<QualifiedName> relatives = new LinkedHashSet<>(parents);
        relatives.addAll(children);
        return relatives;
    }
}
