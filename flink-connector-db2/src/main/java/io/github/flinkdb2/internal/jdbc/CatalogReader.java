// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.jdbc;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.sql.CatalogSql;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2ForeignKey;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.Db2UniqueKey;
import io.github.flinkdb2.internal.sql.ServerSettings;
import io.github.flinkdb2.internal.sql.SqlCondition;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Reads what Db2's catalog says about tables and table spaces. */
@Internal
public final class CatalogReader {
    private final Db2Connection connection;
    private final Supplier<ServerSettings> settings;
    private @Nullable String currentSchema;

    CatalogReader(Db2Connection connection, Supplier<ServerSettings> settings) {
        this.settings = settings;
        this.connection = connection;
    }

    /** The default schema for unqualified table names. */
    public String currentSchema() {
        if (currentSchema == null) {
            currentSchema =
                    connection.call("Reading the current schema", CatalogReader::readSchema);
        }
        return currentSchema;
    }

    public Optional<Db2Table> read(TableName name) {
        return connection
                .call("Reading the catalog for " + name, session -> read(session, name))
                .map(table -> isOracleMode() ? table.inOracleMode() : table);
    }

    /** Whether strings follow Oracle's rules, by which an empty one is NULL. */
    public boolean isOracleMode() {
        return settings.get().is("varchar2_compat", "ON");
    }

    /** The keys by which the table refers to its parents, enforced or not, sorted by name. */
    public List<Db2ForeignKey> foreignKeys(TableName child) {
        return connection.call(
                "Reading the foreign keys of " + child, session -> readForeignKeys(session, child));
    }

    /** The table's unique indexes, without that of its primary key. */
    public List<Db2UniqueKey> uniqueKeys(TableName table) {
        return connection.call(
                "Reading the unique indexes of " + table,
                session -> readUniqueKeys(session, table));
    }

    /** The page size of each table space for user data, smallest first. */
    public Map<String, Integer> pageSizes() {
        return connection.call("Reading the table spaces", CatalogReader::readPageSizes);
    }

    public boolean isReorgPending(TableName name) {
        return connection.call(
                "Reading the state of " + name,
                session -> {
                    try {
                        return session.query(CatalogSql.reorgPending(name), CatalogReader::flag)
                                .contains("Y");
                    } catch (SQLException e) {
                        // Writing does not need this privilege. If a REORG is due, a write fails.
                        if (SqlFailure.of(e).is(SqlCondition.NOT_AUTHORIZED)) {
                            return false;
                        }
                        throw e;
                    }
                });
    }

    private static String readSchema(Db2Session session) throws SQLException {
        return session.query(CatalogSql.CURRENT_SCHEMA, CatalogReader::name).get(0);
    }

    private static Map<String, Integer> readPageSizes(Db2Session session) throws SQLException {
        Map<String, Integer> sizes = new LinkedHashMap<>();
        session.query(CatalogSql.TABLE_SPACES, row -> Map.entry(name(row), row.getInt(2)))
                .forEach(space -> sizes.put(space.getKey(), space.getValue()));
        sizes.keySet().removeIf(space -> space.startsWith("SYS"));
        return sizes;
    }

    private static Optional<Db2Table> read(Db2Session session, TableName name) throws SQLException {
        List<Set<Db2Table.Trait>> traits =
                session.query(CatalogSql.traits(name), CatalogSql::readTraits);
        if (traits.isEmpty()) {
            return Optional.empty();
        }
        Map<Integer, String> key = new TreeMap<>();
        List<Db2Column> columns =
                session.query(CatalogSql.columns(name), row -> CatalogSql.readColumn(row, key));
        if (columns.isEmpty()) {
            refuseAlias(session, name);
            return Optional.empty(); // It was dropped between the two queries.
        }
        Map<String, Set<String>> indexes = new HashMap<>();
        session.query(
                CatalogSql.uniqueIndexes(name),
                row ->
                        indexes.computeIfAbsent(row.getString(1), index -> new HashSet<>())
                                .add(row.getString(2)));
        List<String> primaryKey = List.copyOf(key.values());
        List<Set<String>> uniqueIndexes = List.copyOf(indexes.values());
        return Optional.of(new Db2Table(name, columns, primaryKey, uniqueIndexes, traits.get(0)));
    }

    private static List<Db2ForeignKey> readForeignKeys(Db2Session session, TableName child)
            throws SQLException {
        Map<String, Db2ForeignKey> keys = new LinkedHashMap<>();
        session.query(
                CatalogSql.foreignKeys(child), row -> CatalogSql.readForeignKey(row, child, keys));
        return List.copyOf(keys.values());
    }

    private static List<Db2UniqueKey> readUniqueKeys(Db2Session session, TableName table)
            throws SQLException {
        Map<TableName, Db2UniqueKey> keys = new LinkedHashMap<>();
        session.query(
                CatalogSql.uniqueKeys(table), row -> CatalogSql.readUniqueKey(row, table, keys));
        return List.copyOf(keys.values());
    }

    /** Rejects an alias. The catalog lists no columns for one, so all would seem to be missing. */
    private static void refuseAlias(Db2Session session, TableName name) throws SQLException {
        if (session.query(CatalogSql.tableType(name), CatalogReader::flag).contains("A")) {
            throw new BadInputException(
                    name + " is an alias. Give the name of the table that it stands for.");
        }
    }

    private static String name(ResultSet row) throws SQLException {
        return row.getString(1).stripTrailing();
    }

    private static String flag(ResultSet row) throws SQLException {
        return row.getString(1);
    }
}
