// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.connect.DataSourceProvider;
import io.github.flinkdb2.internal.jdbc.SessionFactory;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAccumulator;
import javax.sql.DataSource;
import javax.sql.XAConnection;
import javax.sql.XADataSource;

/** Counts the connections and statements that a job in this JVM holds open, with any driver. */
final class JdbcResourceCounter {
    private static volatile JdbcResourceCounter current = new JdbcResourceCounter();

    private final Set<Object> connections = ConcurrentHashMap.newKeySet();
    private final LongAccumulator peakConnections = new LongAccumulator(Math::max, 0);
    private final LongAccumulator peakStatements = new LongAccumulator(Math::max, 0);

    private JdbcResourceCounter() {}

    static JdbcResourceCounter startCounting() {
        current = new JdbcResourceCounter();
        return current;
    }

    static DataSource dataSource(DatabaseLogin login) {
        try {
            DataSource source = provider(login).createDataSource(login.url(), properties(login));
            return (DataSource) current.watch(DataSource.class, source, Set.of(), () -> {});
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    static XADataSource xaDataSource(DatabaseLogin login) {
        try {
            XADataSource source =
                    provider(login).createXaDataSource(login.url(), properties(login));
            return (XADataSource) current.watch(XADataSource.class, source, Set.of(), () -> {});
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    long peakConnections() {
        return peakConnections.get();
    }

    long peakStatements() {
        return peakStatements.get();
    }

    private static DataSourceProvider provider(DatabaseLogin login) {
        return SessionFactory.providerFor(login.url(), JdbcResourceCounter.class.getClassLoader());
    }

    private static Properties properties(DatabaseLogin login) {
        Properties properties = new Properties();
        properties.setProperty("user", login.username());
        properties.setProperty("password", login.password());
        return properties;
    }

    /**
     * @param statements the open statements of the connection that the target belongs to
     */
    private Object watch(Class<?> type, Object target, Set<Object> statements, Runnable onClose) {
        return Proxy.newProxyInstance(
                JdbcResourceCounter.class.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> {
                    Object result;
                    try {
                        result = method.invoke(target, arguments);
                    } catch (InvocationTargetException e) {
                        throw requireNonNull(e.getCause());
                    }
                    Class<?> returned = method.getReturnType();
                    if (method.getName().equals("close") || method.getName().equals("abort")) {
                        onClose.run();
                    } else if (returned == XAConnection.class
                            || (returned == Connection.class && type == DataSource.class)) {
                        Runnable closed = open(connections, peakConnections);
                        return watch(returned, result, ConcurrentHashMap.newKeySet(), closed);
                    } else if (returned == Connection.class && type == XAConnection.class) {
                        return watch(returned, result, statements, () -> {});
                    } else if (Statement.class.isAssignableFrom(returned)) {
                        Runnable closed = open(statements, peakStatements);
                        return watch(returned, result, statements, closed);
                    }
                    return result;
                });
    }

    /** Counts one more open handle, and returns the action that counts it as closed. */
    private static Runnable open(Set<Object> handles, LongAccumulator peak) {
        Object handle = new Object();
        handles.add(handle);
        peak.accumulate(handles.size());
        return () -> handles.remove(handle);
    }
}
