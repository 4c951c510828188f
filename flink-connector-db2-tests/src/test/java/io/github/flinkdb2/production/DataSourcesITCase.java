// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.production;

import static io.github.flinkdb2.support.TestDatabase.dataSource;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.testkit.EmbeddedDataSourceProvider;
import java.io.Serializable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Properties;
import java.util.Set;
import javax.sql.DataSource;
import javax.sql.XADataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The user's own data sources, and through them drivers that behave unlike the embedded database.
 */
class DataSourcesITCase extends ProductionTestBase {
    private String url;

    @BeforeEach
    void createJobWithoutUrl() {
        url = db.embedded().url();
        job.close();
        job = new SinkJob();
    }

    @Test
    void anXaDataSourceAloneServesExactlyOnce() {
        String address = url;

        job.sink(sink -> sink.setXaDataSource(() -> xaDataSource(address)))
                .exactlyOnce()
                .run(insert(ITEMS, 1, "a"));

        assertThat(rows("APP.ITEMS")).containsExactly("1|a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"DSN13015", "QSQ07050", "07.05.0000 V7R5m0"})
    void zosAndIbmIAreRefusedByName(String version) {
        use(
                (target, method, args) ->
                        method.getName().equals("getDatabaseProductVersion")
                                ? version
                                : method.invoke(target, args));

        assertThat(job.runToFailure(insert(ITEMS, 1, "a")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(version, "not supported yet");
    }

    @Test
    void aBatchThatFailsAsAWholeLosesNoGoodRow() {
        createItems();
        use(
                (target, method, args) -> {
                    try {
                        return method.invoke(target, args);
                    } catch (InvocationTargetException e) {
                        if (!(e.getCause() instanceof BatchUpdateException failure)) {
                            throw e;
                        }
                        // The batch is all that this transaction holds.
                        ((Statement) target).getConnection().rollback();
                        int[] counts = failure.getUpdateCounts();
                        Arrays.fill(counts, Statement.EXECUTE_FAILED);
                        throw new BatchUpdateException("check", "23513", -545, counts);
                    }
                });

        with("sink.bad-rows=skip", "sink.buffer-flush.interval=0")
                .withoutCheckpoints()
                .run(insert(ITEMS, 1, "forbidden"), insert(ITEMS, 2, "b"), insert(ITEMS, 3, "c"));

        assertThat(rows("APP.ITEMS")).containsExactly("2|b", "3|c");
        assertThat(job.metric("numBadRows")).isOne();
    }

    @Test
    void valuesThatTheDriverRefusesAreBadRows() {
        createItems();
        use(
                (target, method, args) -> {
                    if (method.getName().equals("setString") && args[1].equals("text")) {
                        throw new SQLException("Invalid data conversion", "42815", -4461);
                    } else if (method.getName().equals("setString") && args[1].equals("NaN")) {
                        throw new NumberFormatException();
                    }
                    return method.invoke(target, args);
                });

        with("sink.bad-rows=skip")
                .run(
                        insert(ITEMS, 1, "text"),
                        insert(ITEMS, 2, "b"),
                        insert(ITEMS, 3, "NaN"),
                        insert(ITEMS, 4, "d"));

        assertThat(rows("APP.ITEMS")).containsExactly("2|b", "4|d");
        assertThat(job.metric("numBadRows")).isEqualTo(2);
    }

    /** Takes every call to a data source, and to the connections and statements that it gives. */
    private interface Quirk extends Serializable {
        Object call(Object target, Method method, Object[] args) throws Exception;
    }

    private void use(Quirk quirk) {
        String address = url;
        job.sink(
                sink ->
                        sink.setDataSource(
                                () ->
                                        (DataSource)
                                                wrap(
                                                        DataSource.class,
                                                        dataSource(address),
                                                        quirk)));
    }

    private static XADataSource xaDataSource(String url) {
        try {
            return new EmbeddedDataSourceProvider().createXaDataSource(url, new Properties());
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Object wrap(Class<?> type, Object target, Quirk quirk) {
        Set<Class<?>> wrapped =
                Set.of(Connection.class, PreparedStatement.class, DatabaseMetaData.class);
        return Proxy.newProxyInstance(
                DataSourcesITCase.class.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, args) -> {
                    try {
                        Object result = quirk.call(target, method, args);
                        return wrapped.contains(method.getReturnType())
                                ? wrap(method.getReturnType(), result, quirk)
                                : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}
