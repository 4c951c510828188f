// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.ExceptionUtils;

/**
 * A driver's exception, classified by the most severe error in its chain. The outer exception of a
 * failed batch has no useful code, and a lock timeout can follow several bad rows.
 */
@Internal
public final class SqlFailure {
    private static final Set<Integer> WRAPPER_CODES = Set.of(-4229, -4228, -4225);
    private static final int MAX_MESSAGE = 500;

    /** The classes of SQLSTATE for a statement that cannot be compiled, or meets a key twice. */
    private static final Pattern ABOUT_THE_STATEMENT = Pattern.compile("07|0A|21|42|54|56");

    /** What can be done about a failure, from the least severe to the most. */
    public enum Kind {
        /** The row is at fault, and the transaction is intact. */
        BAD_ROW,
        /** No retry helps until someone acts. */
        OTHER,
        /** The transaction may succeed if repeated. */
        TRANSIENT,
        /** The transaction is too large for Db2's log or lock list, at least for now. */
        FULL,
        /** The transaction may succeed if repeated on a new connection. */
        CONNECTION,
        /** The job's settings are at fault. */
        PERMANENT
    }

    /** An error that the one-row statement may not have, so that a retry is worth it. */
    static final class OfFasterForm extends SQLException {
        private static final long serialVersionUID = 1L;

        private OfFasterForm(SQLException decisive, SQLException thrown) {
            super(decisive.getMessage(), decisive.getSQLState(), decisive.getErrorCode(), thrown);
        }
    }

    private final SQLException thrown;
    private final SQLException decisive;
    private final SqlAdvice advice;

    private SqlFailure(SQLException thrown, SQLException decisive) {
        this.thrown = thrown;
        this.decisive = decisive;
        this.advice = SqlAdvice.of(decisive);
    }

    public static SqlFailure of(SQLException thrown) {
        return entriesOf(thrown).stream()
                .max(Comparator.comparing(SqlFailure::kind))
                .orElseGet(() -> new SqlFailure(thrown, thrown));
    }

    /** The errors in the chain, in order and without wrappers. A batch has one for each bad row. */
    public static List<SqlFailure> entriesOf(SQLException thrown) {
        List<SqlFailure> entries = new ArrayList<>();
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Throwable> unseen = new ArrayDeque<>(List.of(thrown));
        while (!unseen.isEmpty()) {
            Throwable next = unseen.pop();
            if (!seen.add(next)) {
                continue;
            }
            if (next.getCause() != null) {
                unseen.push(next.getCause());
            }
            if (next instanceof SQLException) {
                SQLException error = (SQLException) next;
                if (error.getNextException() != null) {
                    unseen.push(error.getNextException());
                }
                if (!isWrapper(error)) {
                    entries.add(new SqlFailure(thrown, error));
                }
            }
        }
        return entries;
    }

    /** A driver that runs a batch as one statement marks the good rows as failed too. */
    public static boolean failedAsAWhole(BatchUpdateException e, int rows) {
        int[] counts = e.getUpdateCounts();
        return rows > 1
                && counts.length == rows
                && Arrays.stream(counts).allMatch(count -> count == Statement.EXECUTE_FAILED)
                && entriesOf(e).size() != rows;
    }

    private static boolean isWrapper(SQLException error) {
        if (error instanceof BatchUpdateException && error.getNextException() != null) {
            return true;
        }
        boolean wraps =
                error.getNextException() != null || error.getCause() instanceof SQLException;
        return wraps
                && (WRAPPER_CODES.contains(error.getErrorCode())
                        || (error.getErrorCode() == 0 && error.getSQLState() == null));
    }

    public Kind kind() {
        return advice.kind;
    }

    /** Whether the same transaction may succeed if it is repeated from its start. */
    public boolean isRetryable() {
        return kind() == Kind.TRANSIENT || kind() == Kind.FULL || kind() == Kind.CONNECTION;
    }

    /** Whether Db2 undid only the statement, so that the transaction can go on in another way. */
    public boolean sparesTransaction() {
        return entriesOf(thrown).stream()
                        .allMatch(
                                entry ->
                                        entry.kind() == Kind.BAD_ROW
                                                || (!entry.isRetryable()
                                                        && ABOUT_THE_STATEMENT
                                                                .matcher(
                                                                        String.valueOf(
                                                                                entry.decisive
                                                                                        .getSQLState()))
                                                                .lookingAt()))
                && !entriesOf(thrown).isEmpty();
    }

    /**
     * The error to pass on from a faster form. If it has no known cause, the form gets the blame.
     */
    public SQLException blamingTheForm() {
        return advice == SqlAdvice.UNKNOWN ? new OfFasterForm(decisive, thrown) : thrown;
    }

    public boolean is(SqlCondition condition) {
        return condition.matches(decisive);
    }

    /** The advice for the user, followed by Db2's message. */
    public String describe() {
        String text = advice.text + " " + cause();
        if (kind() == Kind.BAD_ROW) {
            return text;
        } else if (advice == SqlAdvice.BATCH_GIVEN_UP) {
            return text + " Before that: " + entriesOf(thrown).get(0).cause();
        }
        // A rollback or a closed connection is often caused by an earlier error, so show that too.
        return entriesOf(thrown).stream()
                .filter(entry -> entry.kind() != Kind.BAD_ROW)
                .findFirst()
                .filter(first -> first.advice != advice)
                .map(first -> text + " Before that: " + first.advice.text + " " + first.cause())
                .orElse(text);
    }

    /** Db2's codes and message, shortened to one line. */
    public String cause() {
        String own = String.valueOf(decisive.getMessage()).replaceAll("\\s+", " ");
        String shortened = own.substring(0, Math.min(own.length(), MAX_MESSAGE));
        // Errors of XA calls have no SQLCODE.
        String code =
                decisive.getErrorCode() == 0 ? "" : "SQLCODE=" + decisive.getErrorCode() + ", ";
        return "Db2 said: " + code + "SQLSTATE=" + decisive.getSQLState() + ": " + shortened;
    }

    /** Creates the exception for the user. An example action is "Writing to SHOP.ORDERS". */
    public Db2SinkException toException(String action) {
        String message = action + " failed. " + describe();
        return kind() == Kind.PERMANENT || kind() == Kind.BAD_ROW
                ? new BadInputException(message, thrown)
                : new Db2SinkException(message, thrown);
    }

    /** Whether an exception was caused by a driver's error that passes the test. */
    public static boolean isBehind(Throwable thrown, Predicate<SqlFailure> test) {
        return ExceptionUtils.findThrowable(thrown, SQLException.class)
                .map(SqlFailure::of)
                .filter(test)
                .isPresent();
    }
}
