// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import static io.github.flinkdb2.internal.sql.SqlFailure.Kind.BAD_ROW;
import static io.github.flinkdb2.internal.sql.SqlFailure.Kind.CONNECTION;
import static io.github.flinkdb2.internal.sql.SqlFailure.Kind.FULL;
import static io.github.flinkdb2.internal.sql.SqlFailure.Kind.OTHER;
import static io.github.flinkdb2.internal.sql.SqlFailure.Kind.PERMANENT;
import static io.github.flinkdb2.internal.sql.SqlFailure.Kind.TRANSIENT;

import io.github.flinkdb2.internal.sql.SqlFailure.Kind;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Classifies Db2's errors, by SQLCODE or else by SQLSTATE, and tells the user what to do. */
enum SqlAdvice {
    LOCKED(
            TRANSIENT,
            List.of(-911, -913),
            "A lock was not granted in time. Find its holder, look for branches in doubt (db2-sync"
                + " transactions), or raise connection.lock-timeout. If large transactions cause"
                + " lock escalation, raise locklist and maxlocks, or checkpoint more often under"
                + " exactly-once, else lower sink.buffer-flush.max-rows."),
    CONNECTION_LOST(
            CONNECTION,
            List.of(
                    -4499, -4470, -30080, -30081, -1224, -1229, -1034, -1035, -1015, -1776, -6036,
                    -906, -923, -924),
            "The connection to Db2 failed. Check the host, port and database name in the url, the"
                    + " network and the server."),
    LOGIN_REFUSED(
            PERMANENT,
            List.of(-4214, -1403, -30082),
            "Db2 refused the login. Check username and password."),
    ALREADY_ROLLED_BACK(
            TRANSIENT,
            List.of(-918, -4497),
            "Db2 had rolled the transaction back. Look for the reason in the error before this"
                    + " one."),
    REROUTED(
            CONNECTION,
            List.of(-4498, -30108),
            "The connection was rerouted and its transaction rolled back. If this repeats, check"
                    + " the state of the servers."),
    STALE_STATEMENT(
            CONNECTION,
            List.of(-514, -518),
            "A prepared statement went stale. If this repeats, look for DDL or rebinds on the"
                    + " table."),
    CANCELLED(
            TRANSIENT,
            List.of(-952),
            "The statement was cancelled or timed out. Raise the driver's commandTimeout or the"
                    + " workload's limit."),
    TOO_MANY_CONNECTIONS(
            CONNECTION,
            List.of(-1040, -1226),
            "Db2 has too many connections. Raise maxappls or max_connections, or lower the sink's"
                    + " parallelism or sink.buffer-flush.connections."),
    LOG_FULL(
            FULL,
            List.of(-964),
            "The transaction log is full. Checkpoint more often under exactly-once, else lower"
                + " sink.buffer-flush.max-rows; raise logfilsiz and logsecond; resolve branches in"
                + " doubt."),
    LOCK_LIST_FULL(
            FULL,
            List.of(-912),
            "The lock list is full. Checkpoint more often under exactly-once, else lower"
                    + " sink.buffer-flush.max-rows; or raise locklist."),
    DISK_FULL(OTHER, List.of(-289, -968), "A table space or its disk is full. Add storage."),
    VALUE_TOO_LARGE(
            BAD_ROW,
            List.of(-302, -404, -433),
            "A value is too long or too large. Widen the column."),
    NUMBER_OVERFLOW(
            BAD_ROW, List.of(-406, -413), "A number overflows its column. Widen the column."),
    INVALID_VALUE(
            BAD_ROW,
            List.of(-180, -181, -420),
            "A value is not a valid date, time or number. Mend the data."),
    NULL_NOT_ALLOWED(
            BAD_ROW,
            List.of(-407),
            "A NOT NULL column got no value. Mend the data, or give the column a default or drop"
                    + " its NOT NULL."),
    DUPLICATE_KEY(
            BAD_ROW,
            List.of(-803),
            "The row repeats a unique key. Check the table's other unique indexes and other"
                    + " writers, and use sink.write-mode upsert where rows can be replayed."),
    FOREIGN_KEY(
            BAD_ROW,
            List.of(-530, -531, -532),
            "The row breaks a foreign key. Send parents before their children, from one source"
                    + " subtask, or make the key NOT ENFORCED."),
    CHECK_CONSTRAINT(
            BAD_ROW,
            List.of(-545),
            "The row breaks a check constraint. Mend the data or the constraint."),
    TRIGGER_REFUSED(
            BAD_ROW, List.of(-438, -723), "A trigger refused the row. Mend what its text names."),
    NOT_CONVERTIBLE(
            BAD_ROW,
            List.of(-4461),
            "IBM's driver cannot convert a value. Give one of the type that Db2 expects."),
    INVALID_CHARACTER(
            BAD_ROW,
            List.of(-4220),
            "A string cannot be stored in the database's code page. Clean the string, or use a"
                    + " Unicode database."),
    KEY_MERGED_TWICE(
            PERMANENT,
            List.of(-788),
            "One MERGE met a key twice. Check that the sink's key is unique under the table's"
                    + " collation."),
    OBJECT_MISSING(
            OTHER,
            List.of(-204, -206),
            "The table or column does not exist. Check table-name, the schema and"
                    + " sink.identifier-case."),
    OBJECT_EXISTS(
            OTHER,
            List.of(-601, -612),
            "The object exists already. Check whether another job changes the same table."),
    TABLE_RESTRICTED(
            OTHER,
            List.of(-668),
            "The table is restricted. Reason 7 needs REORG TABLE, which the sink runs when it"
                    + " restarts; reason 1 needs SET INTEGRITY, and reason 3 the end of a LOAD."),
    GENERATED_COLUMN(
            PERMANENT,
            List.of(-798),
            "A GENERATED ALWAYS column was given a value. Leave it out of the statement."),
    NOT_AUTHORIZED(
            OTHER,
            List.of(-551, -552),
            "The user lacks a privilege. GRANT the one that Db2 names."),
    UNKNOWN_DATABASE(
            PERMANENT,
            List.of(-30061, -1001),
            "Db2 does not know the database. Check its name in the url."),
    ROW_TOO_WIDE(
            PERMANENT,
            List.of(-286, -670, -1585),
            "The row is too wide for the page size. Add 32 KB table spaces and name one in"
                    + " sink.table-space, or shorten columns with sink.column-types."),
    KEY_TOO_LONG(
            PERMANENT,
            List.of(-613, -614),
            "The key is too long for the page size. Use larger pages through sink.table-space, or"
                    + " shorten the key with sink.column-types."),
    TOO_MANY_COLUMNS(
            PERMANENT,
            List.of(-680),
            "The table has too many columns for the page size: 4 KB pages allow 500. Name a table"
                    + " space with larger pages in sink.table-space."),
    NOT_COMPILED(
            PERMANENT,
            List.of(-101, -418, -104),
            "Db2 cannot compile the statement. Check your own SQL and sink.column-types, and cast"
                    + " untyped markers; otherwise report it."),
    ORGANIZED_BY_COLUMN(
            PERMANENT,
            List.of(-1667, -1668),
            "A column-organized table does not allow this. Under exactly-once, set"
                    + " sink.commit-protocol to staged, as XA is not allowed. Otherwise use a table"
                    + " that is organized by row."),
    CANNOT_ALTER(
            PERMANENT,
            List.of(-190, -270, -542),
            "Db2 does not allow this definition or change of the table. Look for a key, a"
                + " partitioning or another object that uses it, and make the change yourself."),
    INVALID_CONSTANT(
            PERMANENT,
            List.of(-405, -574),
            "Db2 refused a constant or a default. Name the column in sink.column-types, which"
                    + " leaves its default out."),
    NEEDS_REORG(
            OTHER,
            List.of(-20054),
            "The table cannot be altered in its present state. Run REORG TABLE."),
    HISTORY_CONFLICT(
            TRANSIENT,
            List.of(-20528),
            "A later transaction has changed the row of a temporal table. If this repeats, set"
                    + " systime_period_adj to YES."),
    PACKAGE_MISSING(
            OTHER,
            List.of(-805),
            "A driver package is missing or its handles are used up. Bind the packages with IBM's"
                    + " DB2Binder."),
    BATCH_GIVEN_UP(
            OTHER,
            List.of(-4225),
            "IBM's driver gave up the whole batch, which sink.bad-rows cannot skip. In your own"
                    + " SQL, keep each value within the type of its marker."),
    BAD_VALUE(BAD_ROW, List.of(), "Db2 refused the row. Mend the data or the table."),
    XA_ROLLED_BACK(
            TRANSIENT,
            List.of(),
            "Db2 rolled the branch back, and a restart writes its rows again. If this repeats, look"
                    + " for lock timeouts, or raise sink.transaction-timeout."),
    XA_REFUSED(
            OTHER,
            List.of(),
            "Db2 refused the XA call. db2diag.log has the reason under SQL0998N, and db2-sync"
                    + " transactions lists the branches in doubt."),
    FASTER_FORM_FAILED(
            TRANSIENT,
            List.of(),
            "A faster form of the statement failed. If this repeats, set sink.rows-per-statement to"
                    + " 1 and sink.always-merge to true."),
    UNKNOWN(OTHER, List.of(), "Look the SQLCODE up in Db2's message reference.");

