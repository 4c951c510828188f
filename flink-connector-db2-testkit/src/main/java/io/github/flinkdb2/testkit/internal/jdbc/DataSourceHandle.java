// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.jdbc;

import io.github.flinkdb2.testkit.internal.engine.ClientLink;
import io.github.flinkdb2.testkit.internal.storage.DataLocation;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Properties;
import javax.sql.DataSource;
import javax.sql.XAConnection;
import javax.sql.XADataSource;
import org.apache.flink.annotation.Internal;

/** The supported part of {@link DataSource} and {@link XADataSource}. */
@Internal
public final class DataSourceHandle {

    private final DataLocation location;
    private final Properties properties;
    private int loginTimeoutSeconds;

    public DataSourceHandle(DataLocation location, Properties properties) {
        this.location = location;
        this.properties = (Properties) properties.clone();
    }

    private DataSourceHandle as(String user) {
        DataSourceHandle other = new DataSourceHandle(location, properties);
        other.properties.setProperty("user", Objects.toString(user, ""));
        return other;
    }

    public Connection getConnection() throws SQLException {
        return new ConnectionHandle(ClientLink.open(location, properties, true), true).proxy;
    }

    public Connection getConnection(String user, String password) throws SQLException {
        return as(user).getConnection();
    }

    public XAConnection getXAConnection() throws SQLException {
        return new XaHandle(ClientLink.open(location, properties, true));
    }

    public XAConnection getXAConnection(String user, String password) throws SQLException {
        return as(user).getXAConnection();
    }

    public int getLoginTimeout() {
        return loginTimeoutSeconds;
    }

    public void setLoginTimeout(int seconds) {
        loginTimeoutSeconds = seconds;
    }
}
