// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.CatalogReader;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.sql.Db2Limits;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.DdlSql;
import io.github.flinkdb2.internal.sql.SqlCondition;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.SqlText;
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
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Creates or alters a table to fit a shape. Every step reads the catalog again, so a race with
 * another writer or a crash between steps does no harm.
 */
@Internal
public final class TableKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(TableKeeper.class);

    /** An ALTER that waits for a lock blocks all other users of the table, so tries are short. */
    private static final Duration DDL_LOCK_TIMEOUT = Duration.ofSeconds(2);

    /** The connection is silent for as long as a REORG runs. */
    private static final Duration REORG_SOCKET_TIMEOUT = Duration.ofHours(2);

    /** If two writers altered the same column, the table would need a second REORG. */
    private static final Duration FIRST_WRITERS_HEAD_START = Duration.ofSeconds(5);

    private static final int MAX_PAUSE_MILLIS = 500;

    private final Db2Access db2;
    private final SinkConfig config;
    private final Db2Connection connection;
    private final CatalogReader catalog;
    private final int writer;

    /** Writer 0 alters a table at once. The others give it a head start, and watch the catalog. */
    public TableKeeper(Db2Access db2, int writer) {
        this.db2 = db2;
        this.config = db2.config();
        this.connection = db2.connection();
        this.catalog = db2.catalog();
        this.writer = writer;
    }

    /**
     * Returns the table once it fits. Returns nothing if the table is missing and no column of the
     * shape has a type yet.
     *
     * @param releaseLocks runs before the first ALTER, which would wait for the caller's locks
     */
    public Optional<Db2Table> ensure(TableShape shape, Runnable releaseLocks) {
        long start = System.nanoTime();
        Duration limit = config.get(Db2SinkOptions.SCHEMA_CHANGE_TIMEOUT);
        Duration headStart = headStartWithin(limit);
        boolean holdsLocks = true;
        AtomicBoolean rowIsFull = new AtomicBoolean();
        Db2SinkException blocked = null;
        for (int round = 0; ; round++) {
            Optional<Db2Table> table = readTarget(shape);
            List<SqlText> alterations =
                    table.map(existing -> alterations(existing, shape, rowIsFull.get()))
                            .orElse(List.of());
            if (table.isPresent() && alterations.isEmpty() && !needsReorg(shape.table())) {
                reportImpossible(table.get(), shape);
                return table;
            }
            Duration spent = Duration.ofNanos(System.nanoTime() - start);
            if (round > 1 && mustGiveUp(spent, limit)) {
                throw timedOut(shape, limit, blocked);
            }
            if (holdsLocks && !alterations.isEmpty()) {
                releaseLocks.run();
                holdsLocks = false;
            }
            try {
                if (table.isEmpty()) {
                    if (!creatorOf(shape).create()) {
                        return table;
                    }
                } else if (spent.compareTo(headStart) >= 0) {
                    alterOrReorg(shape.table(), alterations);
                } else {
                    long millis = Math.min(10L << Math.min(round, 10), MAX_PAUSE_MILLIS);
                    connection.pause(Duration.ofMillis(millis));
                }
            } catch (Db2SinkException e) {
                if (isRowTooWide(e) && !rowIsFull.getAndSet(true)) {
                    continue;
                }
                blocked = rethrowUnlessContended(e);
                connection.pause(Duration.ofMillis(100));
            }
        }
    }

    /** Runs DDL in one transaction, and tries again for as long as the table is locked. */
    void runWhenFree(TableName table, List<SqlText> ddl) {
        long deadline =
                System.nanoTime() + config.get(Db2SinkOptions.SCHEMA_CHANGE_TIMEOUT).toNanos();
        while (true) {
            try {
                alterOrReorg(table, ddl);
                return;
            } catch (Db2SinkException e) {
                // After a lost connection the DDL may have run, so the caller must plan again.
                boolean locked =
                        SqlFailure.isBehind(
                                e, failure -> failure.kind() == SqlFailure.Kind.TRANSIENT);
                if (!locked
                        || System.nanoTime() - deadline > 0
                        || !connection.pause(Duration.ofMillis(100))) {
                    throw e;
                }
            }
        }
    }

    /** Finishes an ALTER that a crash has separated from its REORG, or whose REORG is late. */
    public void reorganizeIfPending(TableName table) {
        if (needsReorg(table)) {
            runWhenFree(table, List.of());
        }
    }

    private Duration headStartWithin(Duration limit) {
        return writer == 0
                ? Duration.ZERO
                : Collections.min(List.of(FIRST_WRITERS_HEAD_START, limit.dividedBy(2)));
    }

    private boolean mustGiveUp(Duration spent, Duration limit) {
        return spent.compareTo(limit) > 0 || connection.isStopping();
    }

    /** The statements that {@link #ensure} would run now. */
    public List<SqlText> plan(TableShape shape) {
        Optional<Db2Table> table = readTarget(shape);
        return table.isPresent()
                ? alterations(table.get(), shape, false)
                : creatorOf(shape).statements();
    }

    /** Whether the table fits the shape. This does not read the catalog again. */
    public boolean fits(Db2Table table, TableShape shape) {
        return AlterTablePlan.plan(table, shape, config).isEmpty()
                && misfit(table, shape, config).isEmpty();
    }

    /** Says what a column-organized table lacks for the shape and cannot be given. */
    static Optional<String> misfit(Db2Table table, TableShape shape, SinkConfig config) {
        List<SqlText> needed =
                table.isOrganizedByColumn()
                        ? AlterTablePlan.impossible(table, shape, config)
                        : List.of();
        return needed.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        String.format(
                                "The source table %s no longer fits %s, which is organized by"
                                        + " column, so Db2 does not allow %s.",
                                shape.source(), table.name(), oneLine(needed)));
    }

    private void reportImpossible(Db2Table table, TableShape shape) {
        String misfit = follows() ? misfit(table, shape, config).orElse(null) : null;
        if (misfit != null
                && config.get(Db2SinkOptions.SCHEMA_CHANGE_BEHAVIOR)
                        == SchemaChangeBehavior.EXCEPTION) {
            throw new BadInputException(
                    misfit + " Replace the table, or set the schema change behavior to lenient.");
        } else if (misfit != null && writer == 0) {
            LOG.warn(
                    "{} A row that does not fit is a bad row until you replace the table.", misfit);
        }
    }

    private boolean follows() {
        return mayAlter()
                && config.get(Db2SinkOptions.SCHEMA_CHANGE_BEHAVIOR) != SchemaChangeBehavior.IGNORE;
    }

    private static String oneLine(List<SqlText> statements) {
        return statements.stream().map(SqlText::toString).collect(Collectors.joining("; "));
    }

    private Optional<Db2Table> readTarget(TableShape shape) {
        Optional<Db2Table> table = catalog.read(shape.table());
        table.ifPresent(found -> checkGuarantee(found, config));
        return table;
    }

    /** Refuses a table that cannot be written under the job's delivery guarantee. */
    static void checkGuarantee(Db2Table table, SinkConfig config) {
        if (config.usesXa() && table.isOrganizedByColumn()) {
            throw new BadInputException(
                    "The table "
                            + table.name()
                            + " is organized by column, and Db2 allows no XA"
                            + " transaction on such a table. Set sink.commit-protocol to staged.");
        }
    }

    private boolean needsReorg(TableName table) {
        return mayAlter() && catalog.isReorgPending(table);
    }

    boolean mayAlter() {
        return config.get(Db2SinkOptions.SCHEMA_SAVE_MODE) != SchemaSaveMode.IGNORE;
    }

    private List<SqlText> alterations(Db2Table table, TableShape shape, boolean rowIsFull) {
        if (!follows()) {
            return List.of();
        }
        List<SqlText> statements = AlterTablePlan.plan(table, shape, config, rowIsFull);
        if (config.get(Db2SinkOptions.SCHEMA_CHANGE_BEHAVIOR) == SchemaChangeBehavior.EXCEPTION
                && !statements.isEmpty()) {
            throw new BadInputException(
                    String.format(
                            "The source table %s no longer fits %s, and the schema change behavior"
                                    + " is exception. Set it to lenient, or run this yourself: %s",
                            shape.source(), table.name(), oneLine(statements)));
        }
        return statements;
    }

    /** Creates the table unless it exists, without a look at the catalog. */
    void create(TableShape shape) {
        creatorOf(shape).create();
    }

    /** The statements that would create the table, whatever the save mode. */
    List<SqlText> newTableFor(TableShape shape) {
        return creatorRegardless(shape).statements();
    }

    private TableCreator creatorOf(TableShape shape) {
        if (!config.createsTables()) {
            throw new BadInputException(
                    String.format(
                            "The table %s does not exist, and sink.schema-save-mode is %s. Create"
                                    + " it, or check table-name and sink.identifier-case.",
                            shape.table(), config.get(Db2SinkOptions.SCHEMA_SAVE_MODE)));
        }
        return creatorRegardless(shape);
    }

    private TableCreator creatorRegardless(TableShape shape) {
        return new TableCreator(
                db2,
                shape.table(),
                shape.columns(),
                shape.key(),
                config.get(Db2SinkOptions.TABLE_ORGANIZATION));
    }

    private void alterOrReorg(TableName table, List<SqlText> alterations) {
        try {
            Db2Session session = connection.session();
            session.setLockTimeout(DDL_LOCK_TIMEOUT);
            if (alterations.isEmpty()) {
                LOG.info("Reorganizing {}, which Db2 requires after its last change.", table);
                session.setSocketTimeout(REORG_SOCKET_TIMEOUT);
                session.update(DdlSql.reorg(table));
            } else {
                session.executeTogether(alterations);
            }
        } catch (SQLException e) {
            throw SqlFailure.of(e)
                    .toException((alterations.isEmpty() ? "Reorganizing " : "Altering ") + table);
        } finally {
            // Disconnecting discards the timeouts that were set above.
            connection.disconnect();
        }
    }

    private static boolean isRowTooWide(Db2SinkException e) {
        return SqlFailure.isBehind(e, failure -> failure.is(SqlCondition.ROW_TOO_WIDE));
    }

    private static Db2SinkException rethrowUnlessContended(Db2SinkException e) {
        if (!SqlFailure.isBehind(
                e, failure -> failure.isRetryable() || failure.is(SqlCondition.COLUMN_EXISTS))) {
            throw e;
        }
        return e;
    }

    private static Db2SinkException timedOut(
            TableShape shape, Duration limit, @Nullable Db2SinkException blocked) {
        String message =
                String.format(
                        "The table %s could not be changed to fit %s within %s s. End the"
                                + " transactions that use it, or raise sink.schema-change.timeout.",
                        shape.table(), shape.source(), Db2Limits.wholeSeconds(limit));
        return new Db2SinkException(
                blocked == null ? message : message + " " + blocked.getMessage(), blocked);
    }
}
