// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.exactlyonce;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.options.Db2SinkOptions;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;

/** The end of the input, where it meets the locks of XA transactions. */
class EndUnderXaITCase extends ExactlyOnceTestBase {

    /** Flink aborts the checkpoint under way when it is told to stop. */
    @Test
    void aDrainDuringACheckpointFailsWithoutWaitingAndCanBeRepeated() {
        job.manualCheckpoints()
                .allowRestarts(2)
                .set(Db2SinkOptions.LOCK_TIMEOUT, Duration.ofMinutes(4))
                .start();
        send(200);
        job.holdCheckpoints().startCheckpoint();
        job.awaitThat(() -> db.inDoubt().size() == 1);
        send(200);
        job.awaitRead();

        CompletableFuture<String> stop =
                CompletableFuture.supplyAsync(() -> job.stopWithSavepoint(true));

        job.awaitThat(() -> stop.isCompletedExceptionally() && job.restarts() > 0)
                .releaseCheckpoints();
        job.awaitRunning().awaitRead().stopWithSavepoint(true);
        check();
    }

    @Test
    void aDrainRightAfterASavepointFailsInTimeAndLosesNothing() {
        job.manualCheckpoints()
                .allowRestarts(2)
                .set(Db2SinkOptions.LOCK_TIMEOUT, Duration.ofSeconds(1))
                .start();
        send(200);
        job.awaitRead().savepoint();
        send(200);

        assertThatThrownBy(() -> job.awaitRead().stopWithSavepoint(true))
                .isInstanceOf(CompletionException.class);

        job.awaitThat(() -> job.restarts() > 0).awaitRunning().awaitRead().stopWithSavepoint(true);
        check();
    }
}
