// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.storage;

import io.github.flinkdb2.testkit.internal.sql.ParsedSql;
import io.github.flinkdb2.testkit.internal.sql.QualifiedName;
import io.github.flinkdb2.testkit.internal.sql.SqlCode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The tables of one database. It is changed only while {@link H2Storage} runs nothing else. */
@Internal
public final class TableRegistry implements AutoCloseable {

    /** Holds the rows of declared temporary tables, which the catalog does not list. */
    public static final String DECLARED_SCHEMA = "SYSDECLARED";

    public final TableLimits limits = new TableLimits();
    public final DatabaseConfig config = new DatabaseConfig();
    public final H2Constraints constraints;

    private final H2Storage storage;
    private final H2Dictionary dictionary;
    private final SystemViews views = new SystemViews();
    private final Map<QualifiedName, TableDefinition> tables = new ConcurrentHashMap<>();

    public TableRegistry(H2Storage storage) throws SQLException {
        this.storage = storage;
        this.constraints = new H2Constraints(storage.admin);
        this.dictionary = new H2Dictionary(storage.admin, constraints);
        try {
            views.setTableSpaces(limits.pageSizes());
            views.setConfig(config);
            reloadAll();
        } catch (SQLException | RuntimeException e) {
            try (views) {
                throw e;
            }
        }
    }

    public void configure(String parameter, String value) throws SQLException {
        config.set(parameter, value);
        storage.alone(() -> views.setConfig(config));
        if (parameter.equalsIgnoreCase("codepage")) {
            reloadAll();
        }
    }

    public void setPageSizes(int... bytes) throws SQLException {
        limits.setPageSizes(bytes);
        storage.alone(() -> views.setTableSpaces(limits.pageSizes()));
    }

    public Optional<TableDefinition> find(QualifiedName name) throws SQLException {
        if (storage.location.isServer() && !tables.containsKey(name)) {
            reload(name);
        }
        return Optional.ofNullable(tables.get(name));
    }

    public TableDefinition get(QualifiedName name) throws SQLException {
        return find(name).orElseThrow(() -> SqlCode.UNDEFINED_NAME.error(name.toString()));
    }

    public Optional<QualifiedName> tableOfIndex(QualifiedName index) throws SQLException {
        refresh(null);
        return tables.values().stream()
                .filter(
                        table ->
                                table.name.schema.equals(index.schema)
                                        && table.hasIndex(index.name))
                .map(table -> table.name)
                .findAny();
    }

    public ResultSet query(ParsedSql command, @Nullable Object[] values) throws SQLException {
        return storage.shared(() -> views.query(command, values));
    }

    /** Loads changes by other clients of an H2 server to the table, or to all if it is null. */
    public void refresh(@Nullable QualifiedName table) throws SQLException {
        if (storage.location.isServer() && table != null) {
            reload(table);
        } else if (storage.location.isServer()) {
            reloadAll();
        }
    }

    /** Reads a table again, and the tables that are or were related to it by a foreign key. */
    public void reload(QualifiedName name) throws SQLException {
        storage.alone(
                () -> {
                    Set<QualifiedName> relatives = relativesOf(name);
                    reloadOne(name);
                    relatives.addAll(relativesOf(name));
                    for (QualifiedName relative : relatives) {
                        reloadOne(relative);
                    }
                });
    }

    public void reloadAll() throws SQLException {
        storage.alone(
                () -> {
                    Set<QualifiedName> names = new HashSet<>(tables.keySet());
                    names.addAll(dictionary.tableNames());
                    for (QualifiedName name : names) {
                        reloadOne(name);
                    }
                });
    }

    public Set<QualifiedName> relativesOf(QualifiedName name) {
        TableDefinition table = tables.get(name);
        return table == null ? new HashSet<>() : table.relatives();
    }

    private void reloadOne(QualifiedName name) throws SQLException {
        Optional<TableDefinition> table = dictionary.read(name);
        views.remove(name);
        if (table.isPresent()) {
            if (!name.schema.equals(DECLARED_SCHEMA)) {
                views.add(table.get(), (int) config.number("codepage"));
            }
            tables.put(name, table.get());
        } else {
            tables.remove(name);
        }
    }

    @Override
    public void close() throws SQLException {
        views.close();
    }
}
