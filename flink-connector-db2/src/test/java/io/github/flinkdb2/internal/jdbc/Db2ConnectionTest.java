// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.Db2Sink;
import io.github.flinkdb2.internal.config.ConnectionConfig;
import io.github.flinkdb2.options.Db2SinkOptions;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class Db2ConnectionTest {
    private final ConnectionConfig config =
            Db2Sink.builder()
                    .setUrl("jdbc:db2://127.0.0.1/SAMPLE")
                    .set(Db2SinkOptions.CHECK_TIMEOUT, Duration.ofMillis(6500))
                    .buildConfig()
                    .connection();
    private final List<Object> checkTimeouts = new ArrayList<>();
    private boolean alive = true;

    private Db2Session open() {
        return new Db2Session(
                (Connection)
                        Proxy.newProxyInstance(
                                getClass().getClassLoader(),
                                new Class<?>[] {Connection.class},
                                (proxy, method, args) -> {
                                    if (method.getName().equals("isValid")) {
                                        checkTimeouts.add(args[0]);
                                    }
                                    return method.getName().equals("isClosed") ? !alive : alive;
                                }),
                null);
    }

    @Test
    void anIdleConnectionIsCheckedAndReplacedIfDead() throws SQLException {
        Db2Connection database =
                new Db2Connection(config, this::open, new CountDownLatch(1), Duration.ZERO);
        Db2Session first = database.session();
        assertThat(database.session()).isSameAs(first);

        alive = false;

        assertThat(database.session()).isNotSameAs(first);
        assertThat(checkTimeouts).containsExactly(7, 7);
    }

    @Test
    void aBusyConnectionIsNotChecked() throws SQLException {
        Db2Connection database =
                new Db2Connection(config, this::open, new CountDownLatch(1), Duration.ofDays(1));

        assertThat(database.session()).isSameAs(database.session());
        assertThat(checkTimeouts).isEmpty();
    }
}
