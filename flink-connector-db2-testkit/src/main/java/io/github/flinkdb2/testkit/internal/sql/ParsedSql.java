// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.sql;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** One statement, parsed once however often it runs. */
@Internal
public final class ParsedSql {

    /** How a statement is run. */
    public enum Kind {
        QUERY,
        CATALOG_QUERY,
        WRITE,
        DDL,
        REORG,
        CONTROL
    }

    public final String sql;
    public final String currentSchema;
    public final Kind kind;

    /** The first word. */
    public final String verb;

    /** The translation of a query or a write. */
    public final String h2Sql;

    public final List<@Nullable SqlDataType> markers;

    /** The column of each marker, if one list in the statement names them all, or else empty. */
    public final List<String> markerNames;

    /** The table that a write, or a query FOR UPDATE, locks. */
    public final @Nullable QualifiedName target;

    /** For an UPDATE or a DELETE, the query that finds its rows. */
    public final @Nullable ParsedSql search;

    private final SqlTokens tokens;

    public ParsedSql(String sql, String currentSchema) throws SQLException {
        this.sql = sql;
        this.currentSchema = currentSchema;
        this.tokens = SqlTokens.of(sql);
        this.verb = tokens.peek();
        this.kind = kindOf(tokens);
        SqlTranslator translator = new SqlTranslator(currentSchema);
        this.h2Sql = kind == Kind.DDL ? "" : translator.translate(tokens.copy());
        this.markers = translator.markers();
        this.markerNames =
                kind == Kind.WRITE ? markerNamesOf(tokens.copy(), markers.size()) : List.of();
        this.target = targetOf(tokens.copy(), kind, currentSchema);
        boolean searches = verb.equals("UPDATE") || verb.equals("DELETE");
        this.search = searches ? searchOf(tokens.copy(), currentSchema) : null;
    }

    public SqlTokens tokens() {
        return tokens.copy();
    }

    public boolean isQuery() {
        return kind == Kind.QUERY || kind == Kind.CATALOG_QUERY;
    }

    /** Binds the last values of the row, as many as there are markers. */
    public void bind(PreparedStatement h2, @Nullable Object[] row) throws SQLException {
        int offset = row.length - markers.size();
        for (int i = 0; i < markers.size(); i++) {
            Object value = row[offset + i];
            SqlDataType type = markers.get(i);
            h2.setObject(
                    i + 1,
                    value == null || type == null ? value : MarkerAssignment.assign(value, type));
        }
    }

    private static Kind kindOf(SqlTokens sql) throws SQLException {
        switch (sql.peek()) {
            case "SELECT":
            case "WITH":
            case "VALUES":
            case "(":
                boolean catalog =
                        sql.contains("SYSCAT", ".")
                                || sql.contains("SYSIBMADM", ".")
                                || sql.contains("ADMIN_GET_TAB_INFO");
                return catalog ? Kind.CATALOG_QUERY : Kind.QUERY;
            case "INSERT":
            case "UPDATE":
            case "DELETE":
            case "MERGE":
                return Kind.WRITE;
            case "DECLARE":
            case "CREATE":
            case "ALTER":
            case "DROP":
            case "TRUNCATE":
            case "COMMENT":
            case "RENAME":
                return Kind.DDL;
            case "CALL":
                if (!sql.contains("ADMIN_CMD", "(")) {
                    throw SqlCode.UNDEFINED_ROUTINE.error(sql.toString());
                }
                return Kind.REORG;
            case "SET":
            case "LOCK":
            case "COMMIT":
            case "ROLLBACK":
            case "SAVEPOINT":
                return Kind.CONTROL;
            default:
                throw sql.unexpected();
        }
    }

    private static @Nullable QualifiedName targetOf(SqlTokens sql, Kind kind, String schema)
            throws SQLException {
        if (kind == Kind.QUERY && sql.contains("FOR", "UPDATE")) {
            sql.until("FROM");
        } else if (kind == Kind.WRITE) {
            sql.next();
        } else {
            return null;
        }
        if (!sql.accept("INTO")) {
            sql.accept("FROM");
        }
        return sql.tableName(schema);
    }

    private static List<String> markerNamesOf(SqlTokens sql, int markers) throws SQLException {
        if (sql.startsWith("MERGE")) {
            sql.until("USING");
            sql.until("AS", "ON");
        } else if (!sql.startsWith("INSERT")) {
            return List.of();
        }
        sql.until("(", "VALUES", "SELECT", "ON");
        boolean listed = sql.startsWith("(") && !sql.startsWith("(", "SELECT");
        List<String> names = listed ? sql.columnNames() : List.of();
        return names.size() == markers ? names : List.of();
    }

    private static ParsedSql searchOf(SqlTokens sql, String schema) throws SQLException {
        sql.next();
        sql.accept("FROM");
        SqlTokens table = sql.until("SET", "WHERE");
        sql.until("WHERE");
        return new ParsedSql("SELECT 1 FROM " + table + " " + sql, schema);
    }
}
