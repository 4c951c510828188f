// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.internal.field.ColumnFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.jspecify.annotations.Nullable;

/** Builds a decoder for Debezium's JSON. Wrong settings throw {@link IllegalArgumentException}. */
@PublicEvolving
public final class DebeziumJsonBuilder {
    private static final String COLUMN_TYPE_PREFIX = DebeziumJsonOptions.COLUMN_TYPES.key() + ".";

    private final Configuration options = new Configuration();
    private final List<ColumnDeclaration> declarations = new ArrayList<>();

    private @Nullable ColumnFilter filter;

    DebeziumJsonBuilder() {}

    /** Other columns are not converted, and are taken out of dead letters. They stay in schemas. */
    @Internal
    public DebeziumJsonBuilder keepColumns(ColumnFilter kept) {
        filter = kept;
        return this;
    }

    /** Sets one of the {@link DebeziumJsonOptions}. */
    public <V> DebeziumJsonBuilder set(ConfigOption<V> option, V value) {
        Configuration one = new Configuration().set(option, value);
        return add(optionOf(option.key()), one);
    }

    /** Sets {@link DebeziumJsonOptions} by their keys. An unknown key is refused. */
    public DebeziumJsonBuilder setOptions(Map<String, String> values) {
        values.forEach(
                (key, value) -> {
                    if (key.startsWith(COLUMN_TYPE_PREFIX)) {
                        declare(key.substring(COLUMN_TYPE_PREFIX.length()), value);
                    } else {
                        add(optionOf(key), Configuration.fromMap(Map.of(key, value)));
                    }
                });
        return this;
    }

    /**
     * Declares a column's type in the source, such as {@code DECIMAL(10,2)}, {@code DATETIME(3)} or
     * {@code BIT(16)}. If several declarations match a column, the first one is used.
     *
     * @param tableRegex matches as it does for routes and keys: against the source table's full
     *     name, such as {@code shop.orders}, or against {@code schema.table} if the name has three
     *     parts
     */
    public DebeziumJsonBuilder setColumnType(String tableRegex, String column, String sourceType) {
        declarations.add(new ColumnDeclaration(tableRegex, column, sourceType));
        return this;
    }

    public ChangeDecoder<String> buildForString() {
        return new DebeziumDecoder.OfString(options, declarations, filter);
    }

    public ChangeDecoder<byte[]> buildForBytes() {
        return new DebeziumDecoder.OfBytes(options, declarations, filter);
    }

    /**
     * Builds a decoder for events that come with a record key, as from Kafka, or with the place
     * they were read from.
     */
    public ChangeDecoder<DebeziumRecord> buildForRecords() {
        return new DebeziumDecoder.OfRecords(options, declarations, filter);
    }

    private DebeziumJsonBuilder add(ConfigOption<?> option, Configuration one) {
        try {
            one.get(option);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    e.getMessage() + (e.getCause() == null ? "" : " " + e.getCause().getMessage()),
                    e);
        }
        UnavailableValues.bytesOf(one.get(DebeziumJsonOptions.UNAVAILABLE_VALUE_PLACEHOLDER));
        one.getOptional(DebeziumJsonOptions.DEFAULT_TABLE)
                .ifPresent(DebeziumEventDecoder::parseTable);
        one.get(DebeziumJsonOptions.COLUMN_TYPES).forEach(this::declare);
        options.addAll(one);
        return this;
    }

    private void declare(String tableAndColumn, String type) {
        int dot = tableAndColumn.lastIndexOf('.');
        checkArgument(
                dot > 0,
                "%s%s names no table. Write it as %sDATABASE.TABLE.COLUMN.",
                COLUMN_TYPE_PREFIX,
                tableAndColumn,
                COLUMN_TYPE_PREFIX);
        setColumnType(tableAndColumn.substring(0, dot), tableAndColumn.substring(dot + 1), type);
    }

    private static ConfigOption<?> optionOf(String key) {
        for (ConfigOption<?> option : DebeziumJsonOptions.ALL) {
            if (option.key().equals(key)) {
                return option;
            }
        }
        String keys =
                DebeziumJsonOptions.ALL.stream()
                        .map(ConfigOption::key)
                        .collect(Collectors.joining(", "));
        throw new IllegalArgumentException(
                "Debezium JSON has no option " + key + ". Its options are " + keys + ".");
    }
}
