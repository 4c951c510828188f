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
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What each of Db2's errors means for the sink, and what the user can do about it. */
final class SqlCodes {
    private static final Map<Integer, Advice> BY_CODE = new HashMap<>();

    private static final int FAILED_IN_TRIGGER = -723;

    /** The code and state inside that error's text, as bare tokens or in the full message. */
    private static final Pattern INNER_ERROR =
            Pattern.compile("(-[0-9]{3,5})(?:;|\", SQLSTATE \")(\\w{5})");

    private static final Advice LOCKED =
            add(
                    TRANSIENT,
                    "A lock was not granted in time. Find its holder, look for branches in doubt"
                            + " (db2-sync transactions) and for lock escalation, or raise"
                            + " connection.lock-timeout.",
                    -911,
                    -913);
    private static final Advice LOST =
            add(
                    CONNECTION,
                    "The connection to Db2 failed. Check the host, port and database name in the"
                            + " url, the network and the server.",
                    -4499,
                    -4470,
                    -30080,
                    -30081,
                    -1224,
                    -1229,
                    -1034,
                    -1035,
                    -1015,
                    -1776,
                    -6036,
                    -906,
                    -923,
                    -924);
    private static final Advice LOGIN =
            add(
                    PERMANENT,
                    "Db2 refused the login. Check username and password.",
                    -4214,
                    -1403,
                    -30082);
    private static final Advice BAD_VALUE =
            new Advice(BAD_ROW, "Db2 refused the row. Mend the data or the table.");
    private static final Advice BRANCH_ROLLED_BACK =
            new Advice(
                    TRANSIENT,
                    "Db2 rolled the branch back, and a restart writes its rows again. If this"
                        + " repeats, look for lock timeouts, or raise sink.transaction-timeout.");
    private static final Advice XA_REFUSED =
            new Advice(
                    OTHER,
                    "Db2 refused the XA call. db2diag.log has the reason under SQL0998N, and"
                            + " db2-sync transactions lists the branches in doubt.");
    private static final Advice UNKNOWN =
            new Advice(OTHER, "Look the SQLCODE up in Db2's message reference.");

