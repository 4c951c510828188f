// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.field;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.github.flinkdb2.change.ColumnType;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Maps Kafka Connect field schemas to field types, for JSON events and Connect records. */
@Internal
public final class ConnectTypes {
    /** The parameters that {@code column.propagate.source.type} adds to a field's schema. */
    public static final String SOURCE_TYPE = "__debezium.source.column.type";

    public static final String SOURCE_LENGTH = "__debezium.source.column.length";
    public static final String SOURCE_SCALE = "__debezium.source.column.scale";

    public static final String DECIMAL = "org.apache.kafka.connect.data.Decimal";
    public static final String ZONED_TIMESTAMP = "io.debezium.time.ZonedTimestamp";
    public static final String PRECISION = "connect.decimal.precision";

    /** The parameters that affect the result. A reader may discard all others. */
    public static final Set<String> PARAMETERS =
            Set.of(
                    SOURCE_TYPE,
                    SOURCE_LENGTH,
                    SOURCE_SCALE,
                    PRECISION,
                    "scale",
                    "length",
                    "allowed");

    private static final Pattern UNESCAPED_COMMA = Pattern.compile("(?<!\\\\),");

    private ConnectTypes() {}

    /**
     * Returns the type of a field. If the logical name is unknown, the Connect type decides.
     *
     * @param type a name of Connect's {@code Schema.Type}, in either letter case
     * @param binaryMode is used only for binary columns that arrive as strings
     * @throws BadValueException if the type or a parameter is not valid
     */
    public static FieldType of(
            String type,
            @Nullable String logicalName,
            Map<String, String> parameters,
            BinaryEncoding binaryMode) {
        SourceType source = SourceType.propagated(parameters);
        FieldType logical = logicalName == null ? null : logical(logicalName, parameters, source);
        return logical != null
                ? logical
                : physical(type.toLowerCase(Locale.ROOT), source, binaryMode);
    }

    private static @Nullable FieldType temporal(String name, SourceType source) {
        switch (name.substring(name.lastIndexOf('.') + 1)) {
            case "Date":
            case "IsoDate":
            case "StructuredDate":
                return TemporalFields.DATE;
            case "Time":
                return TemporalFields.time(MILLISECONDS);
            case "MicroTime":
            case "IsoTime":
            case "ZonedTime":
            case "StructuredTime":
            case "StructuredZonedTime":
                return TemporalFields.time(MICROSECONDS);
            case "NanoTime":
                return TemporalFields.time(NANOSECONDS);
            case "Timestamp":
                return TemporalFields.timestamp(
                        Math.min(3, source.fractionDigits(3)), MILLISECONDS);
            case "MicroTimestamp":
                return TemporalFields.timestamp(
                        Math.min(6, source.fractionDigits(6)), MICROSECONDS);
            case "NanoTimestamp":
            case "IsoTimestamp":
            case "StructuredTimestamp":
                return TemporalFields.timestamp(source.fractionDigits(9), NANOSECONDS);
            case "ZonedTimestamp":
                return TemporalFields.instant(source.fractionDigits(6), MICROSECONDS);
            case "StructuredZonedTimestamp":
                return TemporalFields.instant(source.fractionDigits(9), NANOSECONDS);
            case "Year":
                return NumberFields.SMALLINT;
            case "Interval":
                return StringFields.text(ColumnType.string(80));
            default:
                return null;
        }
    }

