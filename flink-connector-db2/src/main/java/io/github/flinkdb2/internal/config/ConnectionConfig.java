// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.config;

import io.github.flinkdb2.options.Db2SinkOptions;
import java.io.Serializable;
import java.time.Duration;
import java.util.Properties;
import javax.sql.DataSource;
import javax.sql.XADataSource;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.util.function.SerializableSupplier;
import org.jspecify.annotations.Nullable;

/** The options that say how to reach Db2, and how long to wait for it. */
@Internal
public final class ConnectionConfig implements Serializable {
    private static final long serialVersionUID = 1L;

    /** Empty if the user supplied a data source instead. */
    public final String url;

    public final @Nullable SerializableSupplier<? extends DataSource> dataSource;
    public final @Nullable SerializableSupplier<? extends XADataSource> xaDataSource;
    public final Duration lockTimeout;
    public final Duration socketTimeout;
    public final Duration checkTimeout;
    public final Duration retryBackoff;
    public final int maxRetries;

    /** The driver properties, including user and password. */
    public final Properties properties = new Properties();

    public ConnectionConfig(
            Configuration options,
            @Nullable SerializableSupplier<? extends DataSource> dataSource,
            @Nullable SerializableSupplier<? extends XADataSource> xaDataSource) {
        this.url = options.getOptional(Db2SinkOptions.URL).orElse("").strip();
        this.dataSource = dataSource;
        this.xaDataSource = xaDataSource;
        this.lockTimeout = options.get(Db2SinkOptions.LOCK_TIMEOUT);
        this.socketTimeout = options.get(Db2SinkOptions.SOCKET_TIMEOUT);
        this.checkTimeout = options.get(Db2SinkOptions.CHECK_TIMEOUT);
        this.retryBackoff = options.get(Db2SinkOptions.RETRY_BACKOFF);
        this.maxRetries = options.get(Db2SinkOptions.MAX_RETRIES);
        properties.putAll(options.get(Db2SinkOptions.PROPERTIES));
        options.getOptional(Db2SinkOptions.USERNAME)
                .ifPresent(user -> properties.put("user", user));
        options.getOptional(Db2SinkOptions.PASSWORD)
                .ifPresent(password -> properties.put("password", password));
    }

    public boolean offersXa() {
        return !url.isEmpty() || xaDataSource != null;
    }
}