    static {
        add(
                TRANSIENT,
                "Db2 had rolled the transaction back. Look for the reason in the error before this"
                        + " one.",
                -918,
                -4497);
        add(
                CONNECTION,
                "The connection was rerouted and its transaction rolled back. If this repeats,"
                        + " check the state of the servers.",
                -4498,
                -30108);
        add(
                CONNECTION,
                "A prepared statement went stale. If this repeats, look for DDL or rebinds on the"
                        + " table.",
                -514,
                -518);
        add(
                TRANSIENT,
                "The statement was cancelled or timed out. Raise the driver's commandTimeout or the"
                        + " workload's limit.",
                -952);
        add(
                CONNECTION,
                "Db2 has too many connections. Raise maxappls or max_connections, or lower the"
                        + " sink's parallelism.",
                -1040,
                -1226);
        add(
                FULL,
                "The transaction log is full. Checkpoint more often under exactly-once, else lower"
                    + " sink.buffer-flush.max-rows; raise logfilsiz and logsecond; resolve branches"
                    + " in doubt.",
                -964);
        add(
                FULL,
                "The lock list is full. Checkpoint more often under exactly-once, else lower"
                        + " sink.buffer-flush.max-rows; or raise locklist.",
                -912);
        add(OTHER, "A table space or its disk is full. Add storage.", -289, -968);
        add(BAD_ROW, "A value is too long or too large. Widen the column.", -302, -404, -433);
        add(BAD_ROW, "A number overflows its column. Widen the column.", -406, -413);
        add(
                BAD_ROW,
                "A value is not a valid date, time or number. Mend the data.",
                -180,
                -181,
                -420);
        add(
                BAD_ROW,
                "A NOT NULL column got no value. Mend the data, or give the column a default or"
                        + " drop its NOT NULL.",
                -407);
        add(
                BAD_ROW,
                "The row repeats a unique key. Check the table's other unique indexes and other"
                        + " writers, and use sink.write-mode upsert where rows can be replayed.",
                -803);
        add(
                BAD_ROW,
                "The row breaks a foreign key. Send parents before their children, from one source"
                        + " subtask, or make the key NOT ENFORCED.",
                -530,
                -531,
                -532);
        add(BAD_ROW, "The row breaks a check constraint. Mend the data or the constraint.", -545);
        add(
                BAD_ROW,
                "A trigger refused the row. Mend what its text names.",
                -438,
                FAILED_IN_TRIGGER);
        add(
                BAD_ROW,
                "IBM's driver cannot convert a value. Give one of the type that Db2 expects.",
                -4461);
        add(
                BAD_ROW,
                "A string cannot be stored in the database's code page. Clean the string, or use a"
                        + " Unicode database.",
                -4220);
        add(
                PERMANENT,
                "One MERGE met a key twice. Check that the sink's key is unique under the table's"
                        + " collation.",
                -788);
        add(
                OTHER,
                "The table or column does not exist. Check table-name, the schema and"
                        + " sink.identifier-case.",
                -204,
                -206);
        add(
                OTHER,
                "The object exists already. Check whether another job changes the same table.",
                -601,
                -612);
        add(
                OTHER,
                "The table is restricted. Reason 7 needs REORG TABLE, which the sink runs when it"
                    + " restarts; reason 1 needs SET INTEGRITY, and reason 3 the end of a LOAD.",
                -668);
        add(
                PERMANENT,
                "A GENERATED ALWAYS column was given a value. Leave it out of the statement.",
                -798);
        add(OTHER, "The user lacks a privilege. GRANT the one that Db2 names.", -551, -552);
        add(PERMANENT, "Db2 does not know the database. Check its name in the url.", -30061, -1001);
        add(
                PERMANENT,
                "The row is too wide for the page size. Add 32 KB table spaces and name one in"
                        + " sink.table-space, or shorten columns with sink.column-types.",
                -286,
                -670,
                -1585);
        add(
                PERMANENT,
                "The key is too long for the page size. Use larger pages through sink.table-space,"
                        + " or shorten the key with sink.column-types.",
                -613,
                -614);
        add(
                PERMANENT,
                "The table has too many columns for the page size: 4 KB pages allow 500. Name a"
                        + " table space with larger pages in sink.table-space.",
                -680);
        add(
                PERMANENT,
                "Db2 cannot compile the statement. Check your own SQL and sink.column-types, and"
                        + " cast untyped markers; otherwise report it.",
                -101,
                -418,
                -104);
        add(
                OTHER,
                "A driver package is missing or its handles are used up. Bind the packages with"
                        + " IBM's DB2Binder.",
                -805);
    }

    private SqlCodes() {}

    static Advice adviceFor(SQLException error) {
        if (error.getErrorCode() == FAILED_IN_TRIGGER) {
            // A trigger that meets a full disk or a missing table would refuse every row.
            Matcher inner = INNER_ERROR.matcher(String.valueOf(error.getMessage()));
            if (inner.find()) {
                return adviceFor(Integer.parseInt(inner.group(1)), inner.group(2), error);
            }
        }
        return adviceFor(error.getErrorCode(), String.valueOf(error.getSQLState()), error);
    }

    private static Advice adviceFor(int code, String state, SQLException error) {
        Advice known = BY_CODE.get(code);
        if (known != null) {
            return known;
        }
        if (state.startsWith("22") || state.startsWith("23")) {
            return BAD_VALUE;
        } else if (state.equals("40000")) {
            return BRANCH_ROLLED_BACK;
        } else if (state.equals("XA000")) {
            return XA_REFUSED;
        } else if (state.startsWith("40") || state.equals("57033")) {
            return LOCKED;
        } else if (state.startsWith("28")) {
            return LOGIN;
        } else if (state.startsWith("08")
                || state.startsWith("5800")
                || error instanceof SQLRecoverableException) {
            return LOST;
        }
        return UNKNOWN;
    }

    private static Advice add(Kind kind, String text, int... codes) {
        Advice advice = new Advice(kind, text);
        for (int code : codes) {
            BY_CODE.put(code, advice);
        }
        return advice;
    }

    static final class Advice {
        final Kind kind;
        final String text;

        private Advice(Kind kind, String text) {
            this.kind = kind;
            this.text = text;
        }
    }
}
