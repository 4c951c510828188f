// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.route;

import io.github.flinkdb2.catalog.Catalog;
import io.github.flinkdb2.catalog.Db2Table;
import io.github.flinkdb2.catalog.NameTemplate;
import io.github.flinkdb2.catalog.TableName;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.connect.Database;
import io.github.flinkdb2.connect.Session;
import io.github.flinkdb2.ddl.TableKeeper;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.SqlFailure;
import io.github.flinkdb2.message.Shape;
import io.github.flinkdb2.options.DataSaveMode;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.SchemaSaveMode;
import io.github.flinkdb2.options.SinkConfig;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Optional;
import java.util.UUID;
import org.apache.flink.util.function.ThrowingConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Drops, empties or checks a table once in the life of a job. Whichever subtask meets the table
 * first claims it with a row in the sink's own table. The others wait for that row's commit, and a
 * restart or a restore finds it there.
 */
final class SaveModes {
    private static final Logger LOG = LoggerFactory.getLogger(SaveModes.class);
    private static final String WHOLE_JOB = "*";

    private final SinkConfig config;
    private final Catalog catalog;
    private final Database database;
    private final String runId;
    private final boolean recreate;
    private final DataSaveMode dataMode;
    private @Nullable TableName claims;

    SaveModes(SinkConfig config, Database database, Catalog catalog, String runId) {
        boolean knowsRun = !runId.equals(RouteState.UNKNOWN_RUN);
        this.config = config;
        this.database = database;
        this.catalog = catalog;
        this.runId = runId;
        this.recreate =
                knowsRun && config.get(Db2SinkOptions.SCHEMA_SAVE_MODE) == SchemaSaveMode.RECREATE;
        this.dataMode = knowsRun ? config.get(Db2SinkOptions.DATA_SAVE_MODE) : DataSaveMode.APPEND;
    }

    void beforeFirstChange() {
        if (dataMode == DataSaveMode.CUSTOM_SQL) {
            once(
                    WHOLE_JOB,
                    "Running sink.custom-sql",
                    claim -> claim.execute(config.get(Db2SinkOptions.CUSTOM_SQL)));
        }
    }

    void beforeFirstWrite(TableName name) {
        if (recreate
                || dataMode == DataSaveMode.EMPTY_FIRST
                || dataMode == DataSaveMode.FAIL_IF_NOT_EMPTY) {
            once(
                    name.sql(),
                    "Applying the save mode to " + name,
                    claim -> {
                        Optional<Db2Table> table = catalog.read(name);
                        if (table.isPresent()) {
                            apply(table.get());
                        }
                    });
        }
    }

    /**
     * Runs beside the claim, as TRUNCATE must be first in its transaction. It is safe to repeat.
     */
    private void apply(Db2Table table) throws SQLException {
        Session session = database.session();
        String name = table.name().sql();
        if (recreate) {
            session.execute("DROP TABLE " + name);
            LOG.info("Dropped {}.", table.name());
        } else if (dataMode == DataSaveMode.EMPTY_FIRST) {
            session.execute(
                    table.hasForeignKeys()
                            ? "DELETE FROM " + name
                            : "TRUNCATE TABLE " + name + " IMMEDIATE");
            LOG.info("Emptied {}.", table.name());
        } else if (!session.query("SELECT 1 FROM " + name + " FETCH FIRST 1 ROWS ONLY", row -> true)
                .isEmpty()) {
            throw new BadInputException(
                    "The table "
                            + table.name()
                            + " has rows, and sink.data-save-mode is fail-if-not-empty. Empty it,"
                            + " or choose append or empty-first.");
        }
    }

    private void once(String target, String action, ThrowingConsumer<Session, SQLException> work) {
        // The digest keeps the key short enough for the smallest page.
        String claimId =
                UUID.nameUUIDFromBytes((runId + target).getBytes(StandardCharsets.UTF_8))
                        .toString();
        String insert =
                "INSERT INTO "
                        + claims().sql()
                        + " (\"CLAIM\", \"TARGET\", \"APPLIED_AT\") VALUES (?, ?, CURRENT"
                        + " TIMESTAMP)";
        try (Database claiming = Database.plain(config)) {
            claiming.call(
                    action,
                    session -> {
                        session.inTransaction(
                                () -> {
                                    if (claim(session, insert, claimId, target)) {
                                        work.accept(session);
                                    }
                                });
                        return true;
                    });
        }
    }

    private static boolean claim(Session session, String insert, String claimId, String target)
            throws SQLException {
        try {
            session.update(insert, claimId, target);
            return true;
        } catch (SQLException e) {
            if (SqlFailure.of(e).hasState("23505")) {
                return false;
            }
            throw e;
        }
    }

    private TableName claims() {
        if (claims == null) {
            claims = NameTemplate.resolveOwn(Db2SinkOptions.SAVE_MODE_TABLE, config, catalog);
            new TableKeeper(config, database, catalog, true)
                    .ensureOwn(
                            Shape.ofOwnTable(
                                    claims,
                                    1,
                                    Column.of("CLAIM", ColumnType.string(36)),
                                    Column.of("TARGET", ColumnType.string(260)),
                                    Column.of("APPLIED_AT", ColumnType.timestamp(6))));
        }
        return claims;
    }
}
