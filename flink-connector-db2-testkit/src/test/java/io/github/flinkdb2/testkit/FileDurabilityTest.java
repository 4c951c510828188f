// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit;

import static io.github.flinkdb2.testkit.EmbeddedDb2TestBase.branch;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.testkit.internal.engine.XidValue;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.sql.XAConnection;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Copies a database file while several threads prepare and commit in it. A copy holds what a kill
 * at that moment would leave, and is much quicker to get.
 */
class FileDurabilityTest {
    private static final int THREADS = 4;
    private static final int ROWS = 200;
    private static final int TRANSACTIONS = 60;

    private final AtomicInteger lastNumber = new AtomicInteger();
    private final BlockingQueue<Integer> justPrepared = new LinkedBlockingQueue<>();

    @TempDir Path folder;

    @RepeatedTest(2)
    void everyPreparedTransactionSurvivesWhole() throws Exception {
        List<Integer> prepared = copyAfterEachPrepare();

        for (int i = 0; i < prepared.size(); i++) {
            try (EmbeddedDb2 copy = EmbeddedDb2.at(folder.resolve("copy" + i))) {
                XAResource resource = copy.connectXa().getXAResource();
                for (Xid xid : copy.inDoubt()) {
                    resource.commit(xid, false);
                }
                List<List<Object>> sizes = copy.query("SELECT TX, COUNT(*) FROM T GROUP BY TX");
                assertThat(sizes)
                        .extracting(row -> row.get(0))
                        .containsAll(prepared.subList(0, i + 1));
                assertThat(sizes).extracting(row -> row.get(1).toString()).containsOnly("" + ROWS);
            }
        }
    }

    /** The format id in the transaction's name is no int, so the last step of opening fails. */
    @Test
    void aFileThatFailsToOpenIsReleased() throws SQLException {
        Path file = folder.resolve("foreign");
        try (Connection h2 = DriverManager.getConnection("jdbc:h2:async:" + file, "sa", "");
                Statement statement = h2.createStatement()) {
            statement.execute("CREATE TABLE T (N INT)");
            h2.setAutoCommit(false);
            statement.execute("INSERT INTO T VALUES (1)");
            statement.execute("PREPARE COMMIT \"XID:99999999999:01:ff\"");

            assertThatThrownBy(() -> EmbeddedDb2.at(file)).hasMessageContaining("99999999999");

            try (ResultSet sessions =
                    statement.executeQuery("SELECT COUNT(*) FROM INFORMATION_SCHEMA.SESSIONS")) {
                sessions.next();
                assertThat(sessions.getInt(1)).isOne();
            }
        }
    }

    /** Returns the transactions in the order in which their prepare calls returned. */
    private List<Integer> copyAfterEachPrepare() throws Exception {
        List<Integer> prepared = new ArrayList<>();
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try (EmbeddedDb2 db = EmbeddedDb2.at(folder.resolve("db"))) {
            db.execute("CREATE TABLE T (TX INT NOT NULL, N INT NOT NULL, PRIMARY KEY (TX, N))");
            List<Future<?>> writers = new ArrayList<>();
            for (int i = 0; i < THREADS; i++) {
                writers.add(threads.submit(() -> write(db.connectXa())));
            }
            for (int i = 0; i < TRANSACTIONS; i++) {
                prepared.add(justPrepared.poll(1, MINUTES));
                Files.copy(folder.resolve("db.mv.db"), folder.resolve("copy" + i + ".mv.db"));
            }
            for (Future<?> writer : writers) {
                writer.get();
            }
        } finally {
            threads.shutdownNow();
        }
        return prepared;
    }

    private Void write(XAConnection connection) throws Exception {
        for (int i = 0; i < TRANSACTIONS / THREADS; i++) {
            int number = lastNumber.incrementAndGet();
            Xid xid = XidValue.parse("XID:7:%08x:ff".formatted(number)).orElseThrow();
            XAResource resource = branch(connection, xid, insert(number));
            resource.prepare(xid);
            justPrepared.add(number);
            resource.commit(xid, false);
        }
        return null;
    }

    private static String insert(int number) {
        return IntStream.range(0, ROWS)
                .mapToObj(row -> "(%d, %d)".formatted(number, row))
                .collect(Collectors.joining(", ", "INSERT INTO T VALUES ", ""));
    }
}
