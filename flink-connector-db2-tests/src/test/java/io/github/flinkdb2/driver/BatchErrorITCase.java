// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.options.BadRowPolicy;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.support.Delivery;
import io.github.flinkdb2.support.SinkJob;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Only the server knows the CHECK constraint, so these rows fail inside the driver's batches. */
class BatchErrorITCase extends DriverTest {

    private static final int COUNT = 100;
    private static final TableSchema SOURCE =
            TableSchema.builder(TableId.of("app", "t"))
                    .column("id", ColumnType.BIGINT)
                    .column("n", ColumnType.BIGINT)
                    .build();

    private SinkJob job(Delivery delivery, BadRowPolicy policy) {
        return job(delivery)
                .set(Db2SinkOptions.BAD_ROWS, policy)
                .sendAll(
                        LongStream.range(0, COUNT)
                                .mapToObj(n -> Change.of(SOURCE, RowKind.INSERT, n, n))
                                .toList());
    }

    /** Warnings that only Derby causes would distort the benchmark. */
    @Test
    void goodBatchBringsNoWarning() throws SQLException {
        db.execute("CREATE TABLE APP.T (ID BIGINT)");

        try (Connection connection = db.connect();
                PreparedStatement insert =
                        connection.prepareStatement("INSERT INTO APP.T VALUES (?)")) {
            for (long id = 0; id < 2; id++) {
                insert.setLong(1, id);
                insert.addBatch();
            }

            assertThat(insert.executeBatch()).containsExactly(1, 1);
            assertThat((Throwable) insert.getWarnings()).isNull();
        }
    }

    @ParameterizedTest
    @EnumSource
    void failureGivesTheRowsOwnErrorAndItsKey(Delivery delivery) {
        db.execute("CREATE TABLE APP.T (ID BIGINT NOT NULL PRIMARY KEY, N BIGINT CHECK (N <> 37))");

        assertThat(job(delivery, BadRowPolicy.FAIL).runToFailure())
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("APP.T", "37", "SQLCODE=-545");

        rollBackWhatTheJobLeft();
    }

    @ParameterizedTest
    @CsvSource({
        "AT_LEAST_ONCE, SKIP, true",
        "XA, SKIP, false",
        "STAGED, DEAD_LETTER, true",
        "AT_LEAST_ONCE, DEAD_LETTER, false",
        "XA, DEAD_LETTER, true"
    })
    void goodRowsOfTheBatchAreWrittenOnce(Delivery delivery, BadRowPolicy policy, boolean keyed)
            throws Exception {
        db.execute(
                "CREATE TABLE APP.T (ID BIGINT NOT NULL"
                        + (keyed ? " PRIMARY KEY" : "")
                        + ", N BIGINT CHECK (N NOT IN (0, 37, 38, 99)))");

        job(delivery, policy).run();

        assertThat(db.query("SELECT N FROM APP.T ORDER BY N"))
                .isEqualTo(
                        LongStream.range(1, 99)
                                .filter(n -> n != 37 && n != 38)
                                .mapToObj(List::of)
                                .toList());
        if (policy == BadRowPolicy.DEAD_LETTER) {
            assertThat(db.query("SELECT ERROR FROM FLINK_DB2_DEAD_LETTERS"))
                    .hasSize(4)
                    .allSatisfy(
                            letter -> assertThat((String) letter.get(0)).contains("SQLCODE=-545"));
        }
    }

    @Test
    void eachBadRowOfOwnStatementGetsItsOwnError() throws Exception {
        db.execute(
                "CREATE TABLE APP.T (ID BIGINT NOT NULL PRIMARY KEY, NAME VARCHAR(9) NOT NULL)",
                "INSERT INTO APP.T VALUES (1, 'old')");

        job(Delivery.XA)
                .set(Db2SinkOptions.BAD_ROWS, BadRowPolicy.DEAD_LETTER)
                .statement("INSERT INTO APP.T VALUES (?, ?)", row -> ((List<?>) row).toArray())
                .run(
                        List.of(0, "new"),
                        List.of(1, "twice"),
                        List.of(2, "new"),
                        Arrays.asList(3, null),
                        List.of(4, "new"),
                        List.of("five", "text"),
                        List.of(6, "new"));

        assertThat(db.query("SELECT ID FROM APP.T WHERE NAME = 'new' ORDER BY ID"))
                .containsExactly(List.of(0L), List.of(2L), List.of(4L), List.of(6L));
        assertThat(db.query("SELECT ERROR FROM FLINK_DB2_DEAD_LETTERS"))
                .map(letter -> (String) letter.get(0))
                .satisfiesExactlyInAnyOrder(
                        error -> assertThat(error).contains("'twice'", "SQLCODE=-803"),
                        error -> assertThat(error).contains("(3, ", "SQLCODE=-407"),
                        error -> assertThat(error).contains("'five'"));
    }
}