    private static final int FAILED_IN_TRIGGER = -723;
    private static final int FAILED_IN_REORG = -2216;

    /** Finds the SQLCODE that a REORG's error wraps, in short or full messages. */
    private static final Pattern INNER_CODE = Pattern.compile("(?:SQLERRMC=|\")(-[0-9]{3,5})");

    /** Finds the SQLCODE and SQLSTATE that a trigger's error wraps, in short or full messages. */
    private static final Pattern INNER_ERROR =
            Pattern.compile("(-[0-9]{3,5})(?:;|\", SQLSTATE \")(\\w{5})");

    final Kind kind;
    final String text;
    private final List<Integer> codes;

    SqlAdvice(Kind kind, List<Integer> codes, String text) {
        this.kind = kind;
        this.codes = codes;
        this.text = text;
    }

    static SqlAdvice of(SQLException error) {
        if (error instanceof SqlFailure.OfFasterForm) {
            return FASTER_FORM_FAILED;
        } else if (error.getErrorCode() == FAILED_IN_TRIGGER) {
            // Classify by the inner error: a full disk or a missing table is not a bad row.
            Matcher inner = INNER_ERROR.matcher(String.valueOf(error.getMessage()));
            if (inner.find()) {
                return of(Integer.parseInt(inner.group(1)), inner.group(2), error);
            }
        } else if (error.getErrorCode() == FAILED_IN_REORG) {
            Matcher inner = INNER_CODE.matcher(String.valueOf(error.getMessage()));
            if (inner.find()) {
                return of(Integer.parseInt(inner.group(1)), "", error);
            }
        }
        return of(error.getErrorCode(), String.valueOf(error.getSQLState()), error);
    }

    private static SqlAdvice of(int code, String state, SQLException error) {
        for (SqlAdvice advice : values()) {
            if (advice.codes.contains(code)) {
                return advice;
            }
        }
        if (state.startsWith("22") || state.startsWith("23")) {
            return BAD_VALUE;
        } else if (state.equals("40000")) {
            return XA_ROLLED_BACK;
        } else if (state.equals("XA000")) {
            return XA_REFUSED;
        } else if (state.startsWith("40") || state.equals("57033")) {
            return LOCKED;
        } else if (state.startsWith("28")) {
            return LOGIN_REFUSED;
        } else if (state.startsWith("08")
                || state.startsWith("5800")
                || error instanceof SQLRecoverableException) {
            return CONNECTION_LOST;
        }
        return UNKNOWN;
    }
}
