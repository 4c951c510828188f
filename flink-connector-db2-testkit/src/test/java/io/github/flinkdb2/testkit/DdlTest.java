// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.flinkdb2.testkit.internal.jdbc.ResultRows;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DdlTest extends EmbeddedDb2TestBase {

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            textBlock =
                    """
                    -604 | CREATE TABLE N (A DECIMAL(32,0))
                    -604 | CREATE TABLE N (A VARCHAR(32673))
                    -604 | CREATE TABLE N (A VARCHAR(8169 CODEUNITS32))
                    -604 | CREATE TABLE N (A VARCHAR)
                    -604 | CREATE TABLE N (A CLOB(1G) INLINE LENGTH 100)
                    -286 | CREATE TABLE N (A CLOB(1G) INLINE LENGTH 4002)
                    -405 | CREATE TABLE N (A DECFLOAT DEFAULT 10.000000000000000000000000000000)
                    -204 | CREATE TABLE N (A TINYINT)
                    -204 | CREATE TABLE N (A INT) IN NOWHERE
                    -542 | CREATE TABLE N (A INT, PRIMARY KEY (A))
                    -613 | CREATE TABLE N (A VARCHAR(1023) NOT NULL, PRIMARY KEY (A))
                    -350 | CREATE TABLE N (A CLOB(10) NOT NULL, PRIMARY KEY (A))
                    -612 | CREATE TABLE N (A INT, "A" INT)
                    -553 | CREATE TABLE SYSTEM.N (A INT)
                    -601 | CREATE TABLE T (A INT)
                    -612 | ALTER TABLE T ADD COLUMN N INT
                    -612 | ALTER TABLE T RENAME COLUMN N TO V
                    -193 | ALTER TABLE T ADD COLUMN X INT NOT NULL
                    -190 | ALTER TABLE T ALTER COLUMN N SET DATA TYPE VARCHAR(20)
                    -190 | ALTER TABLE T ALTER COLUMN V SET DATA TYPE CLOB(1M)
                    -190 | ALTER TABLE T ALTER COLUMN V SET DATA TYPE VARCHAR(3)
                    -613 | ALTER TABLE T ALTER COLUMN K SET DATA TYPE VARCHAR(1023)
                    -542 | ALTER TABLE T ALTER COLUMN K DROP NOT NULL
                    -205 | ALTER TABLE T DROP COLUMN X
                    -204 | DROP TABLE X
                    -104 | TRUNCATE TABLE T
                    -104 | SET MODE MYSQL
                    """)
    void refusesWhatDb2Refuses(int code, String sql) {
        db.execute("CREATE TABLE T (K VARCHAR(1022) NOT NULL PRIMARY KEY, N INT, V VARCHAR(4))");

        assertThat(sqlCode(() -> db.execute(sql))).isEqualTo(code);
    }

    @Test
    void limitsRowsAndKeysByPageSize() {
        String wide = "CREATE TABLE W (A VARCHAR(4001))";
        db.execute("CREATE TABLE EXTENDED (A VARCHAR(32672), B VARCHAR(32672))");
        db.setExtendedRows(false);
        db.execute("CREATE TABLE FITS (A VARCHAR(4000))");
        assertThat(sqlCode(() -> db.execute(wide))).isEqualTo(-286);
        assertThat(sqlCode(() -> db.execute("ALTER TABLE FITS ADD COLUMN B INT"))).isEqualTo(-670);

        db.setPageSizes(4096, 32768);
        db.execute(
                wide,
                "CREATE TABLE K (A VARCHAR(8190) NOT NULL PRIMARY KEY) IN \"USERSPACE32K\"",
                "ALTER TABLE K ADD B INT");
        assertThat(
                        db.query(
                                "SELECT TBSPACE, PAGESIZE FROM SYSCAT.TABLESPACES WHERE DATATYPE IN"
                                        + " ('A', 'L') ORDER BY PAGESIZE, TBSPACEID"))
                .containsExactly(List.of("USERSPACE1", 4096), List.of("USERSPACE32K", 32768));
    }

    @Test
    void altersWithoutReorgWhereDb2Does() {
        db.execute(
                "CREATE TABLE T (V VARCHAR(2) NOT NULL DEFAULT 'd')",
                "INSERT INTO T VALUES ('a')",
                "ALTER TABLE T ADD COLUMN A INT ADD COLUMN B INT NOT NULL DEFAULT 5 ALTER COLUMN V"
                        + " SET DATA TYPE VARCHAR(4)",
                "ALTER TABLE T RENAME COLUMN V TO W",
                "INSERT INTO T (W) VALUES ('éé')",
                "INSERT INTO T (A) VALUES (1)");

        assertThat(db.query("SELECT W, B FROM T"))
                .containsExactly(List.of("a", 5), List.of("éé", 5), List.of("d", 5));
        assertThat(db.query("SELECT LENGTH, NULLS FROM SYSCAT.COLUMNS WHERE COLNAME = 'W'"))
                .containsExactly(List.of(4, "N"));
        assertThat(sqlCode(() -> db.execute("INSERT INTO T (W) VALUES ('ééé')"))).isEqualTo(-302);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER COLUMN A SET DATA TYPE BIGINT",
                "ALTER COLUMN A DROP NOT NULL",
                "DROP COLUMN B"
            })
    void refusesWritesUntilReorg(String clause, @TempDir Path folder) throws SQLException {
        try (EmbeddedDb2 file = EmbeddedDb2.at(folder.resolve("db"))) {
            file.execute("CREATE TABLE S.T (A INT NOT NULL, B INT)", "ALTER TABLE S.T " + clause);
        }
        try (EmbeddedDb2 file = EmbeddedDb2.at(folder.resolve("db"))) {
            String pending =
                    "SELECT REORG_PENDING FROM TABLE(SYSPROC.ADMIN_GET_TAB_INFO(CAST('S' AS"
                            + " VARCHAR(128)), CAST('T' AS VARCHAR(128)))) AS T";
            assertThat(file.query(pending)).containsExactly(List.of("Y"));
            assertThatThrownBy(() -> file.execute("INSERT INTO S.T (A) VALUES (1)"))
                    .hasMessageContaining("SQLCODE=-668, SQLSTATE=57016, SQLERRMC=7;S.T");

            PreparedStatement reorg = file.connect().prepareCall("CALL SYSPROC.ADMIN_CMD(?)");
            reorg.setString(1, "REORG TABLE \"S\".\"T\"");
            reorg.execute();

            assertThat(file.query(pending)).containsExactly(List.of("N"));
            file.execute("INSERT INTO S.T (A) VALUES (1)");
        }
    }

    @Test
    void truncatesOnlyAtTheStartOfTransaction() throws SQLException {
        db.execute("CREATE TABLE T (A INT)", "INSERT INTO T VALUES (1)");
        Connection connection = transaction();
        ResultRows.query(connection, "SELECT * FROM T");
        assertThat(sqlCode(() -> run(connection, "TRUNCATE TABLE T IMMEDIATE"))).isEqualTo(-428);

        db.execute("TRUNCATE TABLE T IMMEDIATE");
        assertThat(db.query("SELECT * FROM T")).isEmpty();
    }

    @Test
    void losesNoRowWhileTableIsAlteredUnderWritersAndReaders() throws Exception {
        db.execute("CREATE TABLE T (ID INT NOT NULL PRIMARY KEY, V VARCHAR(9))");
        AtomicBoolean altering = new AtomicBoolean(true);
        AtomicInteger written = new AtomicInteger();
        Callable<Void> client =
                () -> {
                    try (Connection connection = transaction();
                            PreparedStatement insert =
                                    connection.prepareStatement("INSERT INTO T (ID) VALUES (?)")) {
                        while (altering.get()) {
                            insert.setInt(1, written.incrementAndGet());
                            insert.executeUpdate();
                            connection.commit();
                            assertThat(ResultRows.query(connection, "SELECT COUNT(*) FROM T"))
                                    .hasSize(1);
                            assertThat(
                                            ResultRows.query(
                                                    connection,
                                                    "SELECT COLNAME FROM SYSCAT.COLUMNS"))
                                    .contains(List.of("ID"), List.of("V"));
                        }
                        return null;
                    }
                };
        ExecutorService pool = Executors.newCachedThreadPool();
        List<Future<Void>> clients =
                List.of(pool.submit(client), pool.submit(client), pool.submit(client));
        for (int i = 0; i < 25; i++) {
            int before = written.get();
            await().atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofMillis(1))
                    .until(() -> written.get() > before || clients.get(0).isDone());
            db.execute("ALTER TABLE T ADD COLUMN C" + i + " INT");
        }
        altering.set(false);
        pool.shutdown();
        for (Future<Void> running : clients) {
            running.get();
        }

        assertThat(value("SELECT COUNT(*) FROM T")).isEqualTo((long) written.get());
    }
}
