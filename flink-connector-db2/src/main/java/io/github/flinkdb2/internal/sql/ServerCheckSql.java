// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import org.apache.flink.annotation.Internal;

/** The statements that only the server check sends. All its others are the sink's own. */
@Internal
public final class ServerCheckSql {
    private ServerCheckSql() {}

    /** A schema that Db2 creates implicitly belongs to SYSIBM, so its user could not drop it. */
    public static SqlText createSchema(String schema) {
        return new SqlText("CREATE SCHEMA " + TableName.quote(schema));
    }

    public static SqlText dropSchema(String schema) {
        return new SqlText("DROP SCHEMA " + TableName.quote(schema) + " RESTRICT");
    }

    public static SqlText addForeignKey(TableName child, TableName parent) {
        return new SqlText(
                "ALTER TABLE "
                        + child.sql()
                        + " ADD CONSTRAINT \"PARENT\" FOREIGN KEY (\"V\") REFERENCES "
                        + parent.sql()
                        + " (\"ID\")");
    }

    public static SqlText addUniqueKey(TableName table) {
        return new SqlText(
                "ALTER TABLE " + table.sql() + " ADD CONSTRAINT \"ONCE\" UNIQUE (\"V\")");
    }

    /** Has the server turn each value into text, which the driver then leaves as it is. */
    public static SqlText valuesAsText(TableName table) {
        return new SqlText(
                "SELECT CAST(\"V\" AS VARCHAR(42)) FROM " + table.sql() + " ORDER BY \"ID\"");
    }

    /** Has the server compare, so that the driver cannot undo on reading what it did on writing. */
    public static SqlText rowsThatHold(TableName table, Db2Type type, String value) {
        return new SqlText(
                "SELECT \"ID\" FROM "
                        + table.sql()
                        + " WHERE \"V\" = CAST(CAST(? AS VARCHAR(42)) AS "
                        + type
                        + ")",
                value);
    }
}
