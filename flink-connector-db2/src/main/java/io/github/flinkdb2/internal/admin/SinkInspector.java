// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.admin;

import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.commit.FenceMarkers;
import io.github.flinkdb2.internal.commit.staged.StagedBacklog;
import io.github.flinkdb2.internal.commit.xa.BranchId;
import io.github.flinkdb2.internal.commit.xa.BranchResolver;
import io.github.flinkdb2.internal.commit.xa.XaTrial;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.CatalogReader;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.jdbc.ValueConverter;
import io.github.flinkdb2.internal.jdbc.ValueReader;
import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.RowValues;
import io.github.flinkdb2.internal.model.StatementShape;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.runtime.write.PlannedStatements;
import io.github.flinkdb2.internal.runtime.write.StagedFlushReader;
import io.github.flinkdb2.internal.schema.ShapePlanner;
import io.github.flinkdb2.internal.schema.TableKeeper;
import io.github.flinkdb2.internal.schema.TableMirror;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.DdlSql;
import io.github.flinkdb2.internal.sql.InspectionSql;
import io.github.flinkdb2.internal.sql.RowStatement;
import io.github.flinkdb2.internal.sql.ServerSettings;
import io.github.flinkdb2.internal.sql.SetStatement;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.SqlText;
import io.github.flinkdb2.internal.sql.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.flink.annotation.Internal;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.util.function.ThrowingConsumer;
import org.jspecify.annotations.Nullable;

/** What db2-sync needs of the sink's database, outside of the writers. Not thread-safe. */
@Internal
public final class SinkInspector implements AutoCloseable {
    private final Db2Access db2;
    private final ShapePlanner planner;
    private final FenceMarkers fences;

    private SinkInspector(SinkConfig config) {
        this.db2 = new Db2Access(config);
        this.planner = new ShapePlanner(db2);
        this.fences = new FenceMarkers(db2);
    }

    /** Logs in at the first use, with the retries of a running job. */
    public static SinkInspector of(SinkConfig config) {
        return new SinkInspector(config);
    }

    /** Logs in once, without the retries of a running job. */
    public static SinkInspector connect(SinkConfig config) {
        SinkInspector inspector = new SinkInspector(config);
        try {
            inspector.session();
            return inspector;
        } catch (SQLException e) {
            inspector.close();
            throw SqlFailure.of(e).toException("Connecting to Db2");
        }
    }

    public SinkConfig config() {
        return db2.config();
    }

    public TableMirror mirror() {
        return new TableMirror(db2);
    }

    public SyncStatusTable statusTable(String name) {
        return new SyncStatusTable(db2, name);
    }

    /** Whether all rows before the fence are committed. It returns true only once for a fence. */
    public boolean hasPassed(UUID fence) {
        return fences.takeIfComplete(fence);
    }

    public DeadLetters deadLetters() {
        return new DeadLetters(db2);
    }

    /** What a decoder needs to run outside of a job. */
    public ChangeDecoder.Context decoderContext() {
        return new ChangeDecoder.Context() {
            @Override
            public Optional<ColumnType> targetType(TableId table, String column) {
                return planner.typeOfExisting(table, column);
            }

            @Override
            public MetricGroup metricGroup() {
                return new UnregisteredMetricsGroup();
            }
        };
    }

    /** Whether the failure says that Db2 is out of reach, and not that one table has a problem. */
    public static boolean isUnreachable(Throwable failure) {
        return SqlFailure.isBehind(failure, cause -> cause.kind() == SqlFailure.Kind.CONNECTION);
    }

    public ServerSettings settings() {
        return db2.settings();
    }

    public CatalogReader catalog() {
        return db2.catalog();
    }

    /** Plans a source table's shape. The source's columns come first, then any metadata columns. */
    public RowShape route(TableSchema schema) {
        return planner.plan(schema);
    }

    /** Tells which of a source's columns the user stores as text: none, if it has no route. */
    public Predicate<String> setToText(TableId source) {
        try {
            return setToText(config(), planner.targetOf(source));
        } catch (BadInputException | BadRowException e) {
            // The commands report such a table when they route it.
            return column -> false;
        }
    }

    public static Predicate<String> setToText(SinkConfig config, TableName table) {
        return column -> ShapePlanner.isSetToText(config, table, column);
    }

    /** The DDL that the sink would run for the shape now. */
    public List<SqlText> plannedDdl(TableShape shape) {
        return new TableKeeper(db2, 0).plan(shape);
    }

    /**
     * Creates the table under another name, and prepares the sink's statements for it. Returns
     * Db2's error, if there is one.
     */
    public Optional<String> tryCreate(TableSchema source, TableShape shape, List<SqlText> ddl) {
        TableName scratch = InspectionSql.trialName(shape.table());
        return tryOut(
                session -> {
                    for (SqlText statement :
                            InspectionSql.trialOfCreate(shape.table(), ddl, scratch)) {
                        session.execute(statement);
                    }
                    prepareWrites(session, source, shape, catalog().read(scratch).orElseThrow());
                    session.execute(DdlSql.dropTable(scratch));
                });
    }

