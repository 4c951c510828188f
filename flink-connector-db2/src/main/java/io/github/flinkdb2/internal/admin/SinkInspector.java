// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.admin;

import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.internal.commit.xa.BranchId;
import io.github.flinkdb2.internal.commit.xa.BranchResolver;
import io.github.flinkdb2.internal.commit.xa.XaTrial;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.CatalogReader;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.jdbc.ValueConverter;
import io.github.flinkdb2.internal.jdbc.ValueReader;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.RowValues;
import io.github.flinkdb2.internal.model.TableShape;
import io.github.flinkdb2.internal.schema.ShapePlanner;
import io.github.flinkdb2.internal.schema.TableKeeper;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.InspectionSql;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.SqlText;
import io.github.flinkdb2.internal.sql.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Shows what a sink would do, and resolves transactions in doubt. It changes no user table. */
@Internal
public final class SinkInspector implements AutoCloseable {
    private final Db2Access db2;
    private final ShapePlanner planner;

    private SinkInspector(SinkConfig config) {
        this.db2 = new Db2Access(config);
        this.planner = new ShapePlanner(db2);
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

    public CatalogReader catalog() {
        return db2.catalog();
    }

    /** Plans a source table's shape. The source's columns come first, then any metadata columns. */
    public RowShape route(TableSchema schema) {
        return planner.plan(schema);
    }

    /** The DDL that the sink would run for the shape now. */
    public List<SqlText> plannedDdl(TableShape shape) {
        return new TableKeeper(db2, 0).plan(shape);
    }

    /** Tries the table's DDL under another name. Returns Db2's error, if there is one. */
    public Optional<String> tryCreate(TableName table, List<SqlText> ddl) {
        return tryOut(InspectionSql.trialOfCreate(table, ddl.get(0)));
    }

    /** Tries each kind of write. Returns Db2's error, if there is one. */
    public Optional<String> tryWrite(TableName table, Db2Column writable) {
        return tryOut(InspectionSql.trialOfWrite(table, writable));
    }

    /**
     * Runs statements in a transaction that is rolled back. Reading the catalog's grants would miss
     * privileges that come through groups and roles.
     */
    private Optional<String> tryOut(List<SqlText> statements) {
        try {
            Db2Session session = session();
            session.connection().setAutoCommit(false);
            try {
                for (SqlText statement : statements) {
                    session.execute(statement);
                }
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

    /** Streams the columns' values, leaving out the rows that {@code deleted} marks. */
    public void scan(
            TableName table,
            List<Db2Column> columns,
            Optional<Db2Column> deleted,
            Consumer<@Nullable Object[]> eachRow)
            throws SQLException {
        List<Db2Column> selected = new ArrayList<>(columns);
        deleted.ifPresent(selected::add);
        session()
                .scan(
                        InspectionSql.allRows(table, selected),
                        result -> {
                            @Nullable Object[] row = ValueReader.readRow(result, columns);
                            if (deleted.isEmpty() || !result.getBoolean(selected.size())) {
                                eachRow.accept(row);
                            }
                        });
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

    public void checkXa() {
        XaTrial.run(db2);
    }

    private Db2Session session() throws SQLException {
        return db2.connection().session();
    }

    @Override
    public void close() {
        db2.close();
    }
}
