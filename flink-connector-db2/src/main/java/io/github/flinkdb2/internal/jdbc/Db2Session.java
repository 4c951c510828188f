// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.jdbc;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.sql.Db2Limits;
import io.github.flinkdb2.internal.sql.SessionSql;
import io.github.flinkdb2.internal.sql.SetStatement;
import io.github.flinkdb2.internal.sql.SqlCondition;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.SqlText;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.sql.XAConnection;
import javax.transaction.xa.XAResource;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.function.FunctionWithException;
import org.apache.flink.util.function.SupplierWithException;
import org.apache.flink.util.function.ThrowingConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An open connection with its prepared statements. Only {@link #abort} is thread-safe. */
@Internal
public final class Db2Session implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Db2Session.class);

    private static final int FETCH_ROWS = 1000;

    private final Connection connection;
    private final @Nullable XAConnection xaConnection;
    private final Map<String, PreparedStatement> statements = new LinkedHashMap<>(16, 0.75f, true);

    Db2Session(Connection connection, @Nullable XAConnection xaConnection) {
        this.connection = connection;
        this.xaConnection = xaConnection;
    }

    public Connection connection() {
        return connection;
    }

    public XAResource xa() throws SQLException {
        return requireNonNull(xaConnection).getXAResource();
    }

    /** Returns a cached statement, which the caller must not close. The cache is LRU. */
    public PreparedStatement prepare(SqlText text) throws SQLException {
        String sql = text.toString();
        PreparedStatement statement = statements.get(sql);
        if (statement == null) {
            if (statements.size() >= Db2Limits.MAX_OPEN_STATEMENTS) {
                Iterator<PreparedStatement> leastRecent = statements.values().iterator();
                PreparedStatement evicted = leastRecent.next();
                leastRecent.remove();
                evicted.close();
            }
            statement = connection.prepareStatement(sql);
            statements.put(sql, statement);
        }
        return statement;
    }

    /** Runs a one-off statement without caching it. */
    public void execute(SqlText sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql.toString());
        }
    }

    /** Runs DDL statements in one transaction, and logs them. */
    public void executeTogether(List<SqlText> ddl) throws SQLException {
        inTransaction(
                () -> {
                    for (SqlText statement : ddl) {
                        execute(statement);
                    }
                    return true;
                });
        ddl.forEach(statement -> LOG.info("Ran {}", statement));
    }

    public void update(SqlText sql) throws SQLException {
        bind(sql).execute();
    }

    /** Runs an update, and returns whether it changed a row. */
    public boolean changesRow(SqlText sql) throws SQLException {
        return bind(sql).executeUpdate() > 0;
    }

    public <R> List<R> query(SqlText sql, FunctionWithException<ResultSet, R, SQLException> reader)
            throws SQLException {
        try (ResultSet rows = bind(sql).executeQuery()) {
            List<R> results = new ArrayList<>();
            while (rows.next()) {
                results.add(reader.apply(rows));
            }
            return results;
        }
    }

    /** Makes the temporary table from which a set goes to the named target. */
    public void declare(SetStatement set, String target) throws SQLException {
        try {
            execute(set.declare);
        } catch (SQLException e) {
            if (!SqlFailure.of(e).is(SqlCondition.NO_TABLE_SPACE_FITS)) {
                throw e;
            }
            throw new BadInputException(
                    target
                            + " is organized by column, so it is written through a temporary table."
                            + " That needs a user temporary table space whose pages hold its rows,"
                            + " and the USE privilege on it "
                            + SqlCondition.NO_TABLE_SPACE_FITS.cite()
                            + ".");
        }
    }

    public boolean findsRow(SqlText sql) throws SQLException {
        return !query(sql, row -> true).isEmpty();
    }

    /** Streams a result that may be too large for memory. */
    public void scan(SqlText sql, ThrowingConsumer<ResultSet, SQLException> eachRow)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql.toString())) {
            statement.setFetchSize(FETCH_ROWS);
            try (ResultSet rows = bind(statement, sql).executeQuery()) {
                while (rows.next()) {
                    eachRow.accept(rows);
                }
            }
        }
    }

    private PreparedStatement bind(SqlText sql) throws SQLException {
        return bind(prepare(sql), sql);
    }

    private static PreparedStatement bind(PreparedStatement statement, SqlText sql)
            throws SQLException {
        for (int i = 0; i < sql.parameters().size(); i++) {
            statement.setObject(i + 1, sql.parameters().get(i));
        }
        return statement;
    }

    /** Runs the work in one transaction, and returns to auto-commit. */
    public <R> R inTransaction(SupplierWithException<R, SQLException> work) throws SQLException {
        connection.setAutoCommit(false);
        R result;
        try {
            result = work.get();
            connection.commit();
        } catch (SQLException | RuntimeException e) {
            try {
                connection.rollback();
                connection.setAutoCommit(true);
            } catch (SQLException rollbackFailure) {
                e.addSuppressed(rollbackFailure);
                abort();
            }
            throw e;
        }
        connection.setAutoCommit(true);
        return result;
    }

    public void setLockTimeout(Duration timeout) throws SQLException {
        execute(SessionSql.setLockTimeout(timeout));
    }

    public void setSocketTimeout(Duration timeout) throws SQLException {
        try {
            connection.setNetworkTimeout(
                    Runnable::run, (int) Math.min(timeout.toMillis(), Integer.MAX_VALUE));
        } catch (SQLFeatureNotSupportedException e) {
            LOG.warn(
                    "The data source ignores connection.socket-timeout. Set a read timeout on it.");
        }
    }

    /** Drops the connection, to unblock a thread that is waiting in a JDBC call. */
    void abort() {
        IOUtils.closeQuietly(() -> connection.abort(Runnable::run));
    }

    @Override
    public void close() {
        IOUtils.closeAllQuietly(statements.values());
        statements.clear();
        try {
            // IBM's driver refuses to close a connection in the middle of a transaction.
            if (!connection.isClosed() && !connection.getAutoCommit()) {
                connection.rollback();
            }
            connection.close();
        } catch (SQLException e) {
            LOG.debug("Dropping a connection that could not be closed.", e);
            abort();
        }
        if (xaConnection != null) {
            IOUtils.closeQuietly(xaConnection::close);
        }
    }
}
