// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.engine;

import io.github.flinkdb2.testkit.internal.sql.ParsedSql;
import io.github.flinkdb2.testkit.internal.sql.QualifiedName;
import io.github.flinkdb2.testkit.internal.sql.SqlCode;
import io.github.flinkdb2.testkit.internal.sql.SqlTokens;
import io.github.flinkdb2.testkit.internal.storage.TableClauses;
import io.github.flinkdb2.testkit.internal.storage.TableDefinition;
import io.github.flinkdb2.testkit.internal.storage.TableRegistry;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;

/**
 * The temporary tables that one connection has declared. All that have the same columns share one
 * H2 table. Its rows are never committed, so each transaction sees only its own.
 */
final class DeclaredTables {
    private static final String SCHEMA = "SESSION";

    private final ClientLink link;
    private final Map<String, QualifiedName> inH2 = new HashMap<>();

    DeclaredTables(ClientLink link) {
        this.link = link;
    }

    /** Supports only tables that are emptied at each commit. */
    void declare(SqlTokens sql) throws SQLException {
        sql.expect("DECLARE", "GLOBAL", "TEMPORARY", "TABLE");
        QualifiedName name = sql.tableName(SCHEMA);
        SqlTokens columns = sql.group();
        sql.accept("ORGANIZE", "BY", "ROW");
        sql.accept("ON", "COMMIT", "DELETE", "ROWS");
        sql.accept("NOT", "LOGGED");
        boolean replaces = sql.accept("WITH", "REPLACE");
        sql.expectEnd();
        if (inH2.containsKey(name.name) && !replaces) {
            throw SqlCode.ALREADY_EXISTS.error(name + ";TABLE");
        }
        String id =
                UUID.nameUUIDFromBytes(columns.toString().getBytes(StandardCharsets.UTF_8))
                        .toString();
        QualifiedName table = new QualifiedName(TableRegistry.DECLARED_SCHEMA, id);
        if (link.database.catalog.find(table).isEmpty()) {
            create(table, columns);
        }
        link.transaction().emptyDeclaredTables(List.of(table));
        inH2.put(name.name, table);
    }

    private void create(QualifiedName table, SqlTokens columns) throws SQLException {
        DatabaseEngine database = link.database;
        TableClauses clauses =
                new TableClauses(new TableDefinition(table), SCHEMA, database.catalog.config);
        StringJoiner create =
                new StringJoiner(", ", "CREATE TABLE IF NOT EXISTS " + table.sql() + " (", ")");
        for (SqlTokens column : columns.list()) {
            create.add(clauses.element(column));
        }
        database.storage.ensureSchema(table.schema);
        database.storage.alone(
                () -> {
                    for (String domain : clauses.domains) {
                        database.storage.admin.execute(domain);
                    }
                    database.storage.admin.execute(create.toString());
                    database.catalog.reload(table);
                });
    }

    /** The statement with H2's names in the place of the declared ones. */
    ParsedSql resolve(ParsedSql command) throws SQLException {
        if (inH2.isEmpty() || !command.tokens().contains(SCHEMA, ".")) {
            return command;
        }
        StringJoiner resolved = new StringJoiner(" ");
        for (SqlTokens sql = command.tokens(); sql.hasNext(); ) {
            if (sql.startsWith(SCHEMA, ".")) {
                QualifiedName name = sql.tableName(SCHEMA);
                resolved.add(inH2.getOrDefault(name.name, name).sql());
            } else {
                resolved.add(sql.next());
            }
        }
        return new ParsedSql(resolved.toString(), command.currentSchema);
    }
}
