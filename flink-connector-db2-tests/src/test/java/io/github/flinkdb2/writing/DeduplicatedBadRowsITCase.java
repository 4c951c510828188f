// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.writing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.options.BadRowPolicy;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.support.Model;
import io.github.flinkdb2.support.SinkJob;
import io.github.flinkdb2.testkit.Call;
import io.github.flinkdb2.testkit.Fault;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where bad rows are tolerated, a change that Db2 refuses must not take a good one with it. */
class DeduplicatedBadRowsITCase extends JobTestBase {
    private static final TableSchema ITEMS = keyed("items", integer("n"), integer("m"));

    @BeforeEach
    void createTable() {
        db.execute(
                "CREATE TABLE APP.ITEMS (ID INTEGER NOT NULL PRIMARY KEY, N INTEGER CHECK (N >= 0),"
                        + " M INTEGER)");
    }

    private SinkJob tolerant() {
        return job().set(Db2SinkOptions.BAD_ROWS, BadRowPolicy.DEAD_LETTER);
    }

    @Test
    void aKeyIsWrittenOnce() {
        SinkJob job =
                tolerant()
                        .run(
                                IntStream.range(0, 100)
                                        .mapToObj(n -> update(ITEMS, 1, n, n))
                                        .toList());

        assertThat(rows("SELECT * FROM APP.ITEMS")).containsExactly("1|99|99");
        assertThat(job.metric("numUpserts")).isOne();
    }

    @Test
    void aRetriedFlushKeepsTheGoodChangeAndOneLetter() {
        Fault cut = db.embedded().faults().before(Call.COMMIT).matching("MERGE").cut();

        SinkJob job =
                tolerant()
                        .run(
                                update(ITEMS, 1, 1, 1),
                                update(ITEMS, 1, 2, 2),
                                update(ITEMS, 1, -3, 3));

        assertThat(cut.fired()).isOne();
        assertThat(rows("SELECT * FROM APP.ITEMS")).containsExactly("1|2|2");
        assertThat(rows("SELECT ORIGIN FROM FLINK_DB2_DEAD_LETTERS")).containsExactly("event 2");
        assertThat(job.metric("numUpserts")).isEqualTo(2);
    }

    /**
     * No partial update here mends only the bad column of a change. The two would be written as one
     * good row.
     */
    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void theTableEndsAsIfOnlyTheGoodChangesHadCome(int rowsPerStatement) {
        Random random = new Random(rowsPerStatement);
        Model model = new Model();
        Set<Integer> lastWasBad = new HashSet<>();
        List<Change> changes = new ArrayList<>();
        for (int i = 0; i < 3000; i++) {
            int id = random.nextInt(300);
            int kind = random.nextInt(6);
            if (kind == 0) {
                changes.add(update(ITEMS, id, -1, i));
                lastWasBad.add(id);
            } else if (kind == 1 || kind == 2 && lastWasBad.contains(id)) {
                changes.add(model.apply(delete(ITEMS, id, null, null)));
                lastWasBad.remove(id);
            } else {
                changes.add(
                        model.apply(
                                kind == 2
                                        ? update(ITEMS, id, i, Change.ABSENT)
                                        : kind == 3
                                                ? insert(ITEMS, id, i, i)
                                                : update(ITEMS, id, Change.ABSENT, i)));
                lastWasBad.removeIf(key -> key == id && kind == 3);
            }
        }

        tolerant()
                .set(Db2SinkOptions.FLUSH_MAX_ROWS, 250)
                .set(Db2SinkOptions.ROWS_PER_STATEMENT, rowsPerStatement)
                .run(changes.toArray());

        model.assertEquals(db);
        assertThat(rows("SELECT ORIGIN FROM FLINK_DB2_DEAD_LETTERS"))
                .isNotEmpty()
                .doesNotHaveDuplicates()
                .allMatch(
                        origin ->
                                Objects.equals(
                                        changes.get(Integer.parseInt(origin.split(" ")[1]))
                                                .getValue(1),
                                        -1));
    }
}
