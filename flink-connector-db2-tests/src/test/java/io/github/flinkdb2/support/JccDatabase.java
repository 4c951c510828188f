// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.support;

import io.github.flinkdb2.connect.DataSourceProvider;
import io.github.flinkdb2.internal.jdbc.SessionFactory;
import io.github.flinkdb2.testkit.EmbeddedDb2;
import io.github.flinkdb2.testkit.internal.jdbc.ResultRows;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import javax.sql.XAConnection;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.apache.flink.util.function.FunctionWithException;

/** A database that IBM's driver reaches, with the helpers that {@link EmbeddedDb2} has. */
public class JccDatabase {

    private final String url;
    private final String username;
    private final String password;

    public JccDatabase(String url, String username, String password) {
        this.url = url;
        this.username = username;
        this.password = password;
    }

    public String url() {
        return url;
    }

    public String username() {
        return username;
    }

    public String password() {
        return password;
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(url, username, password);
    }

    /** Configured by the connector, as only it can turn a URL into an XA data source. */
    public XAConnection connectXa() throws SQLException {
        Properties login = new Properties();
        login.setProperty("user", username);
        login.setProperty("password", password);
        DataSourceProvider provider = SessionFactory.providerFor(url, getClass().getClassLoader());
        return provider.createXaDataSource(url, login).getXAConnection();
    }

    public void execute(String... sql) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            for (String text : sql) {
                statement.execute(text);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    public List<List<Object>> query(String sql) {
        try (Connection connection = connect()) {
            return ResultRows.query(connection, sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    public List<Xid> inDoubt() {
        return withXa(
                resource -> {
                    Xid[] found = resource.recover(XAResource.TMSTARTRSCAN | XAResource.TMENDRSCAN);
                    return found == null ? List.of() : List.of(found);
                });
    }

    public void rollBackInDoubt() {
        for (Xid xid : inDoubt()) {
            withXa(
                    resource -> {
                        resource.rollback(xid);
                        return null;
                    });
        }
    }

    private <T> T withXa(FunctionWithException<XAResource, T, XAException> work) {
        try {
            XAConnection connection = connectXa();
            try {
                return work.apply(connection.getXAResource());
            } finally {
                connection.close();
            }
        } catch (SQLException | XAException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }
}
