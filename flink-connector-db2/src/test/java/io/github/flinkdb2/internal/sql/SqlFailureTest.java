// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.sql.SqlFailure.Kind;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlFailureTest {

    private static SQLException error(int code, String state) {
        return new SQLException("SQLERRMC=tokens of " + code, state, code);
    }

    /** As IBM's driver reports a batch: a wrapper that says nothing, with the errors behind it. */
    private static SQLException batch(SQLException... errors) {
        SQLException batch = new BatchUpdateException("Batch failure", null, -4229, new int[0]);
        Arrays.stream(errors).forEach(batch::setNextException);
        return batch;
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    -911 | 40001 | TRANSIENT | Find its holder
                    -913 | 57033 | TRANSIENT | Find its holder
                    -918 -4497 | 51021 | TRANSIENT | error before this one
                    -4499 -30080 -30081 -1224 -1229 -1034 -1035 -1015 -1776 -6036 -906 -923 -924 -4470 | | CONNECTION | network and the server
                    -901 | 58004 | CONNECTION | network and the server
                    -4498 -30108 | 08506 | CONNECTION | rerouted
                    -514 -518 | 26501 | CONNECTION | stale
                    -952 | 57014 | TRANSIENT | commandTimeout
                    -1040 -1226 | 57030 | CONNECTION | maxappls
                    -964 | 57011 | FULL | logfilsiz
                    -912 | 57011 | FULL | locklist
                    -289 -968 | 57011 | OTHER | Add storage
                    -302 -404 -433 -406 -413 | 22003 | BAD_ROW | Widen the column
                    -180 -181 -420 | 22007 | BAD_ROW | not a valid date, time or number
                    -407 | 23502 | BAD_ROW | drop its NOT NULL
                    -803 | 23505 | BAD_ROW | other unique indexes
                    -530 -531 -532 | 23503 | BAD_ROW | parents before
                    -545 | 23513 | BAD_ROW | check constraint
                    -438 -723 | 09000 | BAD_ROW | trigger
                    -4220 | | BAD_ROW | Clean the string
                    -4461 | 42815 | BAD_ROW | cannot convert
                    -801 | 22012 | BAD_ROW | Mend the data
                    -788 | 21506 | PERMANENT | collation
                    -204 -206 | 42704 | OTHER | sink.identifier-case
                    -601 -612 | 42710 | OTHER | exists already
                    -668 | 57016 | OTHER | REORG TABLE
                    -798 | 428C9 | PERMANENT | GENERATED ALWAYS
                    -551 -552 | 42501 | OTHER | GRANT
                    -4214 -1403 -30082 | 08001 | PERMANENT | username and password
                    -30061 -1001 | 08004 | PERMANENT | name in the url
                    -286 -670 -1585 | 54010 | PERMANENT | 32 KB table spaces
                    -613 -614 | 54008 | PERMANENT | shorten the key
                    -680 | 54011 | PERMANENT | larger pages
                    -101 -418 -104 | 42601 | PERMANENT | own SQL
                    -1667 -1668 | 42858 | PERMANENT | organized by row
                    -190 -270 -542 | 42837 | PERMANENT | make the change yourself
                    -405 -574 | 42894 | PERMANENT | leaves its default out
                    -20054 | 55019 | OTHER | REORG TABLE
                    -20528 | 57062 | TRANSIENT | systime_period_adj
                    -805 | 51002 | OTHER | Bind the packages
                    -99999 | | OTHER | message reference
                    """)
    void eachCodeGivesItsClassTheTableTheCauseAndARemedy(
            String codes, String state, Kind kind, String remedy) {
        for (String text : codes.split(" ")) {
            int code = Integer.parseInt(text);
            for (SQLException thrown :
                    List.of(
                            error(code, state),
                            batch(error(code, state)),
                            new SQLException("from a pool", batch(error(code, state))))) {
                SqlFailure failure = SqlFailure.of(thrown);
                Db2SinkException shown = failure.toException("Writing to SHOP.ORDERS");

                assertThat(failure.kind()).as(text).isEqualTo(kind);
                assertThat(failure.isRetryable())
                        .isEqualTo(
                                Set.of(Kind.TRANSIENT, Kind.CONNECTION, Kind.FULL).contains(kind));
                assertThat(shown)
                        .hasMessageContainingAll(
                                "SHOP.ORDERS", "SQLCODE=" + code + ",", "tokens of " + code, remedy)
                        .hasCauseReference(thrown);
                assertThat(shown instanceof BadInputException)
                        .isEqualTo(kind == Kind.PERMANENT || kind == Kind.BAD_ROW);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {-911, -964, -551, -289, -4499, -99999})
    void anyOtherErrorInTheChainOutranksItsBadRows(int code) {
        SQLException wrapper = error(-4225, null);
        wrapper.initCause(error(code, null));

        assertThat(
                        SqlFailure.of(batch(error(-803, "23505"), wrapper, error(-302, "22001")))
                                .cause())
                .startsWith("Db2 said: SQLCODE=" + code + ",");
    }

    @Test
    void anErrorIsNotHiddenByTheRollbackThatItCaused() {
        assertThat(SqlFailure.of(batch(error(-289, "57011"), error(-918, "51021"))).describe())
                .contains("SQLCODE=-918", "SQLCODE=-289", "Add storage");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    SQLCODE=-723, SQLSTATE=09000, SQLERRMC=APP.AUDIT;-289;57011;USERSPACE1 | OTHER
                    SQLCODE=-723, SQLSTATE=09000, SQLERRMC=APP.AUDIT;-803;23505;1 | BAD_ROW
                    The error includes SQLCODE "-964", SQLSTATE "57011" and message tokens | FULL
                    """)
    void anErrorInsideATriggerIsJudgedAsItself(String message, Kind kind) {
        assertThat(SqlFailure.of(new SQLException(message, "09000", -723)).kind()).isEqualTo(kind);
    }

    @ParameterizedTest
    @CsvSource({"40000, TRANSIENT, sink.transaction-timeout", "XA000, OTHER, db2diag.log"})
    void anXaErrorIsJudgedByItsStateAndShowsNoCode(String state, Kind kind, String remedy) {
        SqlFailure failure = SqlFailure.of(error(0, state));

        assertThat(failure.kind()).isEqualTo(kind);
        assertThat(failure.describe())
                .contains(remedy, "SQLSTATE=" + state)
                .doesNotContain("SQLCODE");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SQLCODE=-2216, SQLSTATE=01H52, SQLERRMC=-911, DRIVER=4.36.6 | TRANSIENT",
                "SQL error \"-964\" occurred | FULL",
                "SQLCODE=-2216, SQLSTATE=01H52, SQLERRMC=-289 | OTHER"
            })
    void anErrorInsideAReorgIsJudgedAsItself(String message, Kind kind) {
        assertThat(SqlFailure.of(new SQLException(message, "01H52", -2216)).kind()).isEqualTo(kind);
    }

    @Test
    void aChainThatLoopsHasAnEnd() {
        SQLException inner = error(-803, "23505");
        SQLException batch = batch(inner);
        inner.initCause(batch);

        assertThat(SqlFailure.entriesOf(batch)).hasSize(1);
    }
}
