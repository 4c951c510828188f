// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.jdbc;

import io.github.flinkdb2.testkit.internal.engine.CallType;
import io.github.flinkdb2.testkit.internal.engine.ClientLink;
import io.github.flinkdb2.testkit.internal.sql.SqlCode;
import io.github.flinkdb2.testkit.internal.sql.SqlSupplier;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The supported part of {@link Connection}. */
@Internal
public final class ConnectionHandle {

    final ClientLink link;
    public final Connection proxy = PartialProxy.of(Connection.class, this, null);

    /** False for the handle of an XA connection, which stays open when its handle closes. */
    private final boolean ownsLink;

    final Set<StatementHandle> statements = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;
    private int isolation = Connection.TRANSACTION_READ_COMMITTED;
    private boolean readOnly;

    public ConnectionHandle(ClientLink link, boolean ownsLink) {
        this.link = link;
        this.ownsLink = ownsLink;
    }

    void checkOpen() throws SQLException {
        if (isClosed()) {
            throw SqlCode.CLOSED.error("the connection is closed");
        }
    }

    private <T extends Statement> T open(Class<T> type, @Nullable String sql) throws SQLException {
        checkOpen();
        StatementHandle statement =
                sql == null ? new StatementHandle(this) : new PreparedHandle(this, sql);
        statements.add(statement);
        link.database.monitor.peakOpenStatements.accumulate(statements.size());
        return PartialProxy.of(type, statement, null);
    }

    public Statement createStatement() throws SQLException {
        return open(Statement.class, null);
    }

    public Statement createStatement(int type, int concurrency) throws SQLException {
        return createStatement();
    }

    public PreparedStatement prepareStatement(String sql) throws SQLException {
        return open(PreparedStatement.class, sql);
    }

    public PreparedStatement prepareStatement(String sql, int type, int concurrency)
            throws SQLException {
        return prepareStatement(sql);
    }

    public CallableStatement prepareCall(String sql) throws SQLException {
        return open(CallableStatement.class, sql);
    }

    public boolean getAutoCommit() throws SQLException {
        checkOpen();
        return link.autoCommit && link.branch == null;
    }

    public void setAutoCommit(boolean autoCommit) throws SQLException {
        checkOpen();
        if (autoCommit) {
            link.refuseInBranch(SqlCode.AUTO_COMMIT_IN_BRANCH, "setAutoCommit(true)");
            if (link.hasLocalTransaction()) {
                commit();
            }
        }
        link.autoCommit = autoCommit;
    }

    public void commit() throws SQLException {
        finish(CallType.COMMIT);
    }

    public void rollback() throws SQLException {
        finish(CallType.ROLLBACK);
    }

    private void finish(CallType call) throws SQLException {
        checkOpen();
        link.refuseInBranch(SqlCode.COMMIT_IN_BRANCH, call.name());
        link.run(call, link.localStatements(), () -> link.finishLocal(call == CallType.COMMIT));
    }

    public Savepoint setSavepoint() throws SQLException {
        return withSavepoints(() -> h2().setSavepoint());
    }

    public Savepoint setSavepoint(String name) throws SQLException {
        return withSavepoints(() -> h2().setSavepoint(name));
    }

    public void rollback(Savepoint savepoint) throws SQLException {
        withSavepoints(
                () -> {
                    Connection h2 = h2();
                    link.database.storage.runShared(() -> h2.rollback(savepoint));
                    return true;
                });
    }

    public void releaseSavepoint(Savepoint savepoint) throws SQLException {
        checkOpen();
    }

    private <T> T withSavepoints(SqlSupplier<T> work) throws SQLException {
        checkOpen();
        link.refuseInBranch(SqlCode.SAVEPOINT_IN_BRANCH, "a savepoint");
        return link.call(null, List.of(), work);
    }

    private Connection h2() throws SQLException {
        return link.transaction().session(link.currentSchema).connection;
    }

    public DatabaseMetaData getMetaData() throws SQLException {
        checkOpen();
        DatabaseMetaData h2 = link.database.storage.admin.connection.getMetaData();
        return PartialProxy.of(DatabaseMetaData.class, new MetaDataHandle(this), h2);
    }

    public String getSchema() {
        return link.currentSchema;
    }

    public void setSchema(String schema) {
        link.currentSchema = schema;
    }

    public @Nullable String getCatalog() {
        return null;
    }

    public int getTransactionIsolation() {
        return isolation;
    }

    public void setTransactionIsolation(int level) {
        isolation = level;
    }

    public boolean isReadOnly() {
        return readOnly;
    }

    public void setReadOnly(boolean readOnly) {
        this.readOnly = readOnly;
    }

    public int getNetworkTimeout() {
        return link.networkTimeoutMillis;
    }

    public void setNetworkTimeout(Executor executor, int milliseconds) throws SQLException {
        checkOpen();
        link.networkTimeoutMillis = milliseconds;
    }

    public boolean isValid(int timeoutSeconds) {
        return !isClosed() && link.isAlive();
    }

    public boolean isClosed() {
        return closed || link.isClosed();
    }

    public void abort(Executor executor) throws SQLException {
        if (!isClosed()) {
            link.close();
        }
    }

    public void close() throws SQLException {
        if (ownsLink) {
            link.close();
        } else if (!isClosed() && link.isAlive() && link.hasLocalTransaction()) {
            link.run(null, List.of(), () -> link.finishLocal(false));
        }
        closed = true;
    }
}
