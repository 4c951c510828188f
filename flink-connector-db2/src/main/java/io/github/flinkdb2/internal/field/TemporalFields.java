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
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
    private static final Pattern HOUR_24 = Pattern.compile("24:00:00(?:\\.0+)?(Z|[+-].+)?");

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

    /**
     * Returns a type that gives Db2's highest or lowest value for an infinity and, if {@code
     * finiteToo}, for any value out of range. These are local values even for an instant, since
     * sink.time-zone would move one out of the range again.
     */
    public static FieldType clamped(FieldType type, boolean finiteToo) {
        ColumnType column = type.columnType();
        boolean date = column.getKind() == ColumnType.Kind.DATE;
        if (!date
                && column.getKind() != ColumnType.Kind.TIMESTAMP
                && column.getKind() != ColumnType.Kind.INSTANT) {
            return type;
        }
        long tick = (long) Math.pow(10, Math.max(0, 9 - column.getScale()));
        Object lowest = date ? Db2Limits.FIRST_DAY : Db2Limits.FIRST_DAY.atStartOfDay();
        Object highest =
                date
                        ? Db2Limits.LAST_DAY
                        : Db2Limits.LAST_DAY.plusDays(1).atStartOfDay().minusNanos(tick);
        return new FieldType(
                column,
                value -> {
                    try {
                        return type.convert(value);
                    } catch (BadValueException e) {
                        if (e.side == 0 || !(e.infinite || finiteToo)) {
                            throw e;
                        }
                        return e.side < 0 ? lowest : highest;
                    }
                });
    }

    private static Object toDate(Object value) {
        long day = epochDayOf(value);
        if (day < FIRST_DAY || day > LAST_DAY) {
            checkFinite(Infinities.signOfDay(day), value);
        }
        return LocalDate.ofEpochDay(checkDay(day, value));
    }

    private static long epochDayOf(Object value) {
        if (value instanceof Number) {
            return NumberFields.toLong(value);
        }
        if (value instanceof java.util.Date) {
            return Math.floorDiv(count(value), TimeUnit.DAYS.toMillis(1));
        }
        try {
            LocalDate date =
                    value instanceof String
                            ? LocalDate.parse(finite((String) value), DateTimeFormatter.ISO_DATE)
                            : dateOf(fieldsOf(value, "a date"));
            return date.toEpochDay();
        } catch (DateTimeException e) {
            throw notInCalendar(value, "date");
        }
    }

    /** Returns a LocalTime, or the text of 24:00:00, which no LocalTime holds. */
    private static Object toTime(Object value, TimeUnit unit) {
        if (value instanceof Number || value instanceof java.util.Date) {
            long count = count(value);
            long day = unit.convert(1, TimeUnit.DAYS);
            if (count < 0 || count > day) {
                throw BadValueException.unstorable(
                        value,
                        unit.name().toLowerCase(Locale.ROOT)
                                + " is not a time from 00:00:00 to 24:00:00. Store the number in a"
                                + " BIGINT column, or check the unit.");
            }
            return count == day ? Db2Limits.END_OF_DAY : LocalTime.ofNanoOfDay(unit.toNanos(count));
        }
        try {
            if (value instanceof String) {
                return parseTime((String) value);
            }
            Map<?, ?> fields = fieldsOf(value, "a time");
            int offset = optionalPart(fields, "offsetSeconds");
            boolean endOfDay =
                    part(fields, "hour") == 24
                            && part(fields, "minute") == 0
                            && part(fields, "second") == 0
                            && optionalPart(fields, "nanos") == 0;
            return endOfDay ? endOfDay(offset) : timeOf(fields).minusSeconds(offset);
        } catch (DateTimeException e) {
            throw notInCalendar(value, "time");
        }
    }

    private static Object parseTime(String text) {
        Matcher hour24 = HOUR_24.matcher(text);
        if (hour24.matches()) {
            String offset = hour24.group(1);
            return endOfDay(offset == null ? 0 : ZoneOffset.of(offset).getTotalSeconds());
        }
        TemporalAccessor parsed = DateTimeFormatter.ISO_TIME.parse(text);
        boolean hasOffset = parsed.isSupported(ChronoField.OFFSET_SECONDS);
        return LocalTime.from(parsed)
                .minusSeconds(hasOffset ? parsed.get(ChronoField.OFFSET_SECONDS) : 0);
    }

    private static Object endOfDay(int offsetSeconds) {
        return offsetSeconds == 0
                ? Db2Limits.END_OF_DAY
                : LocalTime.MIDNIGHT.minusSeconds(offsetSeconds);
    }

    /** Returns an Instant if the value has an offset, or else a LocalDateTime. */
    private static Object toTimestamp(Object value, TimeUnit unit) {
        if (value instanceof Number || value instanceof java.util.Date) {
            long count = count(value);
            checkFinite(Infinities.signOfCount(count, unit), value);
            long perSecond = unit.convert(1, TimeUnit.SECONDS);
            long seconds = Math.floorDiv(count, perSecond);
            checkDay(Math.floorDiv(seconds, SECONDS_PER_DAY), value);
            return LocalDateTime.ofEpochSecond(
                    seconds, (int) unit.toNanos(Math.floorMod(count, perSecond)), ZoneOffset.UTC);
        }
        try {
            if (value instanceof String) {
                Instant utc = UtcText.parse((String) value);
                return checkRange(
                        utc != null ? utc : parseTimestamp(finite((String) value)), value);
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
        // SQL has a blank between the date and the time.
        return DateTimeFormatter.ISO_DATE_TIME.parseBest(
                text.replace(' ', 'T'), Instant::from, LocalDateTime::from);
    }

    private static Object checkRange(Object time, Object value) {
        Instant utc =
                time instanceof Instant
                        ? (Instant) time
                        : ((LocalDateTime) time).toInstant(ZoneOffset.UTC);
        long day = Math.floorDiv(utc.getEpochSecond(), SECONDS_PER_DAY);
        if (day < FIRST_DAY || day > LAST_DAY) {
            checkFinite(Infinities.signOf(utc), value);
        }
        checkDay(day, value);
        return time;
    }

    private static long count(Object value) {
        return value instanceof java.util.Date
                ? ((java.util.Date) value).getTime()
                : NumberFields.toLong(value);
    }

    private static long checkDay(long epochDay, Object value) {
        if (epochDay < FIRST_DAY || epochDay > LAST_DAY) {
            throw BadValueException.timeOutOfRange(value, Long.signum(epochDay));
        }
        return epochDay;
    }

    private static void checkFinite(int signOfInfinity, Object value) {
        if (signOfInfinity != 0) {
            throw BadValueException.infiniteTime(value, signOfInfinity);
        }
    }

    private static String finite(String text) {
        checkFinite(Infinities.signOfName(text), text);
        return text;
    }

    private static Map<?, ?> fieldsOf(Object value, String expected) {
        Map<?, ?> fields = NestedJson.fieldsOf(value, expected);
        Object special = fields.get("specialValue");
        if (special != null) {
            throw BadValueException.isNot(finite(special.toString()), expected);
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

    private static BadValueException notInCalendar(Object value, String what) {
        String advice = "Correct it in the source, or check the column's type.";
        return BadValueException.unstorable(value, "is not a valid " + what + ". " + advice);
    }
}
