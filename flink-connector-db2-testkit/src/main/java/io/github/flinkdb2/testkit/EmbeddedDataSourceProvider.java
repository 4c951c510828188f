// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit;

import io.github.flinkdb2.connect.DataSourceProvider;
import io.github.flinkdb2.testkit.internal.jdbc.DataSourceHandle;
import io.github.flinkdb2.testkit.internal.jdbc.PartialProxy;
import io.github.flinkdb2.testkit.internal.storage.DataLocation;
import java.sql.SQLException;
import java.util.Properties;
import javax.sql.DataSource;
import javax.sql.XADataSource;
import org.apache.flink.annotation.Internal;

/** Lets the sink reach {@code jdbc:db2-embedded:} URLs. */
@Internal
public final class EmbeddedDataSourceProvider implements DataSourceProvider {

    @Override
    public boolean accepts(String url) {
        return url.startsWith(DataLocation.PREFIX);
    }

    @Override
    public DataSource createDataSource(String url, Properties properties) throws SQLException {
        return PartialProxy.of(
                DataSource.class, new DataSourceHandle(DataLocation.of(url), properties), null);
    }

    @Override
    public XADataSource createXaDataSource(String url, Properties properties) throws SQLException {
        return PartialProxy.of(
                XADataSource.class, new DataSourceHandle(DataLocation.of(url), properties), null);
    }
}
