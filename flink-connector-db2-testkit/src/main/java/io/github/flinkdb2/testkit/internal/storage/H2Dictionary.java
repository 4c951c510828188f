// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.storage;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.testkit.internal.sql.QualifiedName;
import io.github.flinkdb2.testkit.internal.sql.SqlDataType;
import io.github.flinkdb2.testkit.internal.sql.SqlTokens;
import io.github.flinkdb2.testkit.internal.sql.SqlTypeKind;
import io.github.flinkdb2.testkit.internal.storage.TableDefinition.Column;
import io.github.flinkdb2.testkit.internal.storage.TableDefinition.Index;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Reads table definitions from H2, the only place where they are stored. Facts that H2 has no place
 * for are kept in objects that plain H2 can open: a declared type as a domain of that name, and a
 * table's state as constants.
 */
@Internal
public final class H2Dictionary {

    public static final String PAGE_SIZE = "PAGE SIZE OF ";
    public static final String PENDING_ALTERS = "PENDING ALTERS OF ";

    public static final String BY_COLUMN = "ORGANIZATION BY COLUMN OF ";
    private static final String OF_TABLE = " WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";
    private static final String IN_ORDER = " ORDER BY ORDINAL_POSITION";

    private final H2Session session;
    private final H2Constraints constraints;

    H2Dictionary(H2Session session, H2Constraints constraints) {
        this.constraints = constraints;
        this.session = session;
    }

    public static String setAttribute(String attribute, QualifiedName table, int value) {
        String create = "CREATE CONSTANT " + constant(attribute, table) + " VALUE " + value;
        return dropAttribute(attribute, table) + "; " + create;
    }

    public static String dropAttribute(String attribute, QualifiedName table) {
        return "DROP CONSTANT IF EXISTS " + constant(attribute, table);
    }

    private static String constant(String attribute, QualifiedName table) {
        return new QualifiedName(table.schema, attribute + table.name).sql();
    }

    List<QualifiedName> tableNames() throws SQLException {
        return session.query(
                row -> new QualifiedName(row.getString(1), row.getString(2)),
                "SELECT TABLE_SCHEMA, TABLE_NAME FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA"
                        + " <> 'INFORMATION_SCHEMA'");
    }

    Optional<TableDefinition> read(QualifiedName name) throws SQLException {
        TableDefinition table = new TableDefinition(name);
        String sql = "SELECT * FROM INFORMATION_SCHEMA.COLUMNS" + OF_TABLE + IN_ORDER;
        List<Column> columns = session.query(this::column, sql, name.schema, name.name);
        if (columns.isEmpty()) {
            return Optional.empty();
        }
        for (Column column : columns) {
            table.add(column);
        }
        String kinds = "SELECT TABLE_TYPE, REMARKS FROM INFORMATION_SCHEMA.TABLES" + OF_TABLE;
        session.forEach(row -> readTypeAndRemarks(row, table), kinds, name.schema, name.name);
        table.pageSize = attribute(PAGE_SIZE, name, table.pageSize);
        table.pendingAlters = attribute(PENDING_ALTERS, name, 0);
        table.byColumn = attribute(BY_COLUMN, name, 0) == 1;
        table.indexes.addAll(indexesOf(name));
        constraints.readInto(table);
        return Optional.of(table);
    }

    private int attribute(String attribute, QualifiedName table, int otherwise)
            throws SQLException {
        String sql =
                "SELECT VALUE_DEFINITION FROM INFORMATION_SCHEMA.CONSTANTS WHERE CONSTANT_SCHEMA ="
                        + " ? AND CONSTANT_NAME = ?";
        List<Integer> values =
                session.query(row -> row.getInt(1), sql, table.schema, attribute + table.name);
        return values.isEmpty() ? otherwise : values.get(0);
    }

    private static void readTypeAndRemarks(ResultSet row, TableDefinition table)
            throws SQLException {
        table.view = row.getString(1).equals("VIEW");
        table.remarks = row.getString(2);
    }

