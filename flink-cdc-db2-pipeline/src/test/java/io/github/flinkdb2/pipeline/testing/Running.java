// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.flinkdb2.testkit.EmbeddedDb2;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.awaitility.core.TerminalFailureException;

/** A command that runs in the background. */
public abstract class Running implements AutoCloseable {
    public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("test.patience", 180));

    /** Standard output and standard error so far. */
    public abstract String output();

    protected abstract CompletableFuture<Integer> exit();

    /** Does what Ctrl-C does. */
    protected abstract void interrupt();

    public boolean hasEnded() {
        return exit().isDone();
    }

    public int exitCode() {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(20))
                .untilAsserted(() -> assertThat(exit()).as(this::output).isDone());
        return exit().join();
    }

    /** Waits for the end, and gives the output. */
    public String endsWith(int exitCode) {
        assertThat(exitCode()).as(this::output).isEqualTo(exitCode);
        return output();
    }

    public String stop() {
        return stopWith(0);
    }

    public String stopWith(int exitCode) {
        interrupt();
        return endsWith(exitCode);
    }

    /** Repeats the assertion until it holds, for as long as the command runs. */
    public void until(org.awaitility.core.ThrowingRunnable assertion) {
        until(PATIENCE, assertion);
    }

    public void until(Duration patience, org.awaitility.core.ThrowingRunnable assertion) {
        try {
            await().atMost(patience)
                    .pollInterval(Duration.ofMillis(100))
                    .ignoreExceptions()
                    .failFast(exit()::isDone)
                    .untilAsserted(assertion);
        } catch (TerminalFailureException | org.awaitility.core.ConditionTimeoutException e) {
            throw new AssertionError(e.getMessage() + "\nThe command printed:\n" + output(), e);
        }
    }

    public void untilOutputHas(String text) {
        until(() -> assertThat(output()).contains(text));
    }

    public void untilRows(EmbeddedDb2 db2, String sql, String... rows) {
        until(() -> assertThat(Db2Rows.of(db2, sql)).containsExactlyInAnyOrder(rows));
    }

    @Override
    public void close() {
        interrupt();
        exitCode();
    }
}
