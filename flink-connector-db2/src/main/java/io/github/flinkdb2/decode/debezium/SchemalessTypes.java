// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.internal.field.BadValueException;
import io.github.flinkdb2.internal.field.BinaryEncoding;
import io.github.flinkdb2.internal.field.FieldType;
import io.github.flinkdb2.internal.field.NumberFields;
import io.github.flinkdb2.internal.field.SourceType;
import io.github.flinkdb2.internal.field.StringFields;
import io.github.flinkdb2.internal.field.TemporalFields;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.apache.flink.configuration.ReadableConfig;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds field types for events without a schema, from a declared source type or the Db2 column, and
 * from Debezium's handling modes. It never guesses an encoding or a unit from a value.
 */
final class SchemalessTypes {
    private static final Logger LOG = LoggerFactory.getLogger(SchemalessTypes.class);
    private static final Pattern DIGITS = Pattern.compile("-?[0-9]+(\\.[0-9]+)?");

    private final DecimalHandlingMode decimalMode;
    private final BigintUnsignedHandlingMode unsignedMode;
    private final BinaryEncoding binaryMode;
    private final TimePrecisionMode timeMode;

    SchemalessTypes(ReadableConfig options) {
        decimalMode = options.get(DebeziumJsonOptions.DECIMAL_HANDLING_MODE);
        unsignedMode = options.get(DebeziumJsonOptions.BIGINT_UNSIGNED_HANDLING_MODE);
        binaryMode = options.get(DebeziumJsonOptions.BINARY_HANDLING_MODE).encoding();
        timeMode = options.get(DebeziumJsonOptions.TIME_PRECISION_MODE);
    }

    /** Returns a column type for the JSON type of this value. Numbers keep all their digits. */
    static ColumnType plainTypeOf(Object value) {
        if (value instanceof Number) {
            return NumberFields.isLong(value) ? ColumnType.BIGINT : ColumnType.DECIMAL;
        }
        if (value instanceof Boolean) {
            return ColumnType.BOOLEAN;
        }
        return value instanceof String ? ColumnType.STRING : ColumnType.TEXT;
    }

    /** Returns null if the declared type is unknown. */
    @Nullable FieldType declared(SourceType type) {
        if (type.unsignedBits() > 0) {
            return NumberFields.unsigned(type.unsignedBits());
        }
        if (type.isDecimal()) {
            Integer precision = type.base.equals("DECFLOAT") ? null : type.length;
            int scale = Objects.requireNonNullElse(type.scale, 0);
            return decimal(SourceType.decimal(precision, scale), scale);
        }
        ColumnType string = type.stringType();
        if (string != null) {
            return StringFields.text(string);
        }
        ColumnType binary = type.binaryType();
        return binary != null ? StringFields.bytes(binary, binaryMode) : declaredByName(type);
    }

    private @Nullable FieldType declaredByName(SourceType type) {
        int defaultDigits = type.name.equals("DATETIME") ? 3 : 6;
        int digits = Math.min(9, Objects.requireNonNullElse(type.length, defaultDigits));
        switch (type.name) {
            case "BOOLEAN":
            case "BOOL":
                return NumberFields.BOOLEAN;
            case "BIT":
                return NumberFields.bits(Objects.requireNonNullElse(type.length, 1));
            case "TINYINT":
            case "SMALLINT":
            case "YEAR":
                return NumberFields.SMALLINT;
            case "MEDIUMINT":
            case "INT":
            case "INTEGER":
                return NumberFields.INTEGER;
            case "BIGINT":
                return NumberFields.BIGINT;
            case "REAL":
                return floating(NumberFields.REAL);
            case "FLOAT":
            case "DOUBLE":
            case "DOUBLE PRECISION":
                return floating(NumberFields.DOUBLE);
            case "UUID":
                return StringFields.text(ColumnType.string(36));
            case "DATE":
                return TemporalFields.DATE;
            case "TIME":
                return TemporalFields.time(
                        timeMode == TimePrecisionMode.ADAPTIVE_TIME_MICROSECONDS
                                ? MICROSECONDS
                                : unitOf(digits));
            case "DATETIME":
                return TemporalFields.timestamp(digits, unitOf(digits));
            case "TIMESTAMP":
                return timestamp(digits, unitOf(digits));
            case "TIMESTAMP_LTZ":
            case "TIMESTAMPTZ":
            case "TIMESTAMP WITH TIME ZONE":
                return TemporalFields.instant(digits, unitOf(digits));
            default:
                return null;
        }
    }

