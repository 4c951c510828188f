// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import static io.github.flinkdb2.support.Delivery.AT_LEAST_ONCE;
import static io.github.flinkdb2.support.Delivery.XA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.support.Delivery;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryITCase extends DriverTest {

    private static final int COUNT = 500;
    private static final int RESTARTS = 20;

    @Test
    void commitsHotKeysOverManyCheckpointsWithoutRestart() throws Exception {
        Cut neverDue = relay.cutBefore(Step.COMMIT, Integer.MAX_VALUE);

        runInTenParts(job(XA), Workload.changes(COUNT));

        Workload.assertWrittenOnce(db, COUNT);
        assertThat(neverDue.stepsSeen()).as("XA commits on the wire").isGreaterThanOrEqualTo(5);
    }

    @ParameterizedTest
    @CsvSource({
        "WRITE, false, 300",
        "WRITE, true, 300",
        "END, false, 4",
        "END, true, 4",
        "PREPARE, false, 4",
        "PREPARE, true, 4",
        "COMMIT, false, 4",
        "COMMIT, true, 4"
    })
    void writesOnceThoughConnectionIsCut(Step step, boolean after, int skip) throws Exception {
        Cut cut = relay.add(new Cut(step, after, skip, () -> {}));

        runInTenParts(job(XA).allowRestarts(RESTARTS), Workload.changes(COUNT));

        assertThat(cut.hasStruck()).isTrue();
        Workload.assertWrittenOnce(db, COUNT);
    }

    @ParameterizedTest
    @CsvSource({"PREPARE, true", "COMMIT, false"})
    void writesOnceThoughServerIsKilledWithBranchesPrepared(Step step, boolean after)
            throws Exception {
        AtomicInteger survivors = new AtomicInteger();
        relay.add(
                new Cut(
                        step,
                        after,
                        4,
                        () ->
                                relay.whileRefusing(
                                        () -> {
                                            derby.kill();
                                            derby.start();
                                            survivors.set(db.inDoubt().size());
                                        })));

        runInTenParts(job(XA).allowRestarts(1000), Workload.changes(COUNT));

        assertThat(survivors).hasPositiveValue();
        Workload.assertWrittenOnce(db, COUNT);
    }

    @ParameterizedTest
    @CsvSource({"false, 7", "true, 7", "false, 300", "true, 300"})
    void stagesAndAppliesOnceThoughConnectionIsCut(boolean after, int skip) throws Exception {
        Cut cut = relay.add(new Cut(Step.WRITE, after, skip, () -> {}));
        Cut xa = relay.cutBefore(Step.PREPARE, 0);

        runInTenParts(job(Delivery.STAGED), Workload.changes(COUNT));

        assertThat(List.of(cut.hasStruck(), xa.hasStruck())).containsExactly(true, false);
        Workload.assertWrittenOnce(db, COUNT);
        assertThat(db.query("SELECT TABNAME FROM SYSCAT.TABLES WHERE TABNAME LIKE '%STAGED%'"))
                .isEmpty();
    }

    @Test
    void appliesOnceThoughServerIsKilledWithRowsStaged() throws Exception {
        Cut kill =
                relay.add(
                        new Cut(
                                Step.WRITE,
                                true,
                                300,
                                () ->
                                        relay.whileRefusing(
                                                () -> {
                                                    derby.kill();
                                                    derby.start();
                                                })));

        runInTenParts(job(Delivery.STAGED).allowRestarts(1000), Workload.changes(COUNT));

        assertThat(kill.hasStruck()).isTrue();
        Workload.assertWrittenOnce(db, COUNT);
    }

    @Test
    void reportsCheckpointedBranchThatWasRolledBackByHand() {
        relay.add(new Cut(Step.COMMIT, false, 4, db::rollBackInDoubt));

        assertThatThrownBy(
                        () ->
                                runInTenParts(
                                        job(XA).parallelism(1).allowRestarts(RESTARTS),
                                        Workload.changes(COUNT)))
                .hasStackTraceContaining("Its rows are lost");

        rollBackWhatTheJobLeft();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void atLeastOnceReconnectsWithoutRestart(boolean after) throws Exception {
        Cut cut = relay.add(new Cut(Step.WRITE, after, 300, () -> {}));

        runInTenParts(job(AT_LEAST_ONCE), Workload.changes(COUNT));

        assertThat(cut.hasStruck()).isTrue();
        Workload.assertNothingLost(db, COUNT);
    }

    @Test
    void incrementsSumExactlyThoughConnectionsAreCut() throws Exception {
        db.execute(
                "CREATE TABLE APP.TOTALS (K BIGINT NOT NULL PRIMARY KEY, TOTAL BIGINT)",
                "CREATE TABLE APP.LOG (N BIGINT)",
                "INSERT INTO APP.TOTALS VALUES (0, 0), (1, 0)");
        List<Cut> cuts = List.of(relay.cutAfter(Step.PREPARE, 2), relay.cutAfter(Step.COMMIT, 5));

        runInTenParts(
                job(XA).allowRestarts(RESTARTS)
                        .statement(
                                "UPDATE APP.TOTALS SET TOTAL = TOTAL + ? WHERE K = ?",
                                n -> new Object[] {n, (Integer) n % 2},
                                2)
                        .statement("INSERT INTO APP.LOG VALUES (?)", n -> new Object[] {n}, 1),
                IntStream.range(0, COUNT).boxed().toList());

        assertThat(cuts).allMatch(Cut::hasStruck);
        assertThat(db.query("SELECT TOTAL FROM APP.TOTALS ORDER BY K"))
                .containsExactly(List.of(62_250L), List.of(62_500L));
        assertThat(db.query("SELECT COUNT(*), COUNT(DISTINCT N) FROM APP.LOG"))
                .containsExactly(List.of(COUNT, COUNT));
    }
}
