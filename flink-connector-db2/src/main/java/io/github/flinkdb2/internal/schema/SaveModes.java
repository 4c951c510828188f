// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.config.NameTemplate;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.CatalogReader;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.DataSaveMode;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.SchemaSaveMode;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Optional;
import java.util.UUID;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.function.ThrowingConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Drops, empties or checks a table once in the life of a job. Whichever subtask meets the table
 * first claims it with a row in the sink's own table. The others wait for that row's commit, and a
 * restart or a restore finds it there.
 *
 * <p>The job's first start also records its modes. A restored job that does not find that row was
 * given other modes since, or has lost its claims, and so applies none.
 */
@Internal
public final class SaveModes {
    private static final Logger LOG = LoggerFactory.getLogger(SaveModes.class);
    private static final String WHOLE_JOB = "*";

    private final SinkConfig config;
    private final CatalogReader catalog;
    private final Db2Connection database;
    private final String runId;
    private final boolean restored;
    private final boolean recreate;
    private final DataSaveMode dataMode;
    private boolean active;
    private @Nullable TableName claims;

    public SaveModes(
            SinkConfig config,
            Db2Connection database,
            CatalogReader catalog,
            String runId,
            boolean restored) {
        this.config = config;
        this.database = database;
        this.catalog = catalog;
        this.runId = runId;
        this.restored = restored;
        this.recreate = config.get(Db2SinkOptions.SCHEMA_SAVE_MODE) == SchemaSaveMode.RECREATE;
        this.dataMode = config.get(Db2SinkOptions.DATA_SAVE_MODE);
    }

    public void beforeFirstChange() {
        if (!recreate && dataMode == DataSaveMode.APPEND) {
            return;
        }
        Optional<String> customSql = config.find(Db2SinkOptions.CUSTOM_SQL);
        String modes = recreate + "/" + dataMode + "/" + customSql.orElse("");
        if (restored) {
            active = isClaimed(modes);
            if (!active) {
                LOG.warn(
                        "The job is restored, and {} does not show that it began with these save"
                                + " modes. They are not applied.",
                        claims());
            }
            return;
        }
        once(
                modes,
                WHOLE_JOB,
                customSql.isPresent() ? "Running sink.custom-sql" : "Recording the save modes",
                claim -> {
                    if (customSql.isPresent()) {
                        runCustomSql(claim, customSql.get());
                    }
                });
        active = true;
    }

    /** Commits with its claim, unless it is a TRUNCATE, which must be first in its transaction. */
    private void runCustomSql(Db2Session claim, String sql) throws SQLException {
        try {
            claim.execute(sql);
        } catch (SQLException e) {
            if (!SqlFailure.of(e).hasState("25001")) {
                throw e;
            }
            database.session().execute(sql);
        }
    }

    public void beforeFirstWrite(TableName name) {
        if (active
                && (recreate
                        || dataMode == DataSaveMode.EMPTY_FIRST
                        || dataMode == DataSaveMode.FAIL_IF_NOT_EMPTY)) {
            once(
                    name.sql(),
                    name.toString(),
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
        Db2Session session = database.session();
        String name = table.name().sql();
        if (recreate) {
            session.execute("DROP TABLE " + name);
            LOG.info("Dropped {}.", table.name());
        } else if (dataMode == DataSaveMode.EMPTY_FIRST) {
            empty(session, table);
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

    private static void empty(Db2Session session, Db2Table table) throws SQLException {
        String name = table.name().sql();
        try {
            session.execute(
                    table.hasForeignKeys()
                            ? "DELETE FROM " + name
                            : "TRUNCATE TABLE " + name + " IMMEDIATE");
        } catch (SQLException e) {
            SqlFailure failure = SqlFailure.of(e);
            if (failure.hasState("23001", "23504")) {
                throw new BadInputException(
                        "The table "
                                + table.name()
                                + " cannot be emptied while rows of another refer to it. Set"
                                + " sink.data-save-mode to custom-sql, and delete the children"
                                + " first. "
                                + failure.cause(),
                        e);
            }
            throw e;
        }
    }

    /** The digest keeps the key short enough for the smallest page. Restored jobs depend on it. */
    static String claimId(String runId, String subject) {
        return UUID.nameUUIDFromBytes((runId + subject).getBytes(StandardCharsets.UTF_8))
                .toString();
    }

    private boolean isClaimed(String subject) {
        String select = "SELECT 1 FROM " + claims().sql() + " WHERE \"CLAIM\" = ?";
        return !database.call(
                        "Reading " + claims(),
                        session -> session.query(select, row -> true, claimId(runId, subject)))
                .isEmpty();
    }

    private void once(
            String subject,
            String target,
            String action,
            ThrowingConsumer<Db2Session, SQLException> work) {
        String claimId = claimId(runId, subject);
        String insert =
                "INSERT INTO "
                        + claims().sql()
                        + " (\"CLAIM\", \"TARGET\", \"APPLIED_AT\") VALUES (?, ?, CURRENT"
                        + " TIMESTAMP)";
        try (Db2Connection claiming = Db2Connection.plain(config)) {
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

    private static boolean claim(Db2Session session, String insert, String claimId, String target)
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
                            RowShape.ofOwnTable(
                                    claims,
                                    1,
                                    Column.of("CLAIM", ColumnType.string(36)),
                                    Column.of("TARGET", ColumnType.string(260)),
                                    Column.of("APPLIED_AT", ColumnType.timestamp(6))));
        }
        return claims;
    }
}
