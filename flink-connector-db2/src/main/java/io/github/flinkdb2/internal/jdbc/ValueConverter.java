// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.jdbc;

import io.github.flinkdb2.internal.model.BadRowException;
import io.github.flinkdb2.internal.model.RowValues;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2Limits;
import io.github.flinkdb2.internal.sql.Db2Type;
import io.github.flinkdb2.internal.sql.SqlCondition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Converts a value to its column's type, or says why it does not fit. The sink checks this itself
 * because Db2 silently truncates some values, and its errors name neither column nor key.
 */
@Internal
public final class ValueConverter {

    static final LocalDate FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15);
    private static final LocalDate LAST_JULIAN_DAY = LocalDate.of(1582, 10, 4);
    private static final int NANO_DIGITS = 9;
    private static final Map<Db2Type.Kind, Class<?>> WHOLE_RANGE =
            Map.of(
                    Db2Type.Kind.BOOLEAN, Boolean.class,
                    Db2Type.Kind.INTEGER, Integer.class,
                    Db2Type.Kind.BIGINT, Long.class);

    private final Db2Column column;
    private final Db2Type type;
    private final CodePage codePage;
    private final ZoneId zone;
    private final @Nullable Runnable onLoss;
    private final int nanosPerUnit;

    /** The class, if any, of which every value fits as it is. */
    private final @Nullable Class<?> classThatFits;

    /** Valid text of up to this many UTF-8 bytes fits as it is. It is -1 if none is sure to. */
    private final int bytesThatFit;

    /**
     * @param onLoss is called when fraction digits are dropped, or an empty string becomes NULL. If
     *     it is null, as for a key column, such a value is rejected.
     */
    public ValueConverter(Db2Column column, ZoneId zone, @Nullable Runnable onLoss) {
        this.column = column;
        this.type = column.type();
        this.codePage = new CodePage(type);
        this.zone = zone;
        this.onLoss = onLoss;
        this.nanosPerUnit = (int) Math.pow(10, Math.max(NANO_DIGITS - type.scale(), 0));
        this.classThatFits = WHOLE_RANGE.get(type.kind());
        boolean plainText =
                type.isVarying()
                        && type.isText()
                        && type.codePage() == 0
                        && !column.isInOracleMode();
        this.bytesThatFit = plainText ? type.length() : -1;
    }

    /** Throws a {@link BadRowException} whose message is meant to follow "column NAME: ". */
    public @Nullable Object convert(@Nullable Object value) {
        return value != null && fitsAsItIs(value) ? value : fit(value);
    }

    private boolean fitsAsItIs(Object value) {
        return value instanceof String
                ? bytesThatFit >= 0 && StringFitting.utf8Length((String) value) <= bytesThatFit
                : value.getClass() == classThatFits;
    }

    private @Nullable Object fit(@Nullable Object value) {
        if (type.kind() == Db2Type.Kind.OTHER) {
            throw new BadRowException(
                    "the sink cannot write the column's user-defined type. Write it with"
                            + " sink.statement.");
        } else if (value == null) {
            if (!column.isNullable()) {
                throw new BadRowException(
                        "NULL does not fit a NOT NULL column "
                                + SqlCondition.NULL_NOT_ALLOWED.cite()
                                + ". Mend the data, or drop the column's NOT NULL.");
            }
            return null;
        }
        try {
            Object converted = convertPresent(value);
            return column.isInOracleMode() && converted instanceof String
                    ? inOracleMode((String) converted)
                    : converted;
        } catch (NumberFormatException | DateTimeException e) {
            throw mismatch(value);
        }
    }

    private @Nullable String inOracleMode(String text) {
        if (text.endsWith(" ") && onLoss == null) {
            // The sink takes 'a' and 'a ' for one key, and in this mode Db2 may not.
            throw new BadRowException(
                    RowValues.show(text)
                            + " ends in a blank, which the sink does not support in a"
                            + " key while varchar2_compat is on. Trim the key.");
        } else if (!text.isEmpty()) {
            return text;
        } else if (!type.isVarying() && !type.isLarge()) {
            return " "; // Db2 pads it.
        } else if (onLoss == null || !column.isNullable()) {
            throw new BadRowException(
                    "an empty string is NULL while varchar2_compat is on, and the column needs a"
                            + " value. Mend the data, or drop the column's NOT NULL.");
        }
        onLoss.run();
        return null;
    }

    private Object convertPresent(Object value) {
        if (type.isNumber()) {
            return NumberFitting.convert(toNumber(value), type, onLoss);
        }
        switch (type.kind()) {
            case BOOLEAN:
                return toBoolean(value);
            case DATE:
                return toDate(value);
            case TIME:
                return Db2Limits.END_OF_DAY.equals(value) ? value : toTime(value);
            case TIMESTAMP:
                return toTimestamp(value);
            default:
                if (type.isBinary() != (value instanceof byte[])) {
                    throw mismatch(value);
                }
                return type.isBinary()
                        ? StringFitting.checkBytes((byte[]) value, type)
                        : codePage.check(
                                StringFitting.checkText(StringFitting.textOf(value), type));
        }
    }

    private Object toBoolean(Object value) {
        if (value instanceof Boolean) {
            return value;
        }
        String text = value.toString().toLowerCase(Locale.ROOT);
        if (text.equals("1") || text.equals("true")) {
            return true;
        } else if (text.equals("0") || text.equals("false")) {
            return false;
        }
        throw mismatch(value);
    }

    private Number toNumber(Object value) {
        if (value instanceof Number) {
            return (Number) value;
        } else if (value instanceof Boolean) {
            return (Boolean) value ? 1 : 0;
        } else if (value instanceof String) {
            return NumberFitting.parse((String) value);
        }
        throw mismatch(value);
    }

    private LocalDate toDate(Object value) {
        if (value instanceof LocalDate) {
            return checkDay((LocalDate) value);
        }
        LocalDateTime timestamp = toLocalDateTime(value);
        if (!timestamp.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            throw mismatch(value);
        }
        return checkDay(timestamp.toLocalDate());
    }

    private LocalTime toTime(Object value) {
        if (!(value instanceof LocalTime || value instanceof String)) {
            throw mismatch(value);
        }
        LocalTime time =
                value instanceof String ? LocalTime.parse((String) value) : (LocalTime) value;
        if (time.getNano() == 0) {
            return time;
        }
        loseFraction(value, type, onLoss);
        return time.withNano(0);
    }

    private LocalDateTime toTimestamp(Object value) {
        LocalDateTime timestamp = toLocalDateTime(value);
        checkDay(timestamp.toLocalDate());
        int excess = timestamp.getNano() % nanosPerUnit;
        if (excess == 0) {
            return timestamp;
        }
        loseFraction(value, type, onLoss);
        return timestamp.minusNanos(excess);
    }

    private LocalDateTime toLocalDateTime(Object value) {
        if (value instanceof LocalDateTime) {
            return (LocalDateTime) value;
        } else if (value instanceof Instant) {
            return LocalDateTime.ofInstant((Instant) value, zone);
        } else if (value instanceof LocalDate) {
            return ((LocalDate) value).atStartOfDay();
        } else if (value instanceof String) {
            String text = ((String) value).replace(' ', 'T');
            return text.indexOf('T') < 0
                    ? LocalDate.parse(text).atStartOfDay()
                    : toLocalDateTime(
                            DateTimeFormatter.ISO_DATE_TIME.parseBest(
                                    text, Instant::from, LocalDateTime::from));
        }
        throw mismatch(value);
    }

    /** Refuses a day that Db2 or its driver would not store as it is. */
    static LocalDate checkDay(LocalDate day) {
        if (day.isBefore(Db2Limits.FIRST_DAY) || day.isAfter(Db2Limits.LAST_DAY)) {
            throw new BadRowException(
                    day
                            + " is outside of Db2's years 0001 to 9999 "
                            + SqlCondition.DATE_OUT_OF_RANGE.cite()
                            + ". Mend the data, or check the input's time unit.");
        } else if (day.isAfter(LAST_JULIAN_DAY) && day.isBefore(FIRST_GREGORIAN_DAY)) {
            throw new BadRowException(
                    day
                            + " would be moved by IBM's driver, whose calendar lacks 5 to 14"
                            + " October 1582. Store it in a text column.");
        }
        return day;
    }

    static void loseFraction(Object value, Db2Type type, @Nullable Runnable onLoss) {
        if (onLoss == null) {
            throw new BadRowException(
                    RowValues.show(value)
                            + " has more fraction digits than "
                            + type
                            + " holds, and a key is never shortened. Widen the column.");
        }
        onLoss.run();
    }

    static BadRowException tooLarge(String problem, Db2Type type) {
        String code = SqlCondition.VALUE_TOO_LARGE.cite();
        return new BadRowException(problem + " " + type + " " + code + ". Widen the column.");
    }

    private BadRowException mismatch(Object value) {
        return new BadRowException(
                RowValues.show(value)
                        + " is not a value of "
                        + type
                        + ". Mend the data, or change the column's type.");
    }
}
