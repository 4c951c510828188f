// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.production;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.support.Delivery;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WriteOrderITCase extends ProductionTestBase {

    @EveryDelivery
    void twoRowsSwapTheirValuesInAUniqueColumn(Delivery delivery) {
        createItems();
        db.execute(
                "CREATE UNIQUE INDEX APP.BY_NAME ON APP.ITEMS (NAME)",
                "INSERT INTO APP.ITEMS VALUES (1, 'a'), (2, 'b')");
        job.delivery(delivery).parallelism(4).start();

        // An odd number of swaps, over several checkpoints.
        for (int swap = 0; swap < 3; swap++) {
            boolean back = swap % 2 == 1;
            long checkpoints = job.awaitRunning().completedCheckpoints();
            job.send(
                            update(ITEMS, 1, "t"),
                            update(ITEMS, 2, back ? "b" : "a"),
                            update(ITEMS, 1, back ? "a" : "b"))
                    .awaitThat(() -> job.completedCheckpoints() > checkpoints);
        }
        job.finish();

        assertThat(rows("APP.ITEMS")).containsExactly("1|b", "2|a");
    }

    @ParameterizedTest
    @CsvSource({
        "a, z, key, AT_LEAST_ONCE",
        "z, a, key, XA",
        "z, a, key, STAGED",
        "orders, lines, source, STAGED",
        "orders, lines, source, XA"
    })
    void parentsAndChildrenKeepTheirOrder(
            String parentName, String childName, String order, Delivery delivery) {
        db.execute(
                "CREATE TABLE APP."
                        + parentName
                        + " (ID INTEGER NOT NULL PRIMARY KEY, NAME VARCHAR(10))",
                "CREATE TABLE APP."
                        + childName
                        + " (ID INTEGER NOT NULL PRIMARY KEY REFERENCES APP."
                        + parentName
                        + " (ID), NAME VARCHAR(10))");
        TableSchema parent = items(parentName);
        TableSchema child = items(childName);
        for (int id = 0; id < 50; id++) {
            job.send(insert(parent, id, "p"), insert(child, id, "c"));
            if (id > 0) {
                job.send(delete(child, id - 1, null), delete(parent, id - 1, null));
            }
        }

        with("sink.write-order=" + order).delivery(delivery).parallelism(4).run();

        assertThat(rows("APP." + parentName)).containsExactly("49|p");
        assertThat(rows("APP." + childName)).containsExactly("49|c");
    }

    @Test
    void sourceOrderHoldsAcrossKeysAndDeduplicatesNothing() {
        db.execute(
                "CREATE TABLE APP.ITEMS (ID INTEGER NOT NULL PRIMARY KEY, NAME VARCHAR(10), ARRIVAL"
                        + " INTEGER GENERATED ALWAYS AS IDENTITY)");
        List<Change> changes = new ArrayList<>(inserts(ITEMS, 0, 200));
        Collections.shuffle(changes, new Random(1));

        with("sink.write-order=source")
                .parallelism(4)
                .sendAll(changes)
                .run(update(ITEMS, 0, "x"), update(ITEMS, 0, "y"));

        assertThat(query("SELECT ID FROM APP.ITEMS ORDER BY ARRIVAL"))
                .isEqualTo(
                        changes.stream()
                                .map(change -> String.valueOf(change.getValue(0)))
                                .toList());
        assertThat(job.metric("APP.ITEMS.numUpserts")).isEqualTo(202);
    }
}
