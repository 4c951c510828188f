// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.connect;

import java.sql.SQLException;
import java.util.Properties;
import java.util.ServiceLoader;
import javax.sql.DataSource;
import javax.sql.XADataSource;
import org.apache.flink.annotation.Internal;

/**
 * Makes data sources for one kind of URL. Implementations are found through {@link ServiceLoader}.
 * The properties hold {@code user}, {@code password} and the sink's {@code properties.*}.
 */
@Internal
public interface DataSourceProvider {

    boolean accepts(String url);

    DataSource createDataSource(String url, Properties properties) throws SQLException;

    XADataSource createXaDataSource(String url, Properties properties) throws SQLException;
}
