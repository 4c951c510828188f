// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static org.apache.flink.util.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.testkit.EmbeddedDb2;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.cdc.common.pipeline.SchemaChangeBehavior;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** After a failover Flink CDC can call for DDL before all writers are ready. */
class DdlJournalTest {
    private static final TableName ORDERS = new TableName("SHOP", "ORDERS");

    private final EmbeddedDb2 db = EmbeddedDb2.inMemory();
    private final PipelineSettings settings =
            new PipelineSettings(
                    Map.of("url", db.url(), "sink.schema-change.timeout", "1 ms"),
                    SchemaChangeBehavior.EVOLVE);
    private final Db2Access db2 = new Db2Access(settings.config());
    private final DdlJournal journal = new DdlJournal(db2, settings.journalTable());
    private final AtomicInteger runs = new AtomicInteger();

    @AfterEach
    void close() {
        db2.close();
        db.close();
    }

    @Test
    void theDdlWaitsUntilEveryWriterHasComeToTheSameChange() {
        journal.arrive(ORDERS, "run", 2, 0, 2);
        assertRefused();
        journal.arrive(ORDERS, "run", 1, 1, 2);
        assertRefused();

        journal.arrive(ORDERS, "run", 2, 1, 2);
        apply();

        assertThat(runs).hasValue(1);
        assertThat(journal.restart("run", 0)).isEqualTo(Map.of(ORDERS.sql(), 2L));
        assertThat(journal.restart("another run", 0)).isEmpty();
    }

    /** Users keep this table across releases. */
    @Test
    void theJournalOfVersion1IsStillUsed() {
        db.execute(
                "CREATE TABLE FLINK_DB2_SCHEMA_CHANGES (TARGET_ID VARCHAR(144) NOT NULL, WRITER"
                    + " INTEGER NOT NULL, TARGET VARCHAR(1040), RUN VARCHAR(144), CHANGE BIGINT,"
                    + " WRITERS INTEGER, DONE SMALLINT, PRIMARY KEY (TARGET_ID, WRITER))");

        arriveAll("run", 3);
        apply();

        assertThat(
                        db.query(
                                "SELECT TARGET_ID, WRITER, TARGET, RUN, CHANGE, WRITERS, DONE FROM"
                                        + " FLINK_DB2_SCHEMA_CHANGES ORDER BY WRITER"))
                .hasToString(
                        "[[7da8dc11-b17b-3495-bd5d-e53cd5c11eb5, -1, \"SHOP\".\"ORDERS\", run, 3,"
                                + " 2, 1]]");
    }

    @Test
    void aRestartedWriterMustArriveAgain() {
        arriveAll("run", 1);

        assertThat(journal.restart("run", 1)).isEmpty();

        assertRefused();
    }

    @Test
    void onlyUnfinishedDdlIsRepeatedAndANewRunCountsAfresh() {
        arriveAll("run", 2);
        assertThatThrownBy(() -> journal.applyOnce(ORDERS, () -> checkState(false, "crash")))
                .hasMessage("crash");
        List<Integer> runsAfterEach = new ArrayList<>();

        for (long change : new long[] {1, 2, 2}) {
            arriveAll("run", change);
            apply();
            runsAfterEach.add(runs.get());
        }
        arriveAll("another run", 1);
        apply();

        assertThat(runsAfterEach).containsExactly(0, 1, 1);
        assertThat(runs).hasValue(2);
    }

    private void arriveAll(String run, long change) {
        journal.arrive(ORDERS, run, change, 0, 2);
        journal.arrive(ORDERS, run, change, 1, 2);
    }

    private void apply() {
        journal.applyOnce(ORDERS, runs::incrementAndGet);
    }

    private void assertRefused() {
        assertThatThrownBy(this::apply)
                .hasMessageContaining("Not every writer committed its rows for SHOP.ORDERS");
        assertThat(runs).hasValue(0);
    }
}
