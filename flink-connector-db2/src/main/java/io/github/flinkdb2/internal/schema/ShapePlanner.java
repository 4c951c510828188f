// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.config.RecentlyUsed;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.config.TableRule;
import io.github.flinkdb2.internal.jdbc.CatalogReader;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.ColumnChanges;
import io.github.flinkdb2.internal.model.Placement;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.StatementShape;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2Limits;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.WriteOrder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Works out the shape of a source table's rows: Db2 table, column names, key and placement. */
@Internal
public final class ShapePlanner {

    private static final Logger LOG = LoggerFactory.getLogger(ShapePlanner.class);

    private final SinkConfig config;
    private final CatalogReader catalog;
    private final TargetNames names;
    private final Consumer<TableName> beforeFirstRead;
    private final List<SinkMetadataColumn> metadata;
    private final Map<TableName, Target> targets;

    private boolean warns = true;

    public ShapePlanner(Db2Access db2) {
        this(db2, table -> {});
    }

    /**
     * @param beforeFirstRead is called before a table is first read, and may drop or empty it
     */
    public ShapePlanner(Db2Access db2, Consumer<TableName> beforeFirstRead) {
        this.config = db2.config();
        this.catalog = db2.catalog();
        this.names = new TargetNames(config, catalog::currentSchema);
        this.beforeFirstRead = beforeFirstRead;
        this.targets = new RecentlyUsed<>(config.get(Db2SinkOptions.MAX_CACHED_TABLES));
        this.metadata = SinkMetadataColumn.enabledBy(config);
    }

    /** For a shape that is only compared with a table, which may be about to change. */
    ShapePlanner withoutWarnings() {
        warns = false;
        return this;
    }

    public TableName targetOf(TableId source) {
        return names.targetOf(source);
    }

    /** Returns the source's Db2 table as it was when this subtask first read the catalog. */
    public Optional<Db2Table> existing(TableId source) {
        return Optional.ofNullable(target(source).existing);
    }

    public Optional<ColumnType> typeOfExisting(TableId source, String column) {
        return existing(source)
                .flatMap(table -> table.column(config.cased(column)))
                .map(found -> found.type().toColumnType());
    }

    /** Forgets the cached Db2 table of the source. Call it after DDL from outside the writers. */
    public void forget(TableId source) {
        targets.remove(names.targetOf(source));
        names.forget(source);
    }

    /** Routes the source to the replacement of its table, until it is forgotten. */
    public void redirectToReplacement(TableId source) {
        names.redirect(source, names.targetOf(source).replacement());
    }

    /** The shape has the schema's columns in their order, and then the metadata columns. */
    public RowShape plan(TableSchema schema) {
        String source = schema.getId().toString();
        List<Column> columns = columnsOf(schema);
        List<String> columnNames =
                columns.stream().map(Column::getName).collect(Collectors.toList());
        Optional<String> statement = config.find(Db2SinkOptions.STATEMENT);
        if (statement.isPresent()) {
            boolean inOrder = config.get(Db2SinkOptions.WRITE_ORDER) == WriteOrder.SOURCE;
            int[] key = positionsOf(inOrder ? List.of() : sourceKey(schema), columnNames, source);
            return new StatementShape(source, statement.get(), columns, key);
        }
        Target target = target(schema.getId());
        List<String> keyNames = target.keyFor(sourceKey(schema), columnNames, source);
        int[] key = positionsOf(keyNames, columnNames, source);
        return new TableShape(
                source,
                target.name,
                columns,
                key,
                target.placement(columnNames),
                ColumnChanges.NONE);
    }

    /** A truncate needs only the table and its placement, so this shape has no columns. */
    public RowShape planTruncate(TableId source) {
        Target target = target(source);
        Placement placement = PlacementRule.decide(target.existing, Set.of(), List.of(), config);
        int[] noKey = {};
        return new TableShape(
                source.toString(), target.name, List.of(), noKey, placement, ColumnChanges.NONE);
    }

    /** Whether {@code sink.column-types} gives a source's column a text type in this table. */
    public static boolean isSetToText(SinkConfig config, TableName table, String sourceColumn) {
        String type = NewColumn.userTypeOf(table, config.cased(sourceColumn), config);
        return type != null && type.matches("(?i).*(CHAR|CLOB|GRAPHIC).*");
    }

    public List<SinkMetadataColumn> metadata() {
        return metadata;
    }

    private Target target(TableId source) {
        return targets.computeIfAbsent(
                names.targetOf(source),
                name -> {
                    beforeFirstRead.accept(name);
                    return new Target(name, catalog.read(name).orElse(null));
                });
    }

