// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The lock list and the log. */
class CapacityTest extends EmbeddedDb2TestBase {

    /** The list holds 160 locks, and a transaction may take 80 of them. */
    @BeforeEach
    void smallLockList() {
        db.execute(
                "CREATE TABLE T (ID INT NOT NULL PRIMARY KEY, V VARCHAR(1000))",
                "CREATE TABLE U (ID INT NOT NULL PRIMARY KEY, V VARCHAR(1000))");
        db.configure("locklist", "10");
        db.configure("maxlocks", "50");
    }

    @Test
    void oneRowPastMaxlocksLocksTheTableWithMostRowsUntilTheCommit() throws SQLException {
        Connection big = transaction();
        Connection other = impatient();
        insert(big, "T", 0, 70);
        insert(big, "U", 0, 10);
        insert(other, "T", 1000, 1);
        assertThat(db.lockEscalations()).isZero();

        insert(big, "U", 10, 1);
        insert(big, "T", 70, 500);

        assertThat(db.lockEscalations()).isOne();
        assertThat(sqlCode(() -> run(other, "INSERT INTO T VALUES (1001, '')"))).isEqualTo(-911);
        insert(other, "U", 1001, 1);
        big.commit();
        insert(other, "T", 1001, 80);
        assertThat(db.lockEscalations()).isOne();
    }

    @Test
    void aFullListEscalatesATransactionThatIsWithinMaxlocks() throws SQLException {
        insert(transaction(), "T", 0, 80);
        insert(transaction(), "T", 100, 79);
        Connection third = transaction();
        insert(third, "U", 0, 1);
        assertThat(db.lockEscalations()).isZero();

        insert(third, "U", 1, 1);

        assertThat(db.lockEscalations()).isOne();
    }

    @Test
    void twoWritersThatEscalateAreInADeadlock() throws Exception {
        Connection first = transaction();
        Connection second = transaction();
        insert(second, "T", 100, 70);
        Future<int[]> waiting = blocked(() -> insert(first, "T", 0, 81));

        assertThatThrownBy(() -> insert(second, "T", 200, 11))
                .isInstanceOfSatisfying(
                        SQLException.class,
                        e -> assertThat(e.getNextException().getMessage()).endsWith("SQLERRMC=2"));

        assertThat(waiting.get()).hasSize(81);
        first.commit();
        assertThat(value("SELECT MAX(ID) FROM T")).isEqualTo(80);
    }

    @Test
    void anAutomaticListGrowsOnlyWhileMemoryTunesItself() throws SQLException {
        db.configure("locklist", "AUTOMATIC");
        insert(db.connect(), "T", 0, 200);
        assertThat(db.lockEscalations()).isZero();

        db.configure("self_tuning_mem", "OFF");
        insert(db.connect(), "U", 0, 200);

        assertThat(db.lockEscalations()).isOne();
    }

    @Test
    void allOpenTransactionsShareTheLog() throws SQLException {
        db.configure("logfilsiz", "4");
        db.configure("logprimary", "1");
        db.configure("logsecond", "1");
        Connection first = transaction();
        Connection second = transaction();
        insert(first, "T", 0, 50);

        assertThatThrownBy(() -> insert(second, "U", 0, 50))
                .isInstanceOfSatisfying(
                        SQLException.class,
                        e -> assertThat(chainedCodes(e)).containsExactly(-4229, -964));

        second.rollback();
        first.commit();
        assertThat(insert(second, "U", 0, 50)).hasSize(50);
    }

    private static int[] insert(Connection connection, String table, int firstId, int rows)
            throws SQLException {
        try (PreparedStatement insert =
                connection.prepareStatement("INSERT INTO " + table + " VALUES (?, ?)")) {
            for (int id = firstId; id < firstId + rows; id++) {
                insert.setInt(1, id);
                insert.setString(2, "x".repeat(100));
                insert.addBatch();
            }
            return insert.executeBatch();
        }
    }
}