    /** Returns the type for an existing Db2 column, or for one from {@link #plainTypeOf}. */
    FieldType ofTarget(ColumnType type, TableId table, String column) {
        switch (type.getKind()) {
            case BOOLEAN:
                return NumberFields.BOOLEAN;
            case SMALLINT:
                return integerOrBits(NumberFields.SMALLINT, table, column);
            case INTEGER:
                return integerOrBits(NumberFields.INTEGER, table, column);
            case BIGINT:
                return refusing(
                        NumberFields.BIGINT, String.class, "could be a decimal or a BIT(n)");
            case DECIMAL:
                return targetDecimal(type, table, column);
            case REAL:
                return floating(NumberFields.REAL);
            case DOUBLE:
                return floating(NumberFields.DOUBLE);
            case BYTES:
            case BLOB:
                return StringFields.bytes(type, binaryMode);
            case DATE:
                return TemporalFields.DATE;
            case TIME:
                return targetTime();
            case TIMESTAMP:
            case INSTANT:
                // The default mode is MySQL's, which has nothing finer than microseconds.
                boolean mysql = timeMode == TimePrecisionMode.ADAPTIVE_TIME_MICROSECONDS;
                TimeUnit unit = unitOf(mysql ? Math.min(6, type.getScale()) : type.getScale());
                FieldType timestamp = timestamp(type.getScale(), unit);
                String assumption = "numbers are read as " + unit.name().toLowerCase(Locale.ROOT);
                return mysql || timeMode == TimePrecisionMode.ADAPTIVE
                        ? assuming(timestamp, Number.class, table, column, assumption)
                        : timestamp;
            default:
                return StringFields.text(type);
        }
    }

    private FieldType decimal(ColumnType type, int scale) {
        return finiteDecimal(type, scale).precededBy(NumberFields::decodeNotFinite);
    }

    private FieldType finiteDecimal(ColumnType type, int scale) {
        if (decimalMode != DecimalHandlingMode.PRECISE) {
            return NumberFields.plainDecimal(type);
        }
        return type.getSize() == ColumnType.UNKNOWN_SIZE
                ? refusing(NumberFields.plainDecimal(type), String.class, "does not tell its scale")
                : NumberFields.encodedDecimal(type, scale);
    }

    private FieldType targetDecimal(ColumnType type, TableId table, String column) {
        FieldType decimal = decimal(type, type.getScale());
        if (decimalMode == DecimalHandlingMode.PRECISE) {
            String assumption = "base64 is read as a decimal of scale " + type.getScale();
            return assuming(decimal, String.class, table, column, assumption)
                    .precededBy(NumberFields::decodeNotFinite);
        }
        return unsignedMode == BigintUnsignedHandlingMode.PRECISE
                        && type.equals(NumberFields.UNSIGNED_BIGINT)
                ? NumberFields.encodedDecimal(type, 0)
                        .precededBy(v -> refuseDigits(NumberFields.decodeNotFinite(v)))
                : decimal;
    }

    private FieldType targetTime() {
        if (timeMode != TimePrecisionMode.ADAPTIVE) {
            return TemporalFields.time(unitOf(6));
        }
        String why = "is in a unit that depends on the source's fraction digits";
        return refusing(TemporalFields.time(MICROSECONDS), Number.class, why);
    }

    /** A string is NaN or an infinity. It may be digits only if decimals are sent as strings. */
    private FieldType floating(FieldType type) {
        return decimalMode == DecimalHandlingMode.STRING
                ? type
                : type.precededBy(SchemalessTypes::refuseDigits);
    }

    /** Of the source types that become a small integer, only BIT(n) comes as text. */
    private static FieldType integerOrBits(FieldType integer, TableId table, String column) {
        FieldType bits =
                integer.precededBy(
                        v -> v instanceof String ? NumberFields.fromBits(refuseDigits(v)) : v);
        return assuming(bits, String.class, table, column, "text is read as BIT(n)")
                .precededBy(NumberFields::decodeNotFinite);
    }

    /**
     * Logs the assumption at the first value of class {@code form}. Only the Db2 column says how to
     * read such a value, and a wrong reading would cause no error.
     */
    private static FieldType assuming(
            FieldType type, Class<?> form, TableId table, String column, String assumption) {
        AtomicBoolean warned = new AtomicBoolean();
        return new FieldType(
                type.columnType(),
                value -> {
                    Object converted = type.convert(value);
                    if (!warned.get() && form.isInstance(value)) {
                        warned.set(true);
                        LOG.warn(
                                "Table {}, column {}: the events have no schema, so {}, as the Db2"
                                    + " column suggests. If the source's type differs, declare it"
                                    + " in column-types.",
                                table,
                                column,
                                assumption);
                    }
                    return converted;
                });
    }

    /** Refuses values of class {@code form}, whose encoding or unit is unknown. */
    private static FieldType refusing(FieldType type, Class<?> form, String why) {
        return new FieldType(
                type.columnType(),
                value -> {
                    if (form.isInstance(value)) {
                        throw ambiguous(value, why);
                    }
                    return type.convert(value);
                });
    }

    private static Object refuseDigits(Object value) {
        if (value instanceof String && DIGITS.matcher((String) value).matches()) {
            throw ambiguous(value, "could be digits or base64");
        }
        return value;
    }

    private static BadValueException ambiguous(Object value, String why) {
        return BadValueException.malformed(
                value,
                why
                        + ". Declare the column's source type in column-types, or send the events"
                        + " with their schema.");
    }

    private FieldType timestamp(int digits, TimeUnit unit) {
        return timeMode == TimePrecisionMode.ISOSTRING
                ? TemporalFields.timestamp(digits, unit)
                : TemporalFields.timestampOrInstant(digits, unit);
    }

    private TimeUnit unitOf(int digits) {
        switch (timeMode) {
            case CONNECT:
                return MILLISECONDS;
            case MICROSECONDS:
                return MICROSECONDS;
            case NANOSECONDS:
                return NANOSECONDS;
            default:
                return digits <= 3 ? MILLISECONDS : digits <= 6 ? MICROSECONDS : NANOSECONDS;
        }
    }
}
