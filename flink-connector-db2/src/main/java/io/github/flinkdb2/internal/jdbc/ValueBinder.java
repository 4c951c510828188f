// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.jdbc;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.RowValues;
import io.github.flinkdb2.internal.sql.RowStatement;
import io.github.flinkdb2.internal.sql.SqlCondition;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.TemporalAccessor;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Binds values independently of the JVM's time zone. Without an explicit calendar, IBM's driver
 * converts dates and times through that zone, which shifts those in a daylight-saving gap. Not
 * thread-safe.
 */
@Internal
public final class ValueBinder {
    private static final long MILLIS_PER_DAY = 86_400_000;

    private final Calendar utc = new GregorianCalendar(TimeZone.getTimeZone("UTC"), Locale.ROOT);

    /** Checks and converts a value whose column type is unknown, as in a user's statement. */
    public static @Nullable Object untyped(@Nullable Object value, ZoneId zone) {
        Object local =
                value instanceof Instant ? LocalDateTime.ofInstant((Instant) value, zone) : value;
        if (local == Change.ABSENT) {
            throw new BadRowException(
                    "the change has no value for it, and a statement needs one for each marker.");
        } else if (local instanceof String) {
            StringFitting.utf8Length((String) local);
        } else if (local instanceof LocalDate || local instanceof LocalDateTime) {
            ValueConverter.checkDay(LocalDate.from((TemporalAccessor) local));
        }
        return local;
    }

    /** Binds a row's values to the markers of a statement. */
    public void bindRow(
            PreparedStatement statement, RowStatement sql, int[] nullTypes, @Nullable Object[] row)
            throws SQLException {
        bindRow(statement, 1, sql, nullTypes, row);
    }

    /** The same for one of a statement's rows, which starts at the given marker. */
    public void bindRow(
            PreparedStatement statement,
            int first,
            RowStatement sql,
            int[] nullTypes,
            @Nullable Object[] row)
            throws SQLException {
        for (int i = 0; i < sql.markers.length; i++) {
            Object value = sql.valueOf(i, row);
            if (value == null) {
                statement.setNull(first + i, nullTypes[i]);
            } else if (nullTypes[i] == Types.VARCHAR && isNanOrInfinite(value)) {
                // IBM's driver does not turn these into text itself.
                statement.setString(first + i, value.toString());
            } else {
                try {
                    bind(statement, first + i, value);
                } catch (NumberFormatException e) {
                    // IBM's driver throws this for NaN in the place of a decimal.
                    throw SqlCondition.NOT_A_NUMBER.toSqlException(
                            RowValues.show(value) + " is not a number here.", e);
                }
            }
        }
    }

    private static boolean isNanOrInfinite(Object value) {
        return (value instanceof Double || value instanceof Float)
                && !Double.isFinite(((Number) value).doubleValue());
    }

    /** Binds a result of {@link ValueConverter} or {@link #untyped}. */
    private void bind(PreparedStatement statement, int marker, Object value) throws SQLException {
        if (value instanceof String) {
            statement.setString(marker, (String) value);
        } else if (value instanceof Integer) {
            statement.setInt(marker, (Integer) value);
        } else if (value instanceof Long) {
            statement.setLong(marker, (Long) value);
        } else if (value instanceof BigDecimal) {
            statement.setBigDecimal(marker, (BigDecimal) value);
        } else if (value instanceof Double) {
            statement.setDouble(marker, (Double) value);
        } else if (value instanceof Boolean) {
            statement.setBoolean(marker, (Boolean) value);
        } else if (value instanceof LocalDateTime) {
            LocalDateTime time = (LocalDateTime) value;
            long millisOfDay = 1000L * time.toLocalTime().toSecondOfDay();
            Timestamp timestamp = new Timestamp(startOf(time.toLocalDate()) + millisOfDay);
            timestamp.setNanos(time.getNano());
            statement.setTimestamp(marker, timestamp, utc);
        } else if (value instanceof LocalDate) {
            statement.setDate(marker, new Date(startOf((LocalDate) value)), utc);
        } else if (value instanceof LocalTime) {
            statement.setTime(marker, new Time(1000L * ((LocalTime) value).toSecondOfDay()), utc);
        } else if (value instanceof Float) {
            statement.setFloat(marker, (Float) value);
        } else {
            statement.setBytes(marker, (byte[]) value);
        }
    }

    /** Midnight of the day in the driver's calendar, which is Julian before October 1582. */
    private long startOf(LocalDate day) {
        if (!day.isBefore(ValueConverter.FIRST_GREGORIAN_DAY)) {
            return day.toEpochDay() * MILLIS_PER_DAY;
        }
        utc.clear();
        utc.set(day.getYear(), day.getMonthValue() - 1, day.getDayOfMonth());
        return utc.getTimeInMillis();
    }
}
