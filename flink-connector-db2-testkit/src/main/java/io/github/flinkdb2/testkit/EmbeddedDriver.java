// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit;

import io.github.flinkdb2.testkit.internal.jdbc.DataSourceHandle;
import io.github.flinkdb2.testkit.internal.storage.DataLocation;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Lets {@link DriverManager} reach {@code jdbc:db2-embedded:} URLs. */
@Internal
public final class EmbeddedDriver implements Driver {

    static {
        try {
            DriverManager.registerDriver(new EmbeddedDriver());
        } catch (SQLException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    @Override
    public boolean acceptsURL(String url) {
        return url.startsWith(DataLocation.PREFIX);
    }

    @Override
    public @Nullable Connection connect(String url, @Nullable Properties properties)
            throws SQLException {
        if (!acceptsURL(url)) {
            return null;
        }
        Properties login = properties == null ? new Properties() : properties;
        return new DataSourceHandle(DataLocation.of(url), login).getConnection();
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties properties) {
        return new DriverPropertyInfo[0];
    }

    @Override
    public int getMajorVersion() {
        return 0;
    }

    @Override
    public int getMinorVersion() {
        return 1;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException("The stand-in for Db2 does not log");
    }
}
