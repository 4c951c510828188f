// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.jdbc;

import java.sql.Date;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/**
 * The part of {@link ResultSet} in which IBM's driver differs from H2's: it fills the fields of the
 * caller's calendar.
 */
final class ResultHandle {

    private final ResultSet rows;

    ResultHandle(ResultSet rows) {
        this.rows = rows;
    }

    public @Nullable Date getDate(int column, Calendar calendar) throws SQLException {
        LocalDate value = rows.getObject(column, LocalDate.class);
        return value == null
                ? null
                : new Date(CalendarFields.millis(value.atStartOfDay(), calendar));
    }

    public @Nullable Time getTime(int column, Calendar calendar) throws SQLException {
        LocalTime value = rows.getObject(column, LocalTime.class);
        return value == null
                ? null
                : new Time(CalendarFields.millis(value.atDate(LocalDate.EPOCH), calendar));
    }

    public @Nullable Timestamp getTimestamp(int column, Calendar calendar) throws SQLException {
        LocalDateTime value = rows.getObject(column, LocalDateTime.class);
        if (value == null) {
            return null;
        }
        Timestamp timestamp = new Timestamp(CalendarFields.millis(value, calendar));
        timestamp.setNanos(value.getNano());
        return timestamp;
    }

    public @Nullable Date getDate(String column, Calendar calendar) throws SQLException {
        return getDate(rows.findColumn(column), calendar);
    }

    public @Nullable Time getTime(String column, Calendar calendar) throws SQLException {
        return getTime(rows.findColumn(column), calendar);
    }

    public @Nullable Timestamp getTimestamp(String column, Calendar calendar) throws SQLException {
        return getTimestamp(rows.findColumn(column), calendar);
    }
}
