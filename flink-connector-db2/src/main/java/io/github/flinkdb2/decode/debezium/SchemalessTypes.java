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
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.flink.configuration.ReadableConfig;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The meaning of fields that no schema describes: from a declared source type or from the Db2
 * column, together with Debezium's handling modes. A value's size or looks never decide it.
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

    /** The type that holds every value of this one's JSON type. A number keeps all its digits. */
    static ColumnType plainTypeOf(Object value) {
        if (value instanceof Number) {
            return NumberFields.isLong(value) ? ColumnType.BIGINT : ColumnType.DECIMAL;
        }
        if (value instanceof Boolean) {
            return ColumnType.BOOLEAN;
        }
        return value instanceof String ? ColumnType.STRING : ColumnType.TEXT;
    }

    /** Gives null for a type that is not known. */
    @Nullable FieldType declared(SourceType type) {
        if (type.unsignedBits() > 0) {
            return NumberFields.unsigned(type.unsignedBits());
        }
        if (type.isDecimal()) {
            return decimal(
                    SourceType.decimal(
                            type.base.equals("DECFLOAT") ? null : type.length,
                            Objects.requireNonNullElse(type.scale, 0)),
                    Objects.requireNonNullElse(type.scale, 0));
        }
        ColumnType string = type.stringType();
        if (string != null) {
            return StringFields.text(string);
        }
        ColumnType binary = type.binaryType();
        return binary != null ? StringFields.bytes(binary, binaryMode) : declaredByName(type);
    }

    private @Nullable FieldType declaredByName(SourceType type) {
        int digits =
                Math.min(
                        9,
                        Objects.requireNonNullElse(
                                type.length, type.name.equals("DATETIME") ? 3 : 6));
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

    /** For a column that Db2 has, or will have once it is created from {@link #plainTypeOf}. */
    FieldType ofTarget(ColumnType type, TableId table, String column) {
        switch (type.getKind()) {
            case BOOLEAN:
                return NumberFields.BOOLEAN;
            case SMALLINT:
                return integerOrBits(NumberFields.SMALLINT, table, column);
            case INTEGER:
                return integerOrBits(NumberFields.INTEGER, table, column);
            case BIGINT:
                return withoutText(NumberFields.BIGINT, "could be a decimal or a BIT(n)");
            case DECIMAL:
                return decimalMode == DecimalHandlingMode.PRECISE
                        ? assuming(
                                targetDecimal(type),
                                value -> value instanceof String,
                                table,
                                column,
                                "base64 is read as a decimal of scale " + type.getScale())
                        : targetDecimal(type);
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
                return mysql || timeMode == TimePrecisionMode.ADAPTIVE
                        ? assuming(
                                timestamp,
                                value -> value instanceof Number,
                                table,
                                column,
                                "numbers are read as " + unit.name().toLowerCase(Locale.ROOT))
                        : timestamp;
            default:
                return StringFields.text(type);
        }
    }

    private FieldType decimal(ColumnType type, int scale) {
        if (decimalMode != DecimalHandlingMode.PRECISE) {
            return NumberFields.plainDecimal(type);
        }
        return type.getSize() == ColumnType.UNKNOWN_SIZE
                ? withoutText(NumberFields.plainDecimal(type), "does not tell its scale")
                : NumberFields.encodedDecimal(type, scale);
    }

    private FieldType targetDecimal(ColumnType type) {
        if (unsignedMode == BigintUnsignedHandlingMode.LONG
                || decimalMode == DecimalHandlingMode.PRECISE
                || !type.equals(NumberFields.UNSIGNED_BIGINT)) {
            return decimal(type, type.getScale());
        }
        FieldType encoded = NumberFields.encodedDecimal(type, 0);
        return new FieldType(type, value -> encoded.convert(refuseDigits(value)));
    }

    private FieldType targetTime() {
        if (timeMode != TimePrecisionMode.ADAPTIVE) {
            return TemporalFields.time(unitOf(6));
        }
        FieldType time = TemporalFields.time(MICROSECONDS);
        return new FieldType(
                ColumnType.TIME,
                value -> {
                    if (value instanceof Number) {
                        throw ambiguous(
                                value, "is in a unit that depends on the source's fraction digits");
                    }
                    return time.convert(value);
                });
    }

    /** Text is NaN, an infinity, or a decimal in the string mode. */
    private FieldType floating(FieldType type) {
        return decimalMode == DecimalHandlingMode.STRING
                ? type
                : new FieldType(type.columnType(), value -> type.convert(refuseDigits(value)));
    }

    /** Of the source types that become a small integer, only BIT(n) comes as text. */
    private static FieldType integerOrBits(FieldType integer, TableId table, String column) {
        FieldType bits =
                new FieldType(
                        integer.columnType(),
                        value ->
                                integer.convert(
                                        value instanceof String
                                                ? NumberFields.fromBits(refuseDigits(value))
                                                : value));
        return assuming(
                bits, value -> value instanceof String, table, column, "text is read as BIT(n)");
    }

    /**
     * Warns once where a value's meaning rests on the Db2 column alone, since no error would show a
     * mismatch.
     */
    private static FieldType assuming(
            FieldType type,
            Predicate<Object> rests,
            TableId table,
            String column,
            String assumption) {
        AtomicBoolean warned = new AtomicBoolean();
        return new FieldType(
                type.columnType(),
                value -> {
                    Object converted = type.convert(value);
                    if (!warned.get() && rests.test(value)) {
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

    private static FieldType withoutText(FieldType type, String why) {
        return new FieldType(
                type.columnType(),
                value -> {
                    if (value instanceof String) {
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
