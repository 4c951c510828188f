// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.sql;

import org.apache.flink.annotation.Internal;

/** H2 has no TIME 24:00:00. Its last nanosecond stands for it, as Db2's TIME has no fraction. */
@Internal
public final class EndOfDay {
    public static final String IN_DB2 = "24:00:00";
    public static final String IN_H2 = "23:59:59.999999999";

    private EndOfDay() {}

    /** The H2 expression for a text as a TIME. */
    static String toTime(String expression) {
        return "CAST(REPLACE(" + expression + ", '" + IN_DB2 + "', '" + IN_H2 + "') AS TIME(9))";
    }

    /** The H2 expression for a TIME as hh:mm:ss. */
    static String toText(String expression) {
        return "REPLACE(" + expression + ", '" + IN_H2 + "', '" + IN_DB2 + "')";
    }
}