    private static @Nullable FieldType logical(
            String name, Map<String, String> parameters, SourceType source) {
        switch (name) {
            case DECIMAL:
                return decimal(parameters, source);
            case "org.apache.kafka.connect.data.Date":
            case "org.apache.kafka.connect.data.Time":
            case "org.apache.kafka.connect.data.Timestamp":
                return temporal(name, source);
            case "io.debezium.data.VariableScaleDecimal":
                return NumberFields.plainDecimal(ColumnType.DECIMAL);
            case "io.debezium.data.Bits":
                Integer length = SourceType.number(parameters.get("length"));
                return NumberFields.bits(length == null || length < 1 ? Integer.MAX_VALUE : length);
            case "io.debezium.data.Enum":
                return choice(parameters.get("allowed"), ConnectTypes::longestOption);
            case "io.debezium.data.EnumSet":
                return choice(parameters.get("allowed"), String::length);
            case "io.debezium.data.Uuid":
                return StringFields.text(ColumnType.string(36));
            case "io.debezium.data.Json":
            case "io.debezium.data.Xml":
            case "io.debezium.data.Tsvector":
                return StringFields.text(ColumnType.TEXT);
            default:
                return name.startsWith("io.debezium.time.") ? temporal(name, source) : null;
        }
    }

    private static FieldType decimal(Map<String, String> parameters, SourceType source) {
        Integer scale = SourceType.number(parameters.get("scale"));
        if (scale == null) {
            throw BadValueException.malformed(
                    DECIMAL, "has no scale in the schema. Check what wrote the event.");
        }
        if (source.unsignedBits() == Long.SIZE) {
            return NumberFields.unsigned(Long.SIZE);
        }
        Integer precision = SourceType.number(parameters.get(PRECISION));
        if (precision == null && source.isDecimal()) {
            precision = source.length;
        }
        ColumnType type = SourceType.decimal(precision, SourceType.checkScale(scale));
        return NumberFields.encodedDecimal(type, scale);
    }

    private static FieldType choice(@Nullable String allowed, ToIntFunction<String> length) {
        return StringFields.text(
                allowed == null || allowed.isEmpty()
                        ? ColumnType.STRING
                        : ColumnType.string(length.applyAsInt(allowed)));
    }

    private static int longestOption(String allowed) {
        return UNESCAPED_COMMA.splitAsStream(allowed).mapToInt(String::length).max().orElse(0);
    }

    private static FieldType physical(String type, SourceType source, BinaryEncoding binaryMode) {
        if (type.startsWith("int") && source.unsignedBits() > 0) {
            return NumberFields.unsigned(source.unsignedBits());
        }
        switch (type) {
            case "boolean":
                return NumberFields.BOOLEAN;
            case "int8":
            case "int16":
                return NumberFields.SMALLINT;
            case "int32":
                return NumberFields.INTEGER;
            case "int64":
                // A SERIAL that arrives as int64 is MySQL's, where it means BIGINT UNSIGNED.
                return source.name.equals("SERIAL")
                        ? NumberFields.unsigned(Long.SIZE)
                        : NumberFields.BIGINT;
            case "float":
            case "float32":
                return NumberFields.REAL;
            case "double":
            case "float64":
                return source.isDecimal()
                        ? NumberFields.plainDecimal(source.decimalType())
                        : NumberFields.DOUBLE;
            case "string":
                return string(source, binaryMode);
            case "bytes":
                return StringFields.bytes(
                        Objects.requireNonNullElse(source.binaryType(), ColumnType.BYTES),
                        BinaryEncoding.BYTES);
            case "array":
            case "map":
            case "struct":
                return StringFields.text(ColumnType.TEXT);
            default:
                throw BadValueException.malformed(
                        type,
                        "in the schema is not a Kafka Connect type. Check what wrote the event.");
        }
    }

    private static FieldType string(SourceType source, BinaryEncoding binaryMode) {
        if (source.isDecimal()) {
            return NumberFields.plainDecimal(source.decimalType());
        }
        ColumnType binary = source.binaryType();
        if (binary == null) {
            return StringFields.text(
                    Objects.requireNonNullElse(source.stringType(), ColumnType.STRING));
        }
        if (binaryMode != BinaryEncoding.BYTES) {
            return StringFields.bytes(binary, binaryMode);
        }
        return new FieldType(
                binary,
                value -> {
                    throw BadValueException.malformed(
                            value,
                            "is a binary value in an encoding that the schema does not tell. Set"
                                    + " binary.handling.mode as in Debezium.");
                });
    }
}
