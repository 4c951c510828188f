// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.jdbc;

import io.github.flinkdb2.testkit.internal.sql.SqlCode;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;

/**
 * Converts between instants and stored fields through the caller's calendar, as IBM's driver does.
 */
final class CalendarFields {

    private static final int LAST_YEAR = 9999;

    /** From this year on a calendar only adds its zone's offset, which avoids a slow copy. */
    private static final long PLAIN_FROM = Instant.parse("1600-01-01T00:00:00Z").toEpochMilli();

    private static final long PLAIN_UNTIL = Instant.parse("9999-01-01T00:00:00Z").toEpochMilli();

    private CalendarFields() {}

    static LocalDateTime fields(Date value, int nanos, Calendar template) throws SQLException {
        long millis = value.getTime();
        if (template.getClass() == GregorianCalendar.class
                && millis >= PLAIN_FROM
                && millis < PLAIN_UNTIL) {
            long local = millis + template.getTimeZone().getOffset(millis);
            return LocalDateTime.ofEpochSecond(Math.floorDiv(local, 1000), nanos, ZoneOffset.UTC);
        }
        Calendar calendar = (Calendar) template.clone();
        calendar.setTimeInMillis(millis);
        int year = calendar.get(Calendar.YEAR);
        if (calendar.get(Calendar.ERA) != GregorianCalendar.AD || year > LAST_YEAR) {
            throw SqlCode.DATETIME_RANGE.error("years run from 1 to " + LAST_YEAR);
        }
        try {
            return LocalDateTime.of(
                    year,
                    calendar.get(Calendar.MONTH) + 1,
                    calendar.get(Calendar.DAY_OF_MONTH),
                    calendar.get(Calendar.HOUR_OF_DAY),
                    calendar.get(Calendar.MINUTE),
                    calendar.get(Calendar.SECOND),
                    nanos);
        } catch (DateTimeException e) {
            // The date is a Julian leap day that the Gregorian calendar lacks.
            throw SqlCode.DATETIME_RANGE.error(String.valueOf(e.getMessage()));
        }
    }

    static long millis(LocalDateTime value, Calendar template) {
        Calendar calendar = (Calendar) template.clone();
        calendar.clear();
        calendar.set(
                value.getYear(),
                value.getMonthValue() - 1,
                value.getDayOfMonth(),
                value.getHour(),
                value.getMinute(),
                value.getSecond());
        return calendar.getTimeInMillis();
    }
}
