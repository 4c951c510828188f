// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.exactlyonce;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.support.Delivery;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** A job moves from one protocol to the other. */
@BothProtocols
class ProtocolChangeITCase extends ExactlyOnceTestBase {

    private Delivery other() {
        return protocol == Delivery.XA ? Delivery.STAGED : Delivery.XA;
    }

    @Test
    void itIsRefusedWithoutADrainAndWorksByTheStepsInTheMessage() {
        send(200);
        String savepoint =
                job.parallelism(2)
                        .manualCheckpoints()
                        .allowRestarts(3)
                        .start()
                        .awaitRead()
                        .savepoint();
        job.cancel();
        send(200);
        assertThat(job.delivery(other()).restore(savepoint).awaitFailure())
                .hasMessageContainingAll(
                        "sink.commit-protocol was " + protocol.name().toLowerCase(Locale.ROOT),
                        "flink stop --drain");
        assertThat(job.restarts()).isZero();

        String drained =
                job.delivery(protocol).restore(savepoint).awaitRead().stopWithSavepoint(true);
        check();
        send(200);
        job.delivery(other()).parallelism(3).restore(drained).checkpoint();
        send(200);
        job.finish();
        check();
    }
}
