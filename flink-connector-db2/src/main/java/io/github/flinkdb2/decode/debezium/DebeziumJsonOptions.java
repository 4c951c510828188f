// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import static org.apache.flink.configuration.ConfigOptions.key;

import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.MemorySize;

/**
 * The options of {@link DebeziumJson}. Those that mirror Debezium's take the connector's values.
 */
@PublicEvolving
public final class DebeziumJsonOptions {

    public static final ConfigOption<DecimalHandlingMode> DECIMAL_HANDLING_MODE =
            key("decimal.handling.mode")
                    .enumType(DecimalHandlingMode.class)
                    .defaultValue(DecimalHandlingMode.PRECISE)
                    .withDescription("How events without a schema carry decimals.");

    public static final ConfigOption<BigintUnsignedHandlingMode> BIGINT_UNSIGNED_HANDLING_MODE =
            key("bigint.unsigned.handling.mode")
                    .enumType(BigintUnsignedHandlingMode.class)
                    .defaultValue(BigintUnsignedHandlingMode.LONG)
                    .withDescription("How events without a schema carry BIGINT UNSIGNED.");

    public static final ConfigOption<BinaryHandlingMode> BINARY_HANDLING_MODE =
            key("binary.handling.mode")
                    .enumType(BinaryHandlingMode.class)
                    .defaultValue(BinaryHandlingMode.BYTES)
                    .withDescription("How events carry binary values.");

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
                            "What Debezium sends in place of a large value that did not change."
                                    + " After hex: it is read as bytes.");

    public static final ConfigOption<Map<String, String>> COLUMN_TYPES =
            key("column-types")
                    .mapType()
                    .defaultValue(Map.of())
                    .withDescription(
                            "Source types, such as DECIMAL(10,2), each as"
                                + " column-types.TABLE.COLUMN. TABLE is a regular expression for"
                                + " the source table's full name.");

    public static final ConfigOption<String> DEFAULT_TABLE =
            key("default-table")
                    .stringType()
                    .noDefaultValue()
                    .withDescription(
                            "The source table of events that name none, as"
                                    + " [DATABASE.[SCHEMA.]]TABLE.");

    public static final ConfigOption<MemorySize> MAX_EVENT_SIZE =
            key("max-event-size")
                    .memoryType()
                    .defaultValue(MemorySize.ofMebiBytes(64))
                    .withDescription("A larger event is refused before it is parsed.");

    static final List<ConfigOption<?>> ALL =
            List.of(
                    DECIMAL_HANDLING_MODE,
                    BIGINT_UNSIGNED_HANDLING_MODE,
                    BINARY_HANDLING_MODE,
                    TIME_PRECISION_MODE,
                    UNAVAILABLE_VALUE_PLACEHOLDER,
                    COLUMN_TYPES,
                    DEFAULT_TABLE,
                    MAX_EVENT_SIZE);

    private DebeziumJsonOptions() {}
}
