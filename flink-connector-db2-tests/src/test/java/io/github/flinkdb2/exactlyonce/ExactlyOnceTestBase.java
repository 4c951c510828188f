// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.exactlyonce;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.Db2Sink;
import io.github.flinkdb2.internal.admin.SinkInspector;
import io.github.flinkdb2.internal.commit.xa.BranchId;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.support.TestDatabase;
import io.github.flinkdb2.testkit.Fault;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;

/** An exactly-once job over a workload, and the checks that every test ends with. */
abstract class ExactlyOnceTestBase {
    @RegisterExtension final TestDatabase db = new TestDatabase();

    /** {@link BothProtocols} sets it. */
    @Parameter Delivery protocol = Delivery.XA;

    SinkJob job;
    Workload workload;

    @BeforeEach
    void createJob() {
        job = newJob();
        workload = Workload.mixed();
    }

    @AfterEach
    void closeJob() {
        job.close();
    }

    SinkJob newJob() {
        return new SinkJob(db)
                .delivery(protocol)
                .set(Db2SinkOptions.FLUSH_INTERVAL, Duration.ofMillis(20))
                .set(Db2SinkOptions.LOCK_TIMEOUT, Duration.ofSeconds(20));
    }

    void send(int changes) {
        job.sendAll(workload.next(changes));
    }

    /**
     * Keeps the keys hot until the condition holds. It slows down, or a slow job would never catch
     * up.
     */
    void sendUntil(Callable<Boolean> condition) {
        AtomicInteger rounds = new AtomicInteger();
        job.awaitThat(
                () -> {
                    send(rounds.incrementAndGet() <= 15 ? 40 : 1);
                    return condition.call();
                });
    }

    void sendThroughCheckpoints(int count) {
        long target = job.awaitRunning().completedCheckpoints() + count;
        sendUntil(() -> job.completedCheckpoints() >= target);
    }

    /**
     * Crashes while a transaction is prepared, or rows are staged, whose checkpoint can never
     * complete.
     */
    void crashWhilePrepared() {
        job.awaitThat(this::tryToHoldAPreparedTransaction).crash().releaseCheckpoints();
    }

    /**
     * A checkpoint prepares nothing if no row was written since the one before, and no other starts
     * while it is held. So each try has a limit, and the next one releases that checkpoint.
     */
    private boolean tryToHoldAPreparedTransaction() {
        job.releaseCheckpoints().holdCheckpoints();
        Instant limit = Instant.now().plusSeconds(2);
        sendUntil(() -> isPreparedForAHeldCheckpoint() || Instant.now().isAfter(limit));
        return isPreparedForAHeldCheckpoint();
    }

    private boolean isPreparedForAHeldCheckpoint() {
        return db.waitingCommits().stream()
                .anyMatch(begunAfter -> begunAfter >= job.lastCheckpointNotHeld());
    }

    /** For a fault in recovery, which has a prepared transaction to find and roll back. */
    void crashUntilFired(Fault fault) {
        crashWhilePrepared();
        sendUntil(() -> fault.fired() > 0);
    }

    long count(String table) {
        return ((Number) db.query("SELECT COUNT(*) FROM " + table).get(0).get(0)).longValue();
    }

    void finishAndCheck() {
        settleAndFinish();
        check();
    }

    /** Ends the input once the latest barrier is not that of a savepoint or a failed checkpoint. */
    void settleAndFinish() {
        long before = job.awaitRead().completedCheckpoints();
        job.awaitThat(() -> job.completedCheckpoints() > before + 1).finish();
    }

    Set<BranchId> inDoubt() {
        return db.inDoubt().stream()
                .map(xid -> BranchId.decode(xid).orElseThrow())
                .collect(Collectors.toSet());
    }

    /** Does what an operator does with db2-sync transactions. */
    void byHand(Consumer<SinkInspector> action) {
        try (SinkInspector inspector =
                SinkInspector.connect(
                        Db2Sink.builder()
                                .setUrl(db.url())
                                .setUsername(db.username())
                                .setPassword(db.password())
                                .setTransactionalIdPrefix("job")
                                .buildConfig())) {
            action.accept(inspector);
        }
    }

    void check() {
        workload.model.assertEquals(db);
        assertNothingIsLeft();
        assertThat(db.stagingTables()).as("staging tables").isEmpty();
    }

    void assertNothingIsLeft() {
        assertThat(db.waitingCommits()).as("branches in doubt and staged rows").isEmpty();
        assertNothingIsLocked();
    }

    void assertNothingIsLocked() {
        assertThat(db.inDoubt()).as("branches in doubt").isEmpty();
        if (db.isEmbedded()) {
            SinkJob.eventually()
                    .untilAsserted(
                            () ->
                                    assertThat(db.embedded().openConnections())
                                            .as("connections")
                                            .isZero());
            assertThat(db.embedded().unfinishedBranches()).as("unfinished branches").isZero();
        }
    }

    void assertUndisturbed() {
        assertThat(job.restarts()).as("restarts").isZero();
        if (db.isEmbedded()) {
            assertThat(db.embedded().lockTimeouts()).as("lock timeouts").isZero();
        }
    }
}
