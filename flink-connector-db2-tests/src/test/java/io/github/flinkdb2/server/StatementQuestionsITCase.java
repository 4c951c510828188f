// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.GregorianCalendar;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatementQuestionsITCase extends ServerTest {

    @Test
    void overlongValueInBatchIsRefusedAndNeverCut() throws SQLException {
        Client writer = client();
        writer.connection().setAutoCommit(false);

        BatchUpdateException error =
                catchThrowableOfType(
                        BatchUpdateException.class, () -> writer.merge(1, "a", "abcde", "€€", "d"));
        writer.connection().commit();

        assertThat(codes(error)).containsExactly(-4229, -302, -302);
        assertThat(error.getUpdateCounts())
                .containsExactly(1, Statement.EXECUTE_FAILED, Statement.EXECUTE_FAILED, 1);
        assertThat(db.query("SELECT V FROM T ORDER BY K"))
                .containsExactly(List.of("a"), List.of("d"));
    }

    /** The sink sends the one-row form. The others are asked about as a way to make it faster. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "VARCHAR(40) | 40 | 5000",
                "VARCHAR(32672) | 30000 | 100",
                "CLOB(1M) | 40000 | 100"
            })
    void mergeFromValuesTakesWideRowsAndLobs(String type, int length, int rows)
            throws SQLException {
        db.execute("CREATE TABLE W (K INTEGER NOT NULL PRIMARY KEY, V " + type + ")");
        Connection connection = client().connection();
        String single = "a".repeat(length);
        String multiple = "b".repeat(length);

        Duration oneRowEach = merge(connection, type, single, rows, 1);
        assertThat(db.query("SELECT V FROM W")).hasSize(rows).containsOnly(List.of(single));
        report(rows + " rows of " + type + ", one in each MERGE", oneRowEach.toString());

        db.execute("DELETE FROM W");
        try {
            report("the same, 50 in each", merge(connection, type, multiple, rows, 50).toString());
            assertThat(db.query("SELECT V FROM W")).hasSize(rows).containsOnly(List.of(multiple));
        } catch (SQLException e) {
            report("50 rows in each MERGE are refused", codes(e).toString());
        }
    }

    private static Duration merge(
            Connection connection, String type, String value, int rows, int rowsEach)
            throws SQLException {
        String values =
                String.join(
                        ", ",
                        Collections.nCopies(
                                rowsEach, "(CAST(? AS INTEGER), CAST(? AS " + type + "))"));
        Instant start = Instant.now();
        try (PreparedStatement merge =
                connection.prepareStatement(
                        "MERGE INTO W USING (VALUES "
                                + values
                                + ") AS S (K, V) ON W.K = S.K WHEN MATCHED THEN UPDATE SET V = S.V"
                                + " WHEN NOT MATCHED THEN INSERT (K, V) VALUES (S.K, S.V)")) {
            for (int key = 0; key < rows; key++) {
                merge.setInt(2 * (key % rowsEach) + 1, key);
                merge.setString(2 * (key % rowsEach) + 2, value);
                if ((key + 1) % rowsEach == 0) {
                    merge.addBatch();
                }
            }
            merge.executeBatch();
        }
        return Duration.between(start, Instant.now());
    }

    @ParameterizedTest
    @ValueSource(strings = {"2024-03-10 02:30", "1582-10-10 12:00", "0001-01-01 00:00"})
    void timestampBoundWithGregorianUtcCalendarIsStoredAsItIs(String text) throws SQLException {
        db.execute("CREATE TABLE D (V TIMESTAMP(6))");
        ZonedDateTime time = LocalDateTime.parse(text.replace(' ', 'T')).atZone(ZoneOffset.UTC);
        try (PreparedStatement insert =
                client().connection()
                        .prepareStatement("INSERT INTO D VALUES (CAST(? AS TIMESTAMP(6)))")) {
            insert.setTimestamp(1, Timestamp.from(time.toInstant()), GregorianCalendar.from(time));
            insert.executeUpdate();
        }

        // The server compares, so that the driver cannot undo on reading what it did on writing.
        assertThat(db.query("SELECT 1 FROM D WHERE V = '" + text + ":00'")).hasSize(1);
    }

    @Test
    void decfloatHoldsNanAndDoubleDoesNot() throws SQLException {
        db.execute("CREATE TABLE N (F DECFLOAT(34), D DOUBLE)");
        Connection connection = client().connection();
        PreparedStatement decfloat =
                connection.prepareStatement("INSERT INTO N (F) VALUES (CAST(? AS DECFLOAT(34)))");
        PreparedStatement plain =
                connection.prepareStatement("INSERT INTO N (D) VALUES (CAST(? AS DOUBLE))");

        decfloat.setDouble(1, Double.NaN);
        decfloat.executeUpdate();
        assertThatThrownBy(
                        () -> {
                            plain.setDouble(1, Double.NaN);
                            plain.executeUpdate();
                        })
                .isInstanceOfAny(SQLException.class, NumberFormatException.class);

        assertThat(db.query("SELECT CAST(F AS VARCHAR(42)) FROM N"))
                .containsExactly(List.of("NaN"));
    }

    @Test
    void keyHoldsAQuarterOfAPageLessTwoBytesForEachVaryingColumn() {
        List<Object> space =
                db.query(
                                "SELECT RTRIM(TBSPACE), PAGESIZE FROM SYSCAT.TABLESPACES WHERE"
                                    + " DATATYPE IN ('A', 'L') AND TBSPACE NOT LIKE 'SYS%' ORDER BY"
                                    + " PAGESIZE")
                        .get(0);
        report("the smallest table space", space.toString());
        int longest = ((Number) space.get(1)).intValue() / 4 - 2;
        String create =
                "CREATE TABLE %s (K VARCHAR(%s OCTETS) NOT NULL, PRIMARY KEY (K)) IN \""
                        + space.get(0)
                        + "\"";

        db.execute(create.formatted("FITS", longest));

        assertThatThrownBy(() -> db.execute(create.formatted("TOO_LONG", longest + 1)))
                .hasMessageContaining("54008");
    }

    @Test
    void logSettingsCanBeRead() {
        List<List<Object>> settings =
                db.query(
                        "SELECT NAME, VALUE FROM SYSIBMADM.DBCFG WHERE NAME IN ('logfilsiz',"
                                + " 'logprimary', 'logsecond')");

        report("the log, in files of 4 KB pages", settings.toString());
        assertThat(settings).hasSizeGreaterThanOrEqualTo(3);
    }
}
