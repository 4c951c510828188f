// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.jdbc;

import io.github.flinkdb2.connect.DataSourceProvider;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.config.ConnectionConfig;
import io.github.flinkdb2.internal.sql.Db2Limits;
import java.sql.SQLException;
import java.util.Properties;
import java.util.ServiceLoader;
import javax.sql.CommonDataSource;
import javax.sql.DataSource;
import javax.sql.XAConnection;
import javax.sql.XADataSource;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** Opens connections with finite timeouts, from the URL or from the user's data sources. */
@Internal
public final class SessionFactory {
    private final ConnectionConfig config;
    private final SecretMask secrets;
    private final ClassLoader userClassLoader = Thread.currentThread().getContextClassLoader();

    private @Nullable DataSource dataSource;
    private @Nullable XADataSource xaDataSource;

    SessionFactory(ConnectionConfig config) {
        this.config = config;
        this.secrets = new SecretMask(config.url, properties());
    }

    /** Rejects a malformed or unsupported URL. It needs neither the driver nor the server. */
    public static void checkUrl(String url) {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        if (providerFor(url.strip(), loader) instanceof IbmDataSourceProvider) {
            Db2Url.parse(url);
        }
    }

    /** The database's address, without properties or login. */
    public static String describe(ConnectionConfig config) {
        String url = config.url.isEmpty() ? "db2" : config.url;
        return url.startsWith(Db2Url.SCHEME)
                ? Db2Url.parse(url).toString()
                : url.replaceFirst("^jdbc:", "").replaceFirst("(?is)(;|[:?&]\\w+=).*", "");
    }

    /** Opens a connection for local transactions, in auto-commit mode. */
    Db2Session open() throws SQLException {
        if (config.url.isEmpty() && config.dataSource == null) {
            return openXa();
        }
        try {
            return setUp(new Db2Session(dataSource().getConnection(), null));
        } catch (SQLException e) {
            throw secrets.mask(e);
        }
    }

    /** Opens a connection for XA transactions. Between them it is in auto-commit mode. */
    Db2Session openXa() throws SQLException {
        XAConnection xa = null;
        try {
            xa = xaDataSource().getXAConnection();
            return setUp(new Db2Session(xa.getConnection(), xa));
        } catch (SQLException e) {
            if (xa != null) {
                IOUtils.closeQuietly(xa::close);
            }
            throw secrets.mask(e);
        }
    }

    private Db2Session setUp(Db2Session session) throws SQLException {
        try {
            checkPlatform(session.connection().getMetaData().getDatabaseProductVersion());
            session.connection().setAutoCommit(true);
            session.setSocketTimeout(config.socketTimeout);
            session.setLockTimeout(config.lockTimeout);
            return session;
        } catch (SQLException | RuntimeException e) {
            session.close();
            throw e;
        }
    }

    /** Rejects z/OS and IBM i, which would otherwise fail obscurely on a missing catalog view. */
    private static void checkPlatform(String version) {
        // The driver of the IBM Toolbox gives a version such as "07.05.0000 V7R5m0".
        if (version.matches("(DSN|QSQ|[0-9.]+ V\\d+R\\d).*")) {
            throw new BadInputException(
                    "The server is "
                            + version
                            + ". Db2 for z/OS and Db2 for IBM i are not supported yet. Use Db2 for"
                            + " Linux, UNIX and Windows.");
        }
    }

    private DataSource dataSource() throws SQLException {
        if (dataSource == null) {
            dataSource =
                    config.dataSource != null
                            ? config.dataSource.get()
                            : withLoginTimeout(
                                    provider().createDataSource(config.url, properties()));
        }
        return dataSource;
    }

    private XADataSource xaDataSource() throws SQLException {
        if (xaDataSource == null) {
            xaDataSource =
                    config.xaDataSource != null
                            ? config.xaDataSource.get()
                            : withLoginTimeout(
                                    provider().createXaDataSource(config.url, properties()));
        }
        return xaDataSource;
    }

    /** A copy, so that a provider cannot change what later logins and the masking rely on. */
    private Properties properties() {
        return (Properties) config.properties.clone();
    }

    private DataSourceProvider provider() {
        return providerFor(config.url, userClassLoader);
    }

    private <S extends CommonDataSource> S withLoginTimeout(S source) throws SQLException {
        if (source.getLoginTimeout() == 0) {
            source.setLoginTimeout(Db2Limits.wholeSeconds(config.checkTimeout));
        }
        return source;
    }

    /** IBM's provider is not loaded as a service, because a fat jar may lose service files. */
    public static DataSourceProvider providerFor(String url, ClassLoader loader) {
        DataSourceProvider ibm = new IbmDataSourceProvider();
        if (ibm.accepts(url)) {
            return ibm;
        }
        for (DataSourceProvider provider : ServiceLoader.load(DataSourceProvider.class, loader)) {
            if (provider.accepts(url)) {
                return provider;
            }
        }
        throw new IllegalArgumentException(
                "The url must start with jdbc:db2://, or with jdbc:db2-embedded: where"
                        + " flink-connector-db2-testkit is on the class path.");
    }
}
