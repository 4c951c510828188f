// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.jdbc;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.testkit.internal.engine.CallType;
import io.github.flinkdb2.testkit.internal.engine.ClientLink;
import io.github.flinkdb2.testkit.internal.engine.SqlExecution;
import io.github.flinkdb2.testkit.internal.sql.BatchFailure;
import io.github.flinkdb2.testkit.internal.sql.ParsedSql;
import io.github.flinkdb2.testkit.internal.sql.ParsedSql.Kind;
import io.github.flinkdb2.testkit.internal.sql.SqlCode;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The supported part of {@link Statement}. */
class StatementHandle {

    private static final int MAX_OPEN_STATEMENTS = 1344;
    private static final Map<Kind, CallType> CALLS =
            Map.of(Kind.WRITE, CallType.WRITE, Kind.DDL, CallType.DDL, Kind.REORG, CallType.REORG);

    final ConnectionHandle connection;
    final ClientLink link;

    private final List<String> batch = new ArrayList<>();
    private @Nullable ResultSet result;
    private int updateCount = -1;
    private int queryTimeoutSeconds;
    private boolean closed;

    StatementHandle(ConnectionHandle connection) {
        this.connection = connection;
        this.link = connection.link;
    }

    /** Called at the first execution and not before, like the driver's deferred prepare. */
    final ParsedSql parse(String sql) throws SQLException {
        link.log(sql);
        return new ParsedSql(sql, link.currentSchema);
    }

    final void beforeExecution() throws SQLException {
        connection.checkOpen();
        if (closed) {
            throw SqlCode.CLOSED.error("the statement is closed");
        }
        if (connection.statements.size() > MAX_OPEN_STATEMENTS) {
            throw SqlCode.TOO_MANY_STATEMENTS.error("NULLID.SYSLH203");
        }
        getMoreResults();
    }

    final boolean run(ParsedSql command, @Nullable Object[] values) throws SQLException {
        beforeExecution();
        if (values.length != command.markers.size()) {
            throw SqlCode.MARKER_COUNT.error(command.sql);
        }
        SqlExecution execution = new SqlExecution(link, command);
        if (command.isQuery()) {
            ResultSet rows = link.call(null, List.of(), () -> execution.query(values));
            result = PartialProxy.of(ResultSet.class, new ResultHandle(rows), rows);
        } else {
            String arguments = command.kind == Kind.REORG ? Arrays.toString(values) : "";
            List<String> sql = List.of(command.sql + arguments);
            updateCount = link.call(CALLS.get(command.kind), sql, () -> execution.update(values));
        }
        return command.isQuery();
    }

    final ResultSet query(ParsedSql command, @Nullable Object[] values) throws SQLException {
        if (!command.isQuery()) {
            throw SqlCode.WRONG_METHOD.error("executeQuery cannot be used for an update");
        }
        run(command, values);
        return requireNonNull(result);
    }

    final int update(ParsedSql command, @Nullable Object[] values) throws SQLException {
        if (command.isQuery()) {
            throw SqlCode.WRONG_METHOD.error("executeUpdate cannot be used for a query");
        }
        run(command, values);
        return updateCount;
    }

    public boolean execute(String sql) throws SQLException {
        return run(parse(sql), new Object[0]);
    }

    public ResultSet executeQuery(String sql) throws SQLException {
        return query(parse(sql), new Object[0]);
    }

    public int executeUpdate(String sql) throws SQLException {
        return update(parse(sql), new Object[0]);
    }

    public void addBatch(String sql) {
        batch.add(sql);
    }

    public void clearBatch() {
        batch.clear();
    }

    public int[] executeBatch() throws SQLException {
        int[] counts = BatchFailure.allFailed(batch.size());
        List<SQLException> errors = new ArrayList<>();
        for (int i = 0; i < counts.length; i++) {
            try {
                counts[i] = executeUpdate(batch.get(i));
            } catch (SQLException e) {
                errors.add(e);
                if (!SqlCode.isAboutOneRow(e)) {
                    break;
                }
            }
        }
        batch.clear();
        if (!errors.isEmpty()) {
            throw new BatchFailure(counts, errors);
        }
        return counts;
    }

    public @Nullable ResultSet getResultSet() {
        return result;
    }

    public int getUpdateCount() {
        return updateCount;
    }

    public boolean getMoreResults() throws SQLException {
        if (result != null) {
            result.close();
        }
        result = null;
        updateCount = -1;
        return false;
    }

    public Connection getConnection() {
        return connection.proxy;
    }

    public int getQueryTimeout() {
        return queryTimeoutSeconds;
    }

    public void setQueryTimeout(int seconds) {
        queryTimeoutSeconds = seconds;
    }

    /** Ignores the hint, since results are held in memory. */
    public void setFetchSize(int rows) {}

    public boolean isClosed() {
        return closed || connection.isClosed();
    }

    public void close() throws SQLException {
        closed = true;
        connection.statements.remove(this);
        getMoreResults();
    }
}
