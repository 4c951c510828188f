// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.production;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import java.time.Duration;
import java.util.List;
import javax.transaction.xa.XAException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Flushes, retries, a small log and metrics. */
class UnattendedITCase extends ProductionTestBase {

    @EveryDelivery
    void countersAreExactThroughARetry(Delivery delivery) {
        Fault cut = db.embedded().faults().after(Call.WRITE).matching("\"OTHERS\"").cut();

        with("sink.buffer-flush.interval=0")
                .delivery(delivery)
                .manualCheckpoints()
                .sendAll(inserts(ITEMS, 0, 60))
                .sendAll(inserts(items("others"), 0, 40))
                .run();

        assertThat(cut.fired()).isOne();
        assertThat(List.of(count("APP.ITEMS"), count("APP.OTHERS"))).containsExactly(60L, 40L);
        assertThat(job.metric("numRecordsSend")).isEqualTo(100);
        assertThat(job.metric("APP.ITEMS.numUpserts")).isEqualTo(60);
        assertThat(job.metric("APP.OTHERS.numUpserts")).isEqualTo(40);
        assertThat(job.metric("numBytesSend")).isPositive();
    }

    @Test
    void flushAndCommitTimesAndDeletesAreReported() {
        db.embedded()
                .faults()
                .before(Call.WRITE)
                .matching("DELETE FROM \"APP\"")
                .delay(Duration.ofMillis(30));
        db.embedded()
                .faults()
                .before(Call.COMMIT)
                .matching("DELETE FROM \"APP\"")
                .delay(Duration.ofMillis(30));

        with("sink.buffer-flush.interval=0")
                .exactlyOnce()
                .manualCheckpoints()
                .run(delete(ITEMS, 1, null));

        assertThat(job.metric("APP.ITEMS.numDeletes")).isOne();
        assertThat(List.of("flushTimeMs", "currentSendTime", "commitTimeMs"))
                .allSatisfy(gauge -> assertThat(job.metric(gauge)).isGreaterThanOrEqualTo(30));
    }

    @ParameterizedTest
    @ValueSource(strings = {"max-rows=10", "max-bytes=1 kb", "interval=50 ms"})
    void eachLimitFlushesByItself(String limit) {
        with(
                        "sink.buffer-flush.interval=0",
                        "sink.buffer-flush.max-rows=0",
                        "sink.buffer-flush." + limit)
                .withoutCheckpoints()
                .start();

        job.sendAll(inserts(ITEMS, 0, 10)).awaitThat(() -> job.metric("numRecordsSend") > 0);

        assertThat(count("APP.ITEMS")).isPositive();
    }

    @ParameterizedTest
    @CsvSource({"-911, 3", "-551, 1"})
    void onlyTransientErrorsAreRetriedAndOnlySoOften(int code, int tries) {
        Fault fault = db.embedded().faults().before(Call.WRITE).times(100).fail(code);

        assertThat(with("sink.max-retries=2").runToFailure(insert(ITEMS, 1, "a")))
                .hasMessageContainingAll("APP.ITEMS", "SQLCODE=" + code);
        assertThat(fault.fired()).isEqualTo(tries);
    }

    @Test
    void aCommitIsTriedAsOftenAsAllowed() {
        Fault fault =
                db.embedded()
                        .faults()
                        .before(Call.COMMIT)
                        .matching("MERGE")
                        .times(4)
                        .failXa(XAException.XAER_RMFAIL);

        with("sink.max-commit-attempts=5").exactlyOnce().run(insert(ITEMS, 1, "a"));

        assertThat(fault.fired()).isEqualTo(4);
        assertThat(rows("APP.ITEMS")).containsExactly("1|a");
    }

    @ParameterizedTest
    @EnumSource(names = {"AT_LEAST_ONCE", "XA"})
    void aLoadThatTheLogCannotHoldEndsWithAdviceAndIsNotReplayedForEver(Delivery delivery) {
        db.embedded().setLogLimit(500);

        Db2SinkException failure =
                with("sink.buffer-flush.interval=0", "sink.bad-rows=skip")
                        .delivery(delivery)
                        .manualCheckpoints()
                        .allowRestarts(1000)
                        .sendAll(inserts(ITEMS, 0, 2000))
                        .runToFailure();

        assertThat(failure)
                .hasMessageContainingAll(
                        "APP.ITEMS",
                        "SQLCODE=-964",
                        "Checkpoint more often",
                        "sink.buffer-flush.max-rows",
                        "logfilsiz");
        assertThat(job.restarts()).isOne();
    }

    @Test
    void smallerFlushesGetThatLoadThrough() {
        db.embedded().setLogLimit(500);

        with("sink.buffer-flush.max-rows=400")
                .manualCheckpoints()
                .sendAll(inserts(ITEMS, 0, 2000))
                .run();

        assertThat(count("APP.ITEMS")).isEqualTo(2000);
    }
}
