// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.Db2Sink;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

class Db2AccessTest {
    private static final AtomicInteger CLOSED = new AtomicInteger();

    @Test
    void aConnectionThatFailsToCloseLeavesNoOtherOpen() throws SQLException {
        Db2Access db2 =
                new Db2Access(
                        Db2Sink.builder()
                                .setDataSource(() -> failingToClose(DataSource.class))
                                .buildConfig());
        db2.connection().session();
        db2.newConnection().session();

        db2.close();

        assertThat(CLOSED).hasValue(2);
    }

    /** A pool that throws an unchecked exception when it gets a connection back. */
    private static <T> T failingToClose(Class<T> type) {
        return type.cast(
                Proxy.newProxyInstance(
                        Db2AccessTest.class.getClassLoader(),
                        new Class<?>[] {type},
                        (proxy, method, args) -> {
                            Class<?> result = method.getReturnType();
                            if (type == Connection.class && method.getName().equals("close")) {
                                CLOSED.incrementAndGet();
                                throw new IllegalStateException("The pool is shut down.");
                            } else if (result.isInterface()) {
                                return failingToClose(result);
                            }
                            return result == boolean.class
                                    ? (Object) false
                                    : result == String.class ? "SQL11059" : null;
                        }));
    }
}
