// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.cli;

import io.github.flinkdb2.internal.admin.SinkInspector;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.pipeline.source.CheckResult;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * Tries the sink's statements in a transaction that is rolled back. Reading the catalog's grants
 * would miss privileges that come through groups and roles.
 */
final class Db2Trials {
    private final SinkInspector db2;

    Db2Trials(SinkInspector db2) {
        this.db2 = db2;
    }

    /** Runs the table's DDL under another name, which also shows whether a page can hold it. */
    CheckResult checkCreate(TableName table, List<String> ddl) {
        String scratch =
                new TableName(
                                table.schema(),
                                "FLINK_DB2_CHECK_"
                                        + Integer.toHexString(UUID.randomUUID().hashCode()))
                        .sql();
        return attempt(
                "Db2 trial of creating " + table,
                ddl.get(0).replace(table.sql(), scratch),
                "DROP TABLE " + scratch);
    }

    /** Returns nothing if the table has no column that can be written. */
    Optional<CheckResult> checkWrite(Db2Table table) {
        String name = table.name().sql();
        return table.columns().stream()
                .filter(Db2Column::isWritable)
                .findFirst()
                .map(Db2Column::sql)
                .map(
                        column ->
                                attempt(
                                        "Db2 trial of writing to " + table.name(),
                                        "INSERT INTO "
                                                + name
                                                + " ("
                                                + column
                                                + ") SELECT "
                                                + column
                                                + " FROM "
                                                + name
                                                + " WHERE 1 = 0",
                                        "UPDATE "
                                                + name
                                                + " SET "
                                                + column
                                                + " = "
                                                + column
                                                + " WHERE 1 = 0",
                                        "DELETE FROM " + name + " WHERE 1 = 0"));
    }

    private CheckResult attempt(String subject, String... statements) {
        try {
            Connection connection = db2.database().session().connection();
            connection.setAutoCommit(false);
            try (Statement statement = connection.createStatement()) {
                for (String sql : statements) {
                    statement.execute(sql);
                }
            } finally {
                connection.rollback();
                connection.setAutoCommit(true);
            }
            return CheckResult.ok(subject);
        } catch (SQLException e) {
            return CheckResult.failed(subject, SqlFailure.of(e).describe());
        }
    }
}
