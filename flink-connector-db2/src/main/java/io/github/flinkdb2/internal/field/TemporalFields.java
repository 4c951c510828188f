// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.field;

import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.internal.sql.Db2Limits;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.flink.annotation.Internal;

/**
 * Dates, times and timestamps, from a count since the epoch or midnight, ISO 8601 text or a struct.
 * None of them passes through the JVM's time zone.
 */
@Internal
public final class TemporalFields {
    public static final FieldType DATE = new FieldType(ColumnType.DATE, TemporalFields::toDate);

    private static final long FIRST_DAY = Db2Limits.FIRST_DAY.toEpochDay();
    private static final long LAST_DAY = Db2Limits.LAST_DAY.toEpochDay();
    private static final long SECONDS_PER_DAY = TimeUnit.DAYS.toSeconds(1);
    private static final Set<String> INFINITIES = Set.of("infinity", "-infinity");

    private TemporalFields() {}

    public static FieldType time(TimeUnit unit) {
        return new FieldType(ColumnType.TIME, value -> toTime(value, unit));
    }

    /**
     * A local timestamp. Debezium ends its text with Z although it has no zone, so Z is ignored.
     */
    public static FieldType timestamp(int digits, TimeUnit unit) {
        return new FieldType(
                ColumnType.timestamp(digits),
                value -> {
                    Object time = toTimestamp(value, unit);
                    return time instanceof Instant
                            ? LocalDateTime.ofInstant((Instant) time, ZoneOffset.UTC)
                            : time;
                });
    }

    public static FieldType instant(int digits, TimeUnit unit) {
        return new FieldType(
                ColumnType.instant(digits),
                value -> {
                    Object time = toTimestamp(value, unit);
                    if (time instanceof Instant) {
                        return time;
                    }
                    if (value instanceof Number) {
                        return ((LocalDateTime) time).toInstant(ZoneOffset.UTC);
                    }
                    throw BadValueException.isNot(value, "a timestamp with an offset");
                });
    }

    /** A timestamp whose source type is not known: an instant if it has an offset, else local. */
    public static FieldType timestampOrInstant(int digits, TimeUnit unit) {
        return new FieldType(ColumnType.timestamp(digits), value -> toTimestamp(value, unit));
    }

    private static Object toDate(Object value) {
        if (value instanceof Number) {
            return LocalDate.ofEpochDay(checkDay(NumberFields.toLong(value), value));
        }
        if (value instanceof java.util.Date) {
            return LocalDate.ofEpochDay(
                    checkDay(Math.floorDiv(count(value), TimeUnit.DAYS.toMillis(1)), value));
        }
        try {
            return value instanceof String
                    ? LocalDate.parse(finite((String) value), DateTimeFormatter.ISO_DATE)
                    : dateOf(fieldsOf(value, "a date"));
        } catch (DateTimeException e) {
            throw notInCalendar(value, "date");
        }
    }

    private static Object toTime(Object value, TimeUnit unit) {
        if (value instanceof Number || value instanceof java.util.Date) {
            long count = count(value);
            if (count < 0 || count >= unit.convert(1, TimeUnit.DAYS)) {
                throw BadValueException.unstorable(
                        value,
                        unit.name().toLowerCase(Locale.ROOT)
                                + " is not a time from 00:00:00 to 23:59:59. Store the number in a"
                                + " BIGINT column, or check the unit.");
            }
            return LocalTime.ofNanoOfDay(unit.toNanos(count));
        }
        try {
            if (value instanceof String) {
                TemporalAccessor parsed = DateTimeFormatter.ISO_TIME.parse((String) value);
                boolean hasOffset = parsed.isSupported(ChronoField.OFFSET_SECONDS);
                int offset = hasOffset ? parsed.get(ChronoField.OFFSET_SECONDS) : 0;
                return LocalTime.from(parsed).minusSeconds(offset);
            }
            Map<?, ?> fields = fieldsOf(value, "a time");
            return timeOf(fields).minusSeconds(optionalPart(fields, "offsetSeconds"));
        } catch (DateTimeException e) {
            throw notInCalendar(value, "time");
        }
    }

