// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import io.github.flinkdb2.testkit.internal.jdbc.ResultRows;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.TimeZone;
import java.util.concurrent.Future;
import org.h2.tools.Server;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WriteTest extends EmbeddedDb2TestBase {

    private static final String MERGE =
            "MERGE INTO \"T\" AS T USING (VALUES (CAST(? AS VARCHAR(4 OCTETS)), CAST(? AS"
                + " INTEGER))) AS S (\"K\", \"N\") ON T.\"K\" = S.\"K\" WHEN MATCHED AND (T.\"N\""
                + " IS DISTINCT FROM S.\"N\") THEN UPDATE SET \"N\" = S.\"N\" WHEN NOT MATCHED THEN"
                + " INSERT (\"K\", \"N\") VALUES (S.\"K\", S.\"N\")";
    private static final String CREATE =
            "CREATE TABLE T (K VARCHAR(4) NOT NULL PRIMARY KEY, N INT NOT NULL CHECK (N >= 0))";

    @BeforeEach
    void createTable() {
        db.execute(CREATE);
    }

    private static int[] merge(Connection connection, Object... keysAndNumbers)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(MERGE)) {
            for (int i = 0; i < keysAndNumbers.length; i += 2) {
                statement.setObject(1, keysAndNumbers[i]);
                statement.setObject(2, keysAndNumbers[i + 1]);
                statement.addBatch();
            }
            return statement.executeBatch();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            textBlock =
                    """
                    -204 | 42704 | INSERT INTO X VALUES (1)
                    -206 | 42703 | INSERT INTO T (X) VALUES (1)
                    -302 | 22001 | INSERT INTO T VALUES ('abcde', 1)
                    -302 | 22001 | INSERT INTO T VALUES ('€€', 1)
                    -302 | 22001 | INSERT INTO C (W) VALUES ('ab')
                    -407 | 23502 | INSERT INTO T VALUES ('b', NULL)
                    -413 | 22003 | INSERT INTO T VALUES ('b', 3000000000)
                    -413 | 22003 | INSERT INTO C (D) VALUES (100)
                    -420 | 22018 | INSERT INTO T VALUES ('b', 'x')
                    -530 | 23503 | INSERT INTO C (K) VALUES ('z')
                    -532 | 23504 | DELETE FROM T
                    -545 | 23513 | INSERT INTO T VALUES ('b', -1)
                    -798 | 428C9 | INSERT INTO C (ID) VALUES (1)
                    -803 | 23505 | INSERT INTO T VALUES ('a', 1)
                    -803 | 23505 | INSERT INTO T VALUES ('a ', 1)
                    -788 | 21506 | MERGE INTO T USING (VALUES ('a'), ('a')) AS S (K) ON T.K = S.K WHEN MATCHED THEN UPDATE SET N = 2
                    """)
    void failsWithDb2sCodes(int code, String state, String sql) {
        db.execute(
                "CREATE TABLE C (ID INT GENERATED ALWAYS AS IDENTITY, K VARCHAR(4) REFERENCES T"
                        + " (K), D DECIMAL(3,1), W VARCHAR(1 CODEUNITS32))",
                "INSERT INTO T VALUES ('a', 1)",
                "INSERT INTO C (K, W) VALUES ('a', '😀')");

        SQLException error = catchThrowableOfType(SQLException.class, () -> run(db.connect(), sql));

        assertThat(error.getErrorCode()).as(error.getMessage()).isEqualTo(code);
        assertThat(error.getSQLState()).isEqualTo(state);
        assertThat(db.query("SELECT * FROM T")).containsExactly(List.of("a", 1));
    }

    @Test
    void batchGoesOnPastBadRows() throws SQLException {
        assertBatchGoesOn(db.connect());
    }

    @Test
    void worksOnH2Server() throws SQLException {
        Server server = Server.createTcpServer("-tcpPort", "0", "-ifNotExists").start();
        try (Connection connection =
                DriverManager.getConnection(
                        "jdbc:db2-embedded:tcp://127.0.0.1:" + server.getPort() + "/mem:remote")) {
            run(connection, CREATE);
            assertThat(merge(connection, "a", 0, "a", 0, "d", 0)).containsExactly(1, 0, 1);
            assertBatchGoesOn(connection);
        } finally {
            server.stop();
        }
    }

    private static void assertBatchGoesOn(Connection connection) throws SQLException {
        BatchUpdateException error =
                catchThrowableOfType(
                        BatchUpdateException.class,
                        () -> merge(connection, "a", 1, "ééé", 2, "c", null, "d", 4));

        assertThat(error.getUpdateCounts()).containsExactly(1, -3, -3, 1);
        assertThat(error.getSQLState()).isNull();
        assertThat(chainedCodes(error)).containsExactly(-4229, -302, -407);
        assertThat(ResultRows.query(connection, "SELECT * FROM T ORDER BY K"))
                .containsExactly(List.of("a", 1), List.of("d", 4));
    }

    @Test
    void lockTimeoutStopsBatchAndRollsBack() throws SQLException {
        merge(transaction(), "b", 1);
        Connection connection = impatient();
        connection.setAutoCommit(false);

        BatchUpdateException error =
                catchThrowableOfType(
                        BatchUpdateException.class,
                        () -> merge(connection, "a", 1, "b", 2, "c", 3));
        connection.commit();

        assertThat(chainedCodes(error)).containsExactly(-4229, -911);
        assertThat(db.query("SELECT * FROM T")).isEmpty();
        assertThat(db.lockTimeouts()).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"N", "RENAMED"})
    void keepsValuesOfUntypedMarkersAfterNull(String name) throws Exception {
        db.execute("CREATE TABLE U (K VARCHAR(4) NOT NULL PRIMARY KEY, N INT)");
        PreparedStatement merge =
                db.connect()
                        .prepareStatement(
                                "MERGE INTO U USING TABLE (VALUES (?, ?)) AS S (K, "
                                        + name
                                        + ") ON U.K = S.K WHEN NOT MATCHED THEN INSERT (K, N)"
                                        + " VALUES (S.K, S."
                                        + name
                                        + ")");
        for (int row = 0; row < 3; row++) {
            merge.setString(1, "k" + row);
            merge.setObject(2, row == 1 ? null : row);
            merge.executeUpdate();
            if (row == 0) {
                // Any DDL makes H2 compile the statement again.
                db.execute("CREATE TABLE OTHER (N INTEGER)");
            }
        }

        assertThat(value("SELECT N FROM U WHERE K = 'k2'")).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "UPDATE T SET N = N + 1 WHERE K = 'a'",
                "MERGE INTO T USING TABLE (VALUES ('a')) AS S (K) ON T.K = S.K WHEN MATCHED THEN"
                        + " UPDATE SET N = N + 1 WHEN NOT MATCHED THEN INSERT VALUES (S.K, 0)"
            })
    void waitsForUncommittedInsertAndThenSeesIt(String increment) throws Exception {
        Connection inserter = transaction();
        merge(inserter, "a", 1);
        assertThat(run(impatient(), "DELETE FROM T WHERE K = 'other'")).isZero();

        Future<Integer> second = blocked(() -> run(db.connect(), increment));
        inserter.commit();

        assertThat(second.get()).isOne();
        assertThat(value("SELECT N FROM T")).isEqualTo(2);
    }

    @Test
    void ignoresTrailingBlanksInKeys() throws SQLException {
        Connection connection = db.connect();
        merge(connection, "a", 1, "b ", 2, "a!", 3);
        merge(connection, "a  ", 4, "b", 5);
        assertThat(db.query("SELECT * FROM T ORDER BY K"))
                .containsExactly(List.of("a", 4), List.of("a!", 3), List.of("b ", 5));

        db.execute("ALTER TABLE T ADD COLUMN X INT");
        PreparedStatement delete =
                connection.prepareStatement("DELETE FROM T WHERE \"K\" = ? AND N > ?");
        delete.setString(1, "b");
        delete.setInt(2, 0);
        assertThat(delete.executeUpdate()).isOne();
    }

    @Test
    void storesTheFieldsThatTheCalendarShows() throws SQLException {
        db.execute("CREATE TABLE D (A DATE, B TIME, C TIMESTAMP(3), E DECIMAL(5,2))");
        Calendar hybrid = new GregorianCalendar(TimeZone.getTimeZone("UTC"));
        hybrid.clear();
        hybrid.set(1000, Calendar.JANUARY, 2);
        PreparedStatement insert =
                db.connect()
                        .prepareStatement(
                                "INSERT INTO D VALUES (?, ?, CAST(? AS TIMESTAMP(3)), CAST(? AS"
                                        + " DECIMAL(5,2)))");
        java.sql.Date old = new java.sql.Date(hybrid.getTimeInMillis());
        insert.setDate(1, old, hybrid);
        insert.setTime(2, new java.sql.Time(86_399_999), hybrid);
        insert.setTimestamp(
                3, Timestamp.from(Instant.parse("2024-03-10T02:30:00.123999Z")), hybrid);
        insert.setBigDecimal(4, new BigDecimal("1.239"));
        insert.executeUpdate();

        assertThat(db.query("SELECT * FROM D"))
                .containsExactly(
                        List.of(
                                LocalDate.of(1000, 1, 2),
                                LocalTime.of(23, 59, 59),
                                LocalDateTime.parse("2024-03-10T02:30:00.123"),
                                new BigDecimal("1.23")));
        ResultSet row = db.connect().createStatement().executeQuery("SELECT A FROM D");
        row.next();
        assertThat(row.getDate("A", hybrid)).isEqualTo(old);
    }

    @Test
    void storesLargeAndSpecialValues() throws SQLException {
        db.execute(
                "CREATE TABLE L (A CLOB(1M), B BLOB(1M), C XML, D DECFLOAT(34), E CHAR(2) FOR BIT"
                        + " DATA)");
        PreparedStatement insert =
                db.connect()
                        .prepareStatement(
                                "INSERT INTO L VALUES (CAST(? AS CLOB(1048576 OCTETS)), CAST(? AS"
                                    + " BLOB(1M)), CAST(? AS XML), CAST(CAST(? AS VARCHAR(9)) AS"
                                    + " DECFLOAT(34)), CAST(? AS CHARACTER(2) FOR BIT DATA))");
        insert.setString(1, "€".repeat(100_000));
        insert.setBytes(2, new byte[100_000]);
        insert.setString(3, "<a/>");
        insert.setString(4, "NaN");
        insert.setBytes(5, new byte[] {1, 2});
        insert.executeUpdate();

        assertThat(db.query("SELECT * FROM L").get(0))
                .containsExactly(
                        "€".repeat(100_000),
                        new byte[100_000],
                        "<a/>",
                        Double.NaN,
                        new byte[] {1, 2});
    }

    @Test
    void describesMarkers() throws SQLException {
        java.sql.ParameterMetaData markers =
                db.connect().prepareStatement("INSERT INTO T VALUES (?, ?)").getParameterMetaData();

        assertThat(markers.getParameterCount()).isEqualTo(2);
        assertThat(List.of(markers.getParameterType(1), markers.getParameterType(2)))
                .containsExactly(Types.VARCHAR, Types.INTEGER);
    }

    @Test
    void logLimitFailsTheStatementOnly() throws SQLException {
        db.setLogLimit(2);
        Connection connection = transaction();

        assertThat(
                        chainedCodes(
                                catchThrowableOfType(
                                        SQLException.class,
                                        () -> merge(connection, "a", 1, "b", 2, "c", 3, "d", 4))))
                .containsExactly(-4229, -964);
        connection.commit();
        merge(connection, "e", 5);
        connection.commit();

        assertThat(db.query("SELECT K FROM T"))
                .containsExactly(List.of("a"), List.of("b"), List.of("e"));
    }

    @Test
    void interruptsDoNotHarmFile(@TempDir Path folder) throws Exception {
        try (EmbeddedDb2 file = EmbeddedDb2.at(folder.resolve("db"))) {
            file.execute(CREATE);
            java.util.concurrent.FutureTask<Void> writes =
                    new java.util.concurrent.FutureTask<>(
                            () -> {
                                for (int i = 0; i < 30; i++) {
                                    try (Connection connection = file.connect()) {
                                        merge(connection, "k" + i, i);
                                    }
                                }
                                return null;
                            });
            Thread writer = new Thread(writes);
            writer.start();
            await().atMost(Duration.ofMinutes(2))
                    .pollInterval(Duration.ofMillis(1))
                    .until(
                            () -> {
                                writer.interrupt();
                                return writes.isDone();
                            });
            writes.get();
        }
        try (EmbeddedDb2 file = EmbeddedDb2.at(folder.resolve("db"))) {
            assertThat(file.query("SELECT K FROM T")).hasSize(30);
        }
    }
}
