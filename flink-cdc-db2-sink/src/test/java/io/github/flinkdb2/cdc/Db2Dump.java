// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import io.github.flinkdb2.testkit.EmbeddedDb2;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Turns a database into the statements that build it again. It sees only tables that were created
 * over JDBC, and none may have been altered.
 */
final class Db2Dump {
    private static final String CREATE_TABLE = "CREATE TABLE ";

    private Db2Dump() {}

    static List<String> of(EmbeddedDb2 db) {
        List<String> dump = new ArrayList<>();
        for (String sql : db.statements().stream().distinct().sorted().toList()) {
            if (sql.startsWith(CREATE_TABLE)) {
                dump.add(sql.replaceAll("\\s+", " "));
                String table = sql.substring(CREATE_TABLE.length(), sql.indexOf('(')).strip();
                for (List<Object> row : db.query("SELECT * FROM " + table + " ORDER BY 1, 2")) {
                    dump.add("INSERT INTO " + table + " VALUES " + literals(row));
                }
            }
        }
        return dump;
    }

    private static String literals(List<Object> row) {
        return row.stream().map(Db2Dump::literal).collect(Collectors.joining(", ", "(", ")"));
    }

    private static String literal(Object value) {
        if (value instanceof LocalDateTime) {
            return "CURRENT TIMESTAMP";
        }
        return value instanceof String ? "'" + value + "'" : String.valueOf(value);
    }
}