    private List<Column> columnsOf(TableSchema schema) {
        if (schema.getColumns().size() > Db2Limits.MAX_COLUMNS) {
            throw new BadRowException(
                    String.format(
                            "it has %s columns, and the limit is %s. Leave some out in the source.",
                            schema.getColumns().size(), Db2Limits.MAX_COLUMNS));
        }
        List<Column> columns = new ArrayList<>();
        schema.getColumns()
                .forEach(column -> columns.add(column.withName(nameInDb2(column.getName()))));
        metadata.forEach(column -> columns.add(column.column(config)));
        Set<String> seen = new HashSet<>();
        for (Column column : columns) {
            if (!seen.add(TableName.checkName(column.getName()))) {
                throw new BadInputException(
                        String.format(
                                "Two columns of %s would both be named %s in Db2. Set"
                                    + " sink.identifier-case to preserve, or rename one of them.",
                                schema.getId(), column.getName()));
            }
        }
        return columns;
    }

    private String nameInDb2(String column) {
        return TableName.checkName(config.cased(column));
    }

    /** Returns the configured key, or else the source's primary key. */
    private List<String> sourceKey(TableSchema schema) {
        List<String> named =
                config.keys().stream()
                        .filter(rule -> rule.tables().matches(schema.getId()))
                        .map(TableRule::value)
                        .findFirst()
                        .orElse(schema.getPrimaryKey());
        Set<String> key = new LinkedHashSet<>();
        named.forEach(name -> key.add(nameInDb2(name)));
        if (!key.isEmpty() && config.get(Db2SinkOptions.SOURCE_TABLE_IN_KEY)) {
            key.add(SinkMetadataColumn.SOURCE_TABLE.column(config).getName());
        }
        return List.copyOf(key);
    }

    private static int[] positionsOf(List<String> key, List<String> columns, String source) {
        return key.stream().mapToInt(name -> positionOfKey(name, columns, source)).toArray();
    }

    private static int positionOfKey(String name, List<String> columns, String source) {
        int position = positionOf(name, columns);
        if (position < 0) {
            String shown = columns.stream().limit(30).collect(Collectors.joining(", "));
            throw new BadInputException(
                    String.format(
                            "The key column %s is not among the columns of %s: %s. Correct the"
                                    + " table's primary key in the configuration.",
                            name, source, shown));
        }
        return position;
    }

    /** Returns the exact match, or else one that ignores letter case, or else -1. */
    private static int positionOf(String name, List<String> columns) {
        int position = columns.indexOf(name);
        for (int i = 0; position < 0 && i < columns.size(); i++) {
            if (columns.get(i).equalsIgnoreCase(name)) {
                position = i;
            }
        }
        return position;
    }

    /**
     * A Db2 table. It keeps the key of its first shape, because another key would send the changes
     * of one row to different writers.
     */
    private final class Target {
        final TableName name;
        final @Nullable Db2Table existing;
        private @Nullable List<String> key;
        private @Nullable Placement placement;

        Target(TableName name, @Nullable Db2Table existing) {
            this.name = name;
            this.existing = existing;
        }

        List<String> keyFor(List<String> sourceKey, List<String> columns, String source) {
            List<String> named =
                    sourceKey.stream().map(this::spelledAsInDb2).collect(Collectors.toList());
            if (key == null) {
                key = firstKey(named, columns);
            } else if (!named.isEmpty() && !Set.copyOf(named).equals(Set.copyOf(key))) {
                throw TableClaims.differentKeys(source, named, name, key);
            }
            return key;
        }

        private List<String> firstKey(List<String> named, List<String> columns) {
            if (existing == null) {
                return named;
            }
            List<String> primaryKey = existing.primaryKey();
            if (named.isEmpty()) {
                // If the source lacks a key column, such as an identity, rows are only appended.
                return primaryKey.stream().allMatch(column -> positionOf(column, columns) >= 0)
                        ? primaryKey
                        : named;
            }
            return Set.copyOf(named).equals(Set.copyOf(primaryKey)) ? primaryKey : named;
        }

        private String spelledAsInDb2(String column) {
            return existing == null
                    ? column
                    : existing.column(column).map(Db2Column::name).orElse(column);
        }

        Placement placement(List<String> fed) {
            if (placement == null) {
                Set<String> columns = Set.copyOf(requireNonNull(key));
                placement = PlacementRule.decide(existing, columns, fed, config);
                if (warns
                        && existing != null
                        && !existing.isOrganizedByColumn()
                        && placement.order() != Placement.Order.STRICT
                        && PlacementRule.isScanned(existing, columns, config)) {
                    LOG.warn(
                            "{} has no unique index on its key {}. Each change scans it, so it gets"
                                    + " one writer. Create that index.",
                            name,
                            columns);
                }
            }
            return placement;
        }
    }
}
