// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import static org.apache.flink.configuration.ConfigOptions.key;

import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.MemorySize;

/**
 * The options of {@link DebeziumJson}. Where Debezium has an option of the same name, use the value
 * of the Debezium connector that wrote the events.
 */
@PublicEvolving
public final class DebeziumJsonOptions {

    public static final ConfigOption<EventFormat> FORMAT =
            key("format")
                    .enumType(EventFormat.class)
                    .noDefaultValue()
                    .withDescription(
                            "The form of the events. If it is not set, the fields of each event"
                                    + " tell.");

    public static final ConfigOption<DecimalHandlingMode> DECIMAL_HANDLING_MODE =
            key("decimal.handling.mode")
                    .enumType(DecimalHandlingMode.class)
                    .defaultValue(DecimalHandlingMode.PRECISE)
                    .withDescription("How decimals are encoded in events without a schema.");

    public static final ConfigOption<BigintUnsignedHandlingMode> BIGINT_UNSIGNED_HANDLING_MODE =
            key("bigint.unsigned.handling.mode")
                    .enumType(BigintUnsignedHandlingMode.class)
                    .defaultValue(BigintUnsignedHandlingMode.LONG)
                    .withDescription("How BIGINT UNSIGNED is encoded in events without a schema.");

    public static final ConfigOption<BinaryHandlingMode> BINARY_HANDLING_MODE =
            key("binary.handling.mode")
                    .enumType(BinaryHandlingMode.class)
                    .defaultValue(BinaryHandlingMode.BYTES)
                    .withDescription("How binary values are encoded in the events.");

    public static final ConfigOption<TimePrecisionMode> TIME_PRECISION_MODE =
            key("time.precision.mode")
                    .enumType(TimePrecisionMode.class)
                    .defaultValue(TimePrecisionMode.ADAPTIVE_TIME_MICROSECONDS)
                    .withDescription(
                            "The unit of times and timestamps in events without a schema.");

    public static final ConfigOption<String> UNAVAILABLE_VALUE_PLACEHOLDER =
            key("unavailable.value.placeholder")
                    .stringType()
                    .defaultValue("__debezium_unavailable_value")
                    .withDescription(
                            "The text that Debezium sends in place of a large value that did not"
                                    + " change. If it starts with hex:, the rest gives its bytes in"
                                    + " hexadecimal.");

    public static final ConfigOption<TimeClamping> CLAMP_TIMES =
            key("clamp-times")
                    .enumType(TimeClamping.class)
                    .defaultValue(TimeClamping.NONE)
                    .withDescription(
                            "Which dates and timestamps outside the years 1 to 9999 are stored as"
                                    + " Db2's highest or lowest value. The others are bad rows.");

    public static final ConfigOption<Map<String, String>> COLUMN_TYPES =
            key("column-types")
                    .mapType()
                    .defaultValue(Map.of())
                    .withDescription(
                            "The types of columns in the source, such as DECIMAL(10,2). Write each"
                                    + " one as column-types.TABLE.COLUMN, where TABLE is a regular"
                                    + " expression that matches as it does for routes and keys: the"
                                    + " source table's full name, or schema.table if that name has"
                                    + " three parts.");

    public static final ConfigOption<String> DEFAULT_TABLE =
            key("default-table")
                    .stringType()
                    .noDefaultValue()
                    .withDescription(
                            "The source table of events that do not name one, as"
                                    + " [DATABASE.[SCHEMA.]]TABLE.");

    public static final ConfigOption<MemorySize> MAX_EVENT_SIZE =
            key("max-event-size")
                    .memoryType()
                    .defaultValue(MemorySize.ofMebiBytes(64))
                    .withDescription(
                            "The size above which an event is a bad row, and is not parsed.");

    static final List<ConfigOption<?>> ALL =
            List.of(
                    DECIMAL_HANDLING_MODE,
                    BIGINT_UNSIGNED_HANDLING_MODE,
                    BINARY_HANDLING_MODE,
                    TIME_PRECISION_MODE,
                    UNAVAILABLE_VALUE_PLACEHOLDER,
                    CLAMP_TIMES,
                    COLUMN_TYPES,
                    DEFAULT_TABLE,
                    MAX_EVENT_SIZE,
                    FORMAT);

    private DebeziumJsonOptions() {}
}
