// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.sql.BookkeepingLayout;
import io.github.flinkdb2.internal.sql.BookkeepingSql;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.DdlSql;
import io.github.flinkdb2.internal.sql.InspectionSql;
import io.github.flinkdb2.internal.sql.SqlCondition;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.SqlText;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.DataSaveMode;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.SchemaSaveMode;
import java.sql.SQLException;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.function.ThrowingConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies the save modes, which drop, empty or check a table once in the life of a job. The first
 * subtask that sees the table claims it by inserting a row into a bookkeeping table. Other subtasks
 * wait until that row is committed. A restarted or restored job finds the row and skips the table.
 *
 * <p>At its first start, the job also records its modes in such a row. If a restored job does not
 * find it, the modes have changed or the claims are lost, and the job applies no save mode.
 */
@Internal
public final class SaveModes {
    private static final Logger LOG = LoggerFactory.getLogger(SaveModes.class);
    private static final String WHOLE_JOB = "*";

    private final Db2Access db2;
    private final SinkConfig config;
    private final String runId;
    private final boolean restored;
    private final boolean recreate;
    private final DataSaveMode dataMode;
    private boolean active;
    private @Nullable TableName claims;

    public SaveModes(Db2Access db2, String runId, boolean restored) {
        this.db2 = db2;
        this.config = db2.config();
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
                        runCustomSql(claim, SqlText.ofUser(customSql.get()));
                    }
                });
        active = true;
    }

    /**
     * Runs the SQL in the claim's transaction. A TRUNCATE runs on another connection, because it
     * must be the first statement of its transaction.
     */
    private void runCustomSql(Db2Session claim, SqlText sql) throws SQLException {
        try {
            claim.execute(sql);
        } catch (SQLException e) {
            if (!SqlFailure.of(e).is(SqlCondition.MUST_START_TRANSACTION)) {
                throw e;
            }
            db2.connection().session().execute(sql);
        }
    }

    public void beforeFirstWrite(TableName name) {
        boolean needsEmpty =
                dataMode == DataSaveMode.EMPTY_FIRST || dataMode == DataSaveMode.FAIL_IF_NOT_EMPTY;
        if (active && (recreate || needsEmpty)) {
            String action = "Applying the save mode to " + name;
            once(name.sql(), name.toString(), action, claim -> apply(name));
        }
    }

    /**
     * Runs outside the claim's transaction, because TRUNCATE must be the first statement of its
     * own. It is safe to repeat if the claim is not committed.
     */
    private void apply(TableName name) throws SQLException {
        Db2Table table = db2.catalog().read(name).orElse(null);
        if (table == null) {
            return;
        }
        Db2Session session = db2.connection().session();
        if (recreate) {
            session.execute(DdlSql.dropTable(table.name()));
            LOG.info("Dropped {}.", table.name());
        } else if (dataMode == DataSaveMode.EMPTY_FIRST) {
            TableKeeper.checkGuarantee(table, config);
            empty(session, table);
            LOG.info("Emptied {}.", table.name());
        } else if (session.findsRow(InspectionSql.anyRow(table.name()))) {
            throw new BadInputException(
                    "The table "
                            + table.name()
                            + " has rows, and sink.data-save-mode is fail-if-not-empty. Empty it,"
                            + " or choose append or empty-first.");
        }
    }

    private static void empty(Db2Session session, Db2Table table) throws SQLException {
        try {
            session.execute(DdlSql.empty(table));
        } catch (SQLException e) {
            SqlFailure failure = SqlFailure.of(e);
            if (failure.is(SqlCondition.PARENT_HAS_CHILDREN)) {
                throw new BadInputException(
                        String.format(
                                "The table %s cannot be emptied while rows of another refer to it."
                                        + " Set sink.data-save-mode to custom-sql, and delete the"
                                        + " children first. %s",
                                table.name(), failure.cause()),
                        e);
            }
            throw e;
        }
    }

    /** Restored jobs find their claims by this id, so its calculation must never change. */
    static String claimId(String runId, String subject) {
        return BookkeepingSql.idOf(runId + subject);
    }

    private boolean isClaimed(String subject) {
        SqlText find = new BookkeepingSql(claims()).findClaim(claimId(runId, subject));
        return db2.connection().call("Reading " + claims(), session -> session.findsRow(find));
    }

    private void once(
            String subject,
            String target,
            String action,
            ThrowingConsumer<Db2Session, SQLException> work) {
        SqlText insert = new BookkeepingSql(claims()).insertClaim(claimId(runId, subject), target);
        try (Db2Access claiming = new Db2Access(config)) {
            Db2Connection connection = claiming.connection();
            connection.run(
                    action, session -> session.inTransaction(() -> claim(session, insert, work)));
        }
    }

    /** Does the work only if no other subtask has inserted the claim. Returns whether it did. */
    private static boolean claim(
            Db2Session session, SqlText insert, ThrowingConsumer<Db2Session, SQLException> work)
            throws SQLException {
        try {
            session.update(insert);
        } catch (SQLException e) {
            if (SqlFailure.of(e).is(SqlCondition.DUPLICATE_KEY)) {
                return false;
            }
            throw e;
        }
        work.accept(session);
        return true;
    }

    private TableName claims() {
        if (claims == null) {
            String name = config.get(Db2SinkOptions.SAVE_MODE_TABLE);
            claims = new BookkeepingTable(db2, BookkeepingLayout.SAVE_MODES, name).ensure().name();
        }
        return claims;
    }
}