    /**
     * Tries each kind of write, and prepares the sink's statements. Returns Db2's error, if any.
     */
    public Optional<String> tryWrite(TableSchema source, TableShape shape, Db2Table table) {
        List<SqlText> writes =
                table.columns().stream()
                        .filter(Db2Column::isWritable)
                        .findFirst()
                        .map(column -> InspectionSql.trialOfWrite(table.name(), column))
                        .orElse(List.of());
        return tryOut(
                session -> {
                    for (SqlText statement : writes) {
                        session.execute(statement);
                    }
                    prepareWrites(session, source, shape, table);
                });
    }

    /** Prepares the user's own statement. Returns Db2's error, if there is one. */
    public Optional<String> tryStatement(StatementShape shape) {
        return tryOut(session -> prepare(session, PlannedStatements.of(shape)));
    }

    private void prepareWrites(
            Db2Session session, TableSchema source, TableShape shape, Db2Table table)
            throws SQLException {
        for (RowStatement statement :
                PlannedStatements.of(shape, source.getColumns().size(), table, config())) {
            SetStatement set = statement.set;
            if (set == null) {
                prepare(session, statement.text);
            } else {
                session.declare(set, table.name().toString());
                prepare(session, set.fill.text);
                prepare(session, set.apply);
            }
        }
    }

    /** IBM's driver sends a statement to Db2 only once it is run or described. */
    private static void prepare(Db2Session session, SqlText statement) throws SQLException {
        session.prepare(statement).getParameterMetaData();
    }

    /**
     * Works in a transaction that is rolled back. Reading the catalog's grants would miss
     * privileges that come through groups and roles.
     */
    private Optional<String> tryOut(ThrowingConsumer<Db2Session, SQLException> work) {
        try {
            Db2Session session = session();
            session.connection().setAutoCommit(false);
            try {
                work.accept(session);
            } finally {
                session.connection().rollback();
                session.connection().setAutoCommit(true);
            }
            return Optional.empty();
        } catch (SQLException e) {
            return Optional.of(SqlFailure.of(e).describe());
        }
    }

    public long count(TableName table) throws SQLException {
        return session().query(InspectionSql.count(table), row -> row.getLong(1)).get(0);
    }

    public List<@Nullable Object[]> firstRows(Db2Table table, List<Db2Column> columns, int rows)
            throws SQLException {
        SqlText query = InspectionSql.firstRows(table, columns, rows);
        return session().query(query, row -> ValueReader.readRow(row, columns));
    }

    /**
     * Streams the columns' values, leaving out the rows that {@code deleted} marks.
     *
     * @param among the whole numbers to which some columns are limited
     */
    public void scan(
            TableName table,
            List<Db2Column> columns,
            Map<Db2Column, Set<Long>> among,
            Optional<Db2Column> deleted,
            Consumer<@Nullable Object[]> eachRow) {
        List<Db2Column> selected = new ArrayList<>(columns);
        deleted.ifPresent(selected::add);
        try {
            session()
                    .scan(
                            InspectionSql.rowsAmong(table, selected, among),
                            result -> {
                                @Nullable Object[] row = ValueReader.readRow(result, columns);
                                if (deleted.isEmpty() || !result.getBoolean(selected.size())) {
                                    eachRow.accept(row);
                                }
                            });
        } catch (SQLException e) {
            db2.connection().disconnect();
            throw SqlFailure.of(e).toException("Reading " + table);
        }
    }

    /**
     * Turns a change's value into what the column holds once it is written. The function throws a
     * BadRowException for a value that does not fit.
     */
    public UnaryOperator<@Nullable Object> storedValue(Db2Column column) {
        ValueConverter converter = new ValueConverter(column, db2.config().timeZone(), () -> {});
        return value -> converter.convert(RowValues.normalize(value));
    }

    /** The sink's prepared XA transactions, including those of a running job. */
    public List<BranchId> inDoubt() {
        return new BranchResolver(db2).inDoubt();
    }

    public void commit(BranchId transaction) {
        new BranchResolver(db2).commit(transaction);
    }

    public void rollBack(BranchId transaction) {
        new BranchResolver(db2).rollBack(transaction);
    }

    public StagedBacklog stagedRows() {
        return new StagedBacklog(db2, new StagedFlushReader(db2, new UnregisteredMetricsGroup()));
    }

    public void checkXa() {
        XaTrial.run(db2);
    }

    private Db2Session session() throws SQLException {
        return db2.connection().session();
    }

    /** Ends a call that another thread is making. */
    public void abort() {
        db2.stopRetrying();
        db2.abort();
    }

    @Override
    public void close() {
        db2.close();
    }
}
