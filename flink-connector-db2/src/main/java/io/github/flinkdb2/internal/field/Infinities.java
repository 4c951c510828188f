// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.field;

import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Recognizes PostgreSQL's infinity and -infinity. Debezium mostly sends them as ordinary values,
 * whose sign need not be theirs. Each method returns 1 or -1 for an infinity, and otherwise 0.
 */
final class Infinities {
    /** What PostgreSQL's JDBC driver uses. Debezium reads them as milliseconds or microseconds. */
    private static final long POSITIVE = 9_223_372_036_825_200_000L;

    private static final long NEGATIVE = -9_223_372_036_832_400_000L;

    /** Debezium narrows a day to an int, so that is how days are compared. */
    private static final Map<Integer, Integer> DAYS =
            Map.of(
                    // From the log. The positive one comes with either sign of its year.
                    day(-5_877_611, 6, 21), 1,
                    day(5_877_611, 6, 21), 1,
                    day(-5_877_611, 6, 22), -1,
                    // From a snapshot, where the day depends on the time zone of Debezium's JVM.
                    day(292_278_994, 8, 16), 1,
                    day(292_278_994, 8, 17), 1,
                    day(292_269_055, 12, 2), -1,
                    day(292_269_055, 12, 3), -1);

    private static final Map<Instant, Integer> INSTANTS =
            Map.of(
                    Instant.ofEpochMilli(POSITIVE), 1,
                    Instant.ofEpochMilli(POSITIVE / 1000), 1,
                    Instant.ofEpochMilli(NEGATIVE), -1,
                    Instant.ofEpochMilli(NEGATIVE / 1000), -1);

    private static final Map<String, Integer> NAMES =
            Map.of("infinity", 1, "POSITIVE_INFINITY", 1, "-infinity", -1, "NEGATIVE_INFINITY", -1);

    private Infinities() {}

    private static int day(int year, int month, int day) {
        return (int) LocalDate.of(year, month, day).toEpochDay();
    }

    static int signOfDay(long epochDay) {
        return DAYS.getOrDefault((int) epochDay, 0);
    }

    static int signOf(Instant time) {
        return INSTANTS.getOrDefault(time, 0);
    }

    /** The ends of a long in nanoseconds would pass for times in 1677 and 2262. */
    static int signOfCount(long count, TimeUnit unit) {
        if (unit == TimeUnit.NANOSECONDS) {
            return count == Long.MAX_VALUE || count == Long.MIN_VALUE ? Long.signum(count) : 0;
        }
        boolean scaled =
                unit == TimeUnit.MILLISECONDS
                        && (count == POSITIVE / 1000 || count == NEGATIVE / 1000);
        return scaled || count == POSITIVE || count == NEGATIVE ? Long.signum(count) : 0;
    }

    static int signOfName(String name) {
        return NAMES.getOrDefault(name, 0);
    }
}