    private List<Index> indexesOf(QualifiedName table) throws SQLException {
        String sql =
                "SELECT INDEX_NAME, INDEX_TYPE_NAME, NULLS_DISTINCT FROM INFORMATION_SCHEMA.INDEXES"
                        + OF_TABLE;
        Map<String, Index> indexes = new LinkedHashMap<>();
        for (Index index : session.query(H2Dictionary::index, sql, table.schema, table.name)) {
            indexes.put(index.name, index);
        }
        session.forEach(
                row -> requireNonNull(indexes.get(row.getString(1))).columns.add(row.getString(2)),
                "SELECT INDEX_NAME, COLUMN_NAME FROM INFORMATION_SCHEMA.INDEX_COLUMNS"
                        + OF_TABLE
                        + IN_ORDER,
                table.schema,
                table.name);
        return new ArrayList<>(indexes.values());
    }

    private static Index index(ResultSet row) throws SQLException {
        String type = row.getString(2);
        String rule =
                type.startsWith("PRIMARY")
                        ? Index.PRIMARY
                        : type.startsWith("UNIQUE") ? Index.UNIQUE : Index.DUPLICATES;
        return new Index(row.getString(1), rule, new ArrayList<>(), "YES".equals(row.getString(3)));
    }

    private Column column(ResultSet row) throws SQLException {
        String domain = row.getString("DOMAIN_NAME");
        SqlDataType type = domain == null ? typeOf(row) : SqlDataType.read(SqlTokens.of(domain));
        String identity = row.getString("IDENTITY_GENERATION");
        boolean always =
                "ALWAYS".equals(identity) || "ALWAYS".equals(row.getString("IS_GENERATED"));
        return new Column(
                row.getString("COLUMN_NAME"),
                type,
                row.getString("IS_NULLABLE").equals("YES"),
                defaultOf(row.getString("COLUMN_DEFAULT")),
                always ? "A" : identity != null ? "D" : " ",
                identity != null,
                !row.getBoolean("IS_VISIBLE"));
    }

    private @Nullable String defaultOf(@Nullable String h2) throws SQLException {
        if (h2 == null) {
            return null;
        }
        if (h2.startsWith("U&'")) {
            return SqlTokens.literal(session.query(row -> row.getString(1), "VALUES " + h2).get(0));
        }
        return h2.replaceFirst("^X'", "BX'").replaceFirst("^(LOCAL|CURRENT_)", "CURRENT ");
    }

    /** The nearest Db2 type, also for a table that was made with plain H2. */
    private static SqlDataType typeOf(ResultSet row) throws SQLException {
        long precision = row.getLong("NUMERIC_PRECISION");
        long length = Math.min(row.getLong("CHARACTER_MAXIMUM_LENGTH"), Integer.MAX_VALUE);
        String name = row.getString("DATA_TYPE");
        switch (name) {
            case "TINYINT":
                return SqlDataType.of(SqlTypeKind.SMALLINT, 2, 0);
            case "NUMERIC":
                return SqlDataType.of(SqlTypeKind.DECIMAL, precision, row.getInt("NUMERIC_SCALE"));
            case "DECFLOAT":
                return SqlDataType.of(SqlTypeKind.DECFLOAT, precision <= 16 ? 16 : 34, 0);
            case "TIMESTAMP":
                return SqlDataType.of(SqlTypeKind.TIMESTAMP, row.getLong("DATETIME_PRECISION"), 0);
            case "CHARACTER":
            case "BINARY":
                return SqlDataType.of(SqlTypeKind.valueOf(name), length, 0);
            case "CHARACTER VARYING":
                return varying(SqlTypeKind.VARCHAR, SqlTypeKind.CLOB, length);
            case "CHARACTER LARGE OBJECT":
                return SqlDataType.of(SqlTypeKind.CLOB, length, 0);
            case "BINARY VARYING":
                return varying(SqlTypeKind.VARBINARY, SqlTypeKind.BLOB, length);
            case "BINARY LARGE OBJECT":
                return SqlDataType.of(SqlTypeKind.BLOB, length, 0);
            default:
                return SqlDataType.read(SqlTokens.of(name));
        }
    }

    private static SqlDataType varying(SqlTypeKind usual, SqlTypeKind lob, long length) {
        return SqlDataType.of(length <= usual.maxLength ? usual : lob, length, 0);
    }
}
