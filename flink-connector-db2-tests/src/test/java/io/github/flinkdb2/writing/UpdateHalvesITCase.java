// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.writing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.support.ViaReader;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The column NOTE is only in Db2, so an update that became a delete and an insert would wipe it.
 */
class UpdateHalvesITCase extends JobTestBase {
    private static final TableSchema NAMES = keyed("names", string("name", 10));
    private static final String ALL = "SELECT * FROM APP.NAMES ORDER BY ID";

    @BeforeEach
    void createTable() {
        db.execute(
                "CREATE TABLE APP.NAMES (ID INT NOT NULL PRIMARY KEY, NAME VARCHAR(40), NOTE"
                        + " VARCHAR(9))",
                "INSERT INTO APP.NAMES VALUES (1, 'a', 'kept'), (2, 'a', 'kept')");
    }

    @ParameterizedTest
    @CsvSource({"AT_LEAST_ONCE, 1", "AT_LEAST_ONCE, 4", "XA, 1", "XA, 4", "STAGED, 4"})
    void stayOneUpdateAcrossBarriersAndARestart(Delivery delivery, int writers) {
        SinkJob job =
                job().delivery(delivery)
                        .parallelism(writers)
                        .manualCheckpoints()
                        .allowRestarts(1)
                        .start();
        job.send(before(NAMES, 1, "a")).checkpoint();
        job.checkpoint();
        job.send(update(NAMES, 1, "b"), before(NAMES, 2, "a")).checkpoint();
        job.crash().send(update(NAMES, 2, "c")).finish();

        assertThat(rows(ALL)).containsExactly("1|b|kept", "2|c|kept");
    }

    @Test
    void aNewKeyTakesItsValuesFromARestoredFirstHalf() {
        SinkJob job = job().manualCheckpoints().send(before(NAMES, 1, "a")).start().awaitRead();
        String savepoint = job.stopWithSavepoint(false);
        job.parallelism(4).send(update(NAMES, 3, Change.ABSENT)).restore(savepoint).finish();

        assertThat(rows(ALL)).containsExactly("2|a|kept", "3|a|null");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void afterARescaleAnotherSubtaskMayGetTheSecondHalf(int writers) {
        SinkJob job = job().readers(2).parallelism(2).manualCheckpoints();
        job.send(new ViaReader(0, before(NAMES, 1, "a")), new ViaReader(1, before(NAMES, 2, "a")))
                .start()
                .awaitRead();
        String first = job.stopWithSavepoint(false);
        String second = job.readers(3).restore(first).stopWithSavepoint(false);
        job.readers(2)
                .parallelism(writers)
                .send(new ViaReader(1, update(NAMES, 1, "b")))
                .restore(second)
                .finish();

        assertThat(rows(ALL))
                .as("the half that nothing followed is a delete")
                .containsExactly("1|b|kept");
    }

    @Test
    void aRestoredHalfThatNothingFollowsIsADeleteAfterTheTimeout() {
        SinkJob job = job().readers(1).set(Db2SinkOptions.FLUSH_MAX_ROWS, 1).manualCheckpoints();
        String savepoint =
                job.send(before(NAMES, 1, "a")).start().awaitRead().stopWithSavepoint(false);
        assertThat(rows(ALL)).hasSize(2);

        job.readers(2)
                .set(Db2SinkOptions.UPDATE_AFTER_TIMEOUT, Duration.ofMillis(100))
                .restore(savepoint);

        job.awaitThat(() -> rows(ALL).equals(List.of("2|a|kept")));
    }
}
