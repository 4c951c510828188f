// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import static io.github.flinkdb2.support.SinkJob.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.support.JccDatabase;
import io.github.flinkdb2.support.SinkJob;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.net.ServerSocketFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * Gives each test an empty Derby database, which IBM's driver reaches through a relay of the test's
 * own. The driver takes that relay for Db2 for Linux, UNIX and Windows.
 */
abstract class DriverTest {

    static final String PASSWORD = "open-sesame";

    static DerbyProcess derby;

    final LuwPose luw = new LuwPose();

    Relay relay;

    /** The test's own way in, which no cut touches and no count includes. */
    JccDatabase db;

    private final List<SinkJob> jobs = new ArrayList<>();
    private Relay ownRelay;
    private DerbyMerges merges;

    @BeforeAll
    static void startDerby(@TempDir Path home) {
        derby = new DerbyProcess(home);
        derby.start();
    }

    @AfterAll
    static void killDerby() {
        derby.kill();
    }

    @BeforeEach
    void openRelays() throws IOException {
        ownRelay =
                new Relay(ServerSocketFactory.getDefault(), derby::port, DerbyDialect::translate);
        // Derby lets only the login that started a branch finish it.
        db = new JccDatabase(ownRelay.url(), "flink", PASSWORD);
        merges = new DerbyMerges(db);
        relay = openRelay(ServerSocketFactory.getDefault());
    }

    Relay openRelay(ServerSocketFactory sockets) throws IOException {
        return new Relay(
                sockets, derby::port, sql -> merges.translate(translate(sql)), Optional.of(luw));
    }

    String translate(String sql) {
        return DerbyDialect.translate(sql);
    }

    @AfterEach
    void checkNothingIsLeftAndClean() throws IOException {
        try {
            jobs.forEach(SinkJob::close);
            eventually().untilAsserted(() -> assertThat(relay.openConnections()).isZero());
            assertThat(db.inDoubt()).isEmpty();
        } finally {
            relay.close();
            db.rollBackInDoubt();
            merges.dropAll();
            for (List<Object> table : db.query("SELECT TABSCHEMA, TABNAME FROM SYSCAT.TABLES")) {
                db.execute("DROP TABLE \"" + table.get(0) + "\".\"" + table.get(1) + "\"");
            }
            db.execute("DELETE FROM DB2CAT.REMARKS");
            ownRelay.close();
        }
    }

    /** A job with two writers that reaches Derby through the relay. */
    SinkJob job(Delivery delivery) {
        return jobWithoutUrl(delivery)
                .sink(sink -> sink.setUrl(relay.url()).setUsername("flink").setPassword(PASSWORD));
    }

    SinkJob jobWithoutUrl(Delivery delivery) {
        SinkJob job =
                new SinkJob()
                        .parallelism(2)
                        .delivery(delivery)
                        .checkpointEvery(Duration.ofMillis(50));
        jobs.add(job);
        return job;
    }

    /** Runs the events to their end in ten parts, with a completed checkpoint after each. */
    static void runInTenParts(SinkJob job, List<?> events) {
        job.start();
        for (int part = 0; part < 10; part++) {
            job.sendAll(events.subList(events.size() * part / 10, events.size() * (part + 1) / 10))
                    .awaitRead();
            long completed = job.completedCheckpoints();
            job.awaitThat(() -> job.completedCheckpoints() > completed + 1);
        }
        job.finish();
    }

    /**
     * For a job that has stopped for good, whose prepared branches are the operator's to settle.
     */
    void rollBackWhatTheJobLeft() {
        eventually().until(() -> relay.openConnections() == 0);
        db.rollBackInDoubt();
    }
}
