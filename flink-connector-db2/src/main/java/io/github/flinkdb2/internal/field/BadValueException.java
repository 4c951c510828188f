// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.field;

import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.error.BadInputException;
import org.apache.flink.annotation.Internal;

/** Reports a value that does not match its type, or that Db2 cannot store. */
@Internal
public final class BadValueException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int SHOWN_CHARACTERS = 60;

    private final boolean wellFormed;

    /** 1 for a time after Db2's range, -1 for one before it, and 0 for any other problem. */
    final int side;

    final boolean infinite;

    private BadValueException(Object value, String problem, boolean wellFormed) {
        this(value, problem, wellFormed, 0, false);
    }

    private BadValueException(
            Object value, String problem, boolean wellFormed, int side, boolean infinite) {
        super(show(value) + " " + problem, null, false, false);
        this.wellFormed = wellFormed;
        this.side = side;
        this.infinite = infinite;
    }

    /** The message is the value followed by {@code problem}, such as "is not a date." */
    public static BadValueException malformed(Object value, String problem) {
        return new BadValueException(value, problem, false);
    }

    public static BadValueException isNot(Object value, String expected) {
        return malformed(
                value,
                "is not "
                        + expected
                        + ". Check the column's type in the event's schema, in column-types or in"
                        + " Db2.");
    }

    /** For a value that may be valid in the source, but that Db2 cannot store. */
    static BadValueException unstorable(Object value, String problem) {
        return new BadValueException(value, problem, true);
    }

    static BadValueException infiniteTime(Object value, int side) {
        String problem =
                "is PostgreSQL's "
                        + (side < 0 ? "-" : "")
                        + "infinity, which is not a time that Db2 holds. Set clamp-times to"
                        + " infinite to store Db2's "
                        + (side < 0 ? "lowest" : "highest")
                        + " value instead.";
        return new BadValueException(value, problem, true, side, true);
    }

    static BadValueException timeOutOfRange(Object value, int side) {
        String problem =
                "is outside the years 1 to 9999 that Db2 holds. If the event has no schema, check"
                    + " time.precision.mode and column-types. Otherwise correct it in the source,"
                    + " or set clamp-times to all.";
        return new BadValueException(value, problem, true, side, false);
    }

    public boolean isWellFormed() {
        return wellFormed;
    }

    /** Returns the error for the user, which also names the table and the column. */
    public BadInputException at(TableId table, String column) {
        return new BadInputException("Table " + table + ", column " + column + ": " + getMessage());
    }

    public static String show(Object value) {
        String text = value instanceof byte[] ? "a binary value" : value.toString();
        if (text.length() > SHOWN_CHARACTERS) {
            text = text.substring(0, SHOWN_CHARACTERS) + "...";
        }
        text = text.replaceAll("\\p{Cntrl}", " ");
        return value instanceof String ? '"' + text + '"' : text;
    }
}
