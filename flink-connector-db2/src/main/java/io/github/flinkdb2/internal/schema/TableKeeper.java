// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.CatalogReader;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.SchemaChangeBehavior;
import io.github.flinkdb2.options.SchemaSaveMode;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a table fit a shape. Every step starts from a fresh look at the catalog, so a race with
 * another writer or a crash half-way does no harm.
 */
@Internal
public final class TableKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(TableKeeper.class);

    /** A waiting ALTER holds up every other user of the table, so each try is short. */
    private static final Duration DDL_LOCK_TIMEOUT = Duration.ofSeconds(2);

    /** Db2 sends nothing while it rewrites a table. */
    private static final Duration REORG_SOCKET_TIMEOUT = Duration.ofHours(2);

    /** A second ALTER of the same column would leave the table waiting for another REORG. */
    private static final Duration FIRST_WRITERS_HEAD_START = Duration.ofSeconds(5);

    private static final int MAX_PAUSE_MILLIS = 500;

    private final SinkConfig config;
    private final Db2Connection database;
    private final CatalogReader catalog;
    private final boolean firstWriter;

    public TableKeeper(
            SinkConfig config, Db2Connection database, CatalogReader catalog, boolean firstWriter) {
        this.config = config;
        this.database = database;
        this.catalog = catalog;
        this.firstWriter = firstWriter;
    }

    /** Creates one of the sink's own tables if it is missing, whatever the save mode. */
    public Db2Table ensureOwn(RowShape shape) {
        return catalog.read(shape.table())
                .orElseGet(
                        () -> {
                            create(shape);
                            return catalog.read(shape.table()).orElseThrow();
                        });
    }

    /**
     * Returns the table once it fits, or nothing if it is missing and the shape has no column to
     * create it with.
     *
     * @param letGoOfLocks is run before the first ALTER, which would wait for the caller's own
     *     locks
     */
    public Optional<Db2Table> ensure(RowShape shape, Runnable letGoOfLocks) {
        long start = System.nanoTime();
        Duration limit = config.get(Db2SinkOptions.SCHEMA_CHANGE_TIMEOUT);
        Duration headStart = headStartWithin(limit);
        boolean holdsLocks = true;
        AtomicBoolean rowIsFull = new AtomicBoolean();
        Db2SinkException blocked = null;
        for (int round = 0; ; round++) {
            Optional<Db2Table> table = catalog.read(shape.table());
            List<String> alterations =
                    table.map(existing -> alterations(existing, shape, rowIsFull.get()))
                            .orElse(List.of());
            if (table.isPresent() && alterations.isEmpty() && !needsReorg(shape.table())) {
                return table;
            }
            Duration spent = Duration.ofNanos(System.nanoTime() - start);
            if (round > 1 && mustGiveUp(spent, limit)) {
                throw timedOut(shape, limit, blocked);
            }
            if (holdsLocks && !alterations.isEmpty()) {
                letGoOfLocks.run();
                holdsLocks = false;
            }
            try {
                if (table.isEmpty()) {
                    if (!createIfAllowed(shape)) {
                        return table;
                    }
                } else if (spent.compareTo(headStart) >= 0) {
                    alterOrReorg(shape.table(), alterations);
                } else {
                    database.pause(
                            Duration.ofMillis(
                                    Math.min(10L << Math.min(round, 10), MAX_PAUSE_MILLIS)));
                }
            } catch (Db2SinkException e) {
                if (isRowTooWide(e) && !rowIsFull.getAndSet(true)) {
                    continue;
                }
                blocked = rethrowUnlessContended(e);
                database.pause(Duration.ofMillis(100));
            }
        }
    }

    private Duration headStartWithin(Duration limit) {
        return firstWriter
                ? Duration.ZERO
                : Collections.min(List.of(FIRST_WRITERS_HEAD_START, limit.dividedBy(2)));
    }

    private boolean mustGiveUp(Duration spent, Duration limit) {
        return spent.compareTo(limit) > 0 || database.isStopping();
    }

    /** The statements that {@link #ensure} would run now. */
    public List<String> plan(RowShape shape) {
        Optional<Db2Table> table = catalog.read(shape.table());
        if (table.isPresent()) {
            return alterations(table.get(), shape, false);
        }
        checkMayCreate(shape);
        return new CreateTablePlan(shape, catalog.pageSizes(), config).statements();
    }

    /** Whether this earlier reading of the table already fits the shape. */
    public boolean fits(Db2Table table, RowShape shape) {
        return AlterTablePlan.plan(table, shape, config).isEmpty();
    }

    private boolean needsReorg(TableName table) {
        return mayAlter() && catalog.isReorgPending(table);
    }

    private boolean mayAlter() {
        return config.get(Db2SinkOptions.SCHEMA_SAVE_MODE) != SchemaSaveMode.IGNORE;
    }

    private List<String> alterations(Db2Table table, RowShape shape, boolean rowIsFull) {
        SchemaChangeBehavior behavior = config.get(Db2SinkOptions.SCHEMA_CHANGE_BEHAVIOR);
        if (behavior == SchemaChangeBehavior.IGNORE || !mayAlter()) {
            return List.of();
        }
        List<String> statements = AlterTablePlan.plan(table, shape, config, rowIsFull);
        if (behavior == SchemaChangeBehavior.EXCEPTION && !statements.isEmpty()) {
            throw new BadInputException(
                    "The source table "
                            + shape.source()
                            + " no longer fits "
                            + table.name()
                            + ", and the schema change behavior is exception. Set it to lenient, or"
                            + " run this yourself: "
                            + String.join("; ", statements));
        }
        return statements;
    }

    private void checkMayCreate(RowShape shape) {
        SchemaSaveMode mode = config.get(Db2SinkOptions.SCHEMA_SAVE_MODE);
        if (mode == SchemaSaveMode.FAIL_IF_MISSING || mode == SchemaSaveMode.IGNORE) {
            throw new BadInputException(
                    "The table "
                            + shape.table()
                            + " does not exist, and sink.schema-save-mode is "
                            + mode
                            + ". Create it, or check table-name and sink.identifier-case.");
        }
    }

    private boolean createIfAllowed(RowShape shape) {
        checkMayCreate(shape);
        return create(shape);
    }

    private boolean create(RowShape shape) {
        CreateTablePlan plan = new CreateTablePlan(shape, catalog.pageSizes(), config);
        if (!plan.hasColumns()) {
            return false;
        }
        return database.call(
                "Creating " + shape.table(),
                session -> {
                    while (true) {
                        try {
                            runTogether(session, plan.statements());
                            plan.warnings().forEach(LOG::warn);
                            return true;
                        } catch (SQLException e) {
                            SqlFailure failure = SqlFailure.of(e);
                            if (failure.hasCode(-601) || catalog.read(shape.table()).isPresent()) {
                                return true;
                            } else if (!failure.hasCode(-286, -670)) {
                                throw e;
                            } else if (!plan.fitRowIntoPage()) {
                                throw new BadInputException(
                                        "Creating "
                                                + shape.table()
                                                + " failed. "
                                                + plan.pageAdvice()
                                                + " "
                                                + failure.describe(),
                                        e);
                            }
                        }
                    }
                });
    }

    private void alterOrReorg(TableName table, List<String> alterations) {
        try {
            Db2Session session = database.session();
            session.setLockTimeout(DDL_LOCK_TIMEOUT);
            if (alterations.isEmpty()) {
                LOG.info("Reorganizing {}, which Db2 requires after its last change.", table);
                session.setSocketTimeout(REORG_SOCKET_TIMEOUT);
                session.update("CALL SYSPROC.ADMIN_CMD(?)", "REORG TABLE " + table.sql());
            } else {
                runTogether(session, alterations);
            }
        } catch (SQLException e) {
            throw SqlFailure.of(e)
                    .toException((alterations.isEmpty() ? "Reorganizing " : "Altering ") + table);
        } finally {
            // The next connection has the usual timeouts again.
            database.disconnect();
        }
    }

    private static void runTogether(Db2Session session, List<String> statements)
            throws SQLException {
        session.inTransaction(
                () -> {
                    for (String statement : statements) {
                        session.execute(statement);
                    }
                });
        statements.forEach(statement -> LOG.info("Ran {}", statement));
    }

    private static boolean isRowTooWide(Db2SinkException e) {
        return SqlFailure.behind(e).filter(failure -> failure.hasCode(-670)).isPresent();
    }

    private static Db2SinkException rethrowUnlessContended(Db2SinkException e) {
        if (SqlFailure.behind(e)
                .filter(
                        failure ->
                                failure.isRetryable()
                                        || failure.hasCode(-612)
                                        || failure.hasState("42711"))
                .isEmpty()) {
            throw e;
        }
        return e;
    }

    private static Db2SinkException timedOut(
            RowShape shape, Duration limit, @Nullable Db2SinkException blocked) {
        return new Db2SinkException(
                "The table "
                        + shape.table()
                        + " could not be changed to fit "
                        + shape.source()
                        + " within "
                        + Db2Session.wholeSeconds(limit)
                        + " s. End the transactions that use it, or raise"
                        + " sink.schema-change.timeout."
                        + (blocked == null ? "" : " " + blocked.getMessage()),
                blocked);
    }
}
