// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.production;

import io.github.flinkdb2.connect.DataSourceProvider;
import io.github.flinkdb2.testkit.EmbeddedDataSourceProvider;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import javax.sql.XADataSource;

/**
 * The embedded database behind a driver whose connection errors quote the whole URL and every
 * property.
 */
public final class EchoingProvider implements DataSourceProvider {
    static final String PREFIX = "jdbc:echo:";

    /** How many of the next connections fail. */
    static final AtomicInteger REFUSALS = new AtomicInteger();

    @Override
    public boolean accepts(String url) {
        return url.startsWith(PREFIX);
    }

    @Override
    public DataSource createDataSource(String url, Properties properties) throws SQLException {
        return new EmbeddedDataSourceProvider()
                .createDataSource(unwrap(url, properties), properties);
    }

    @Override
    public XADataSource createXaDataSource(String url, Properties properties) throws SQLException {
        return new EmbeddedDataSourceProvider()
                .createXaDataSource(unwrap(url, properties), properties);
    }

    private static String unwrap(String url, Properties properties) throws SQLException {
        if (REFUSALS.getAndDecrement() > 0) {
            throw new SQLException(
                    "cannot reach " + url + " with " + properties,
                    "08001",
                    -4499,
                    new IOException(url + properties));
        }
        return url.substring(PREFIX.length()).replaceFirst(":password=.*", "");
    }
}
