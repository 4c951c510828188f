// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.github.flinkdb2.testkit.internal.engine.XidValue;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import javax.sql.XAConnection;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;

/** A fresh embedded database for each test, and ways to ask about its errors. */
abstract class EmbeddedDb2TestBase {

    final EmbeddedDb2 db = EmbeddedDb2.inMemory();

    @AfterEach
    void closeDatabase() {
        db.close();
    }

    static Xid xid(int number) {
        return XidValue.parse("XID:7:%02x:ff".formatted(number)).orElseThrow();
    }

    static int run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.executeUpdate(sql);
        }
    }

    /** Leaves a branch ended that has run the statement. */
    static XAResource branch(XAConnection xa, Xid xid, String sql) throws Exception {
        XAResource resource = xa.getXAResource();
        resource.start(xid, XAResource.TMNOFLAGS);
        run(xa.getConnection(), sql);
        resource.end(xid, XAResource.TMSUCCESS);
        return resource;
    }

    Connection transaction() throws SQLException {
        Connection connection = db.connect();
        connection.setAutoCommit(false);
        return connection;
    }

    /** A connection that gives up on a lock at once. */
    Connection impatient() throws SQLException {
        Connection connection = db.connect();
        run(connection, "SET CURRENT LOCK TIMEOUT 0");
        return connection;
    }

    Object value(String sql) {
        return db.query(sql).get(0).get(0);
    }

    static int sqlCode(ThrowingCallable call) {
        Throwable error = catchThrowable(call);
        Throwable cause = error instanceof IllegalStateException ? error.getCause() : error;
        assertThat(cause).isInstanceOf(SQLException.class);
        return ((SQLException) cause).getErrorCode();
    }

    static int xaCode(ThrowingCallable call) {
        Throwable error = catchThrowable(call);
        assertThat(error).isInstanceOf(XAException.class);
        return ((XAException) error).errorCode;
    }

    static List<Integer> chainedCodes(SQLException first) {
        return Stream.iterate(first, Objects::nonNull, SQLException::getNextException)
                .map(SQLException::getErrorCode)
                .toList();
    }

    /** Starts a call on another thread, and returns once it waits for a lock. */
    static <T> Future<T> blocked(Callable<T> call) {
        java.util.concurrent.FutureTask<T> task = new java.util.concurrent.FutureTask<>(call);
        new Thread(task).start();
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(3))
                .until(() -> task.isDone() || someoneWaitsForLock());
        assertThat(task).isNotDone();
        return task;
    }

    private static boolean someoneWaitsForLock() {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(Arrays::stream)
                .anyMatch(frame -> frame.getClassName().endsWith(".LockWait"));
    }
}