    /** Returns an Instant if the value has an offset, or else a LocalDateTime. */
    private static Object toTimestamp(Object value, TimeUnit unit) {
        if (value instanceof Number || value instanceof java.util.Date) {
            long count = count(value);
            long perSecond = unit.convert(1, TimeUnit.SECONDS);
            long seconds = Math.floorDiv(count, perSecond);
            checkDay(Math.floorDiv(seconds, SECONDS_PER_DAY), value);
            return LocalDateTime.ofEpochSecond(
                    seconds, (int) unit.toNanos(Math.floorMod(count, perSecond)), ZoneOffset.UTC);
        }
        try {
            if (value instanceof String) {
                Instant utc = UtcText.parse((String) value);
                return utc != null
                        ? utc
                        : checkRange(parseTimestamp(finite((String) value)), value);
            }
            Map<?, ?> fields = fieldsOf(value, "a timestamp");
            LocalDateTime local = dateOf(fields).atTime(timeOf(fields));
            if (fields.get("offsetSeconds") == null) {
                return checkRange(local, value);
            }
            ZoneOffset offset = ZoneOffset.ofTotalSeconds(part(fields, "offsetSeconds"));
            return checkRange(local.toInstant(offset), value);
        } catch (DateTimeException e) {
            throw notInCalendar(value, "timestamp");
        }
    }

    private static Object parseTimestamp(String text) {
        return DateTimeFormatter.ISO_DATE_TIME.parseBest(text, Instant::from, LocalDateTime::from);
    }

    private static Object checkRange(Object time, Object value) {
        long seconds =
                time instanceof Instant
                        ? ((Instant) time).getEpochSecond()
                        : ((LocalDateTime) time).toEpochSecond(ZoneOffset.UTC);
        checkDay(Math.floorDiv(seconds, SECONDS_PER_DAY), value);
        return time;
    }

    private static long count(Object value) {
        return value instanceof java.util.Date
                ? ((java.util.Date) value).getTime()
                : NumberFields.toLong(value);
    }

    private static long checkDay(long epochDay, Object value) {
        if (epochDay < FIRST_DAY || epochDay > LAST_DAY) {
            throw BadValueException.unstorable(
                    value,
                    "is outside the years 1 to 9999 that Db2 holds. Correct it in the source or, if"
                        + " the event has no schema, check time.precision.mode and column-types.");
        }
        return epochDay;
    }

    private static String finite(String text) {
        if (INFINITIES.contains(text)) {
            throw infinite(text);
        }
        return text;
    }

    private static Map<?, ?> fieldsOf(Object value, String expected) {
        Map<?, ?> fields = NestedJson.fieldsOf(value, expected);
        Object special = fields.get("specialValue");
        if (special != null) {
            throw infinite(special);
        }
        return fields;
    }

    private static LocalDate dateOf(Map<?, ?> fields) {
        return LocalDate.of(part(fields, "year"), part(fields, "month"), part(fields, "day"));
    }

    private static LocalTime timeOf(Map<?, ?> fields) {
        return LocalTime.of(
                part(fields, "hour"),
                part(fields, "minute"),
                part(fields, "second"),
                optionalPart(fields, "nanos"));
    }

    private static int optionalPart(Map<?, ?> fields, String name) {
        return fields.get(name) == null ? 0 : part(fields, name);
    }

    private static int part(Map<?, ?> fields, String name) {
        Object part = fields.get(name);
        if (part == null) {
            throw new DateTimeException("No " + name);
        }
        return (int) NumberFields.toLong(part, Integer.MIN_VALUE, Integer.MAX_VALUE);
    }

    private static BadValueException infinite(Object value) {
        return BadValueException.unstorable(
                value,
                "is not a time that Db2 holds. Correct it in the source, or set sink.bad-rows.");
    }

    private static BadValueException notInCalendar(Object value, String what) {
        String advice = "Correct it in the source, or check the column's type.";
        return BadValueException.unstorable(value, "is not a valid " + what + ". " + advice);
    }
}
