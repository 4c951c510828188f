// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.converter.RelationalColumn;
import java.util.Properties;
import org.apache.flink.annotation.Internal;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Takes each value from the binlog before Debezium's own converters do. Those put the default in
 * place of a zero date, turn YEAR 0000 into 1900, and miss the sign of an INTEGER UNSIGNED.
 */
@Internal
public final class BinlogValues implements CustomConverter<SchemaBuilder, RelationalColumn> {

    @Override
    public void configure(Properties properties) {}

    @Override
    public void converterFor(
            RelationalColumn column, ConverterRegistration<SchemaBuilder> registration) {
        MySqlType type =
                MySqlType.of(
                        column.typeName(), column.length().orElse(-1), column.scale().isPresent());
        registration.register(type.carrier(), value -> convert(column, type, value));
    }

    private static @Nullable Object convert(
            RelationalColumn column, MySqlType type, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        // Debezium also passes the column's default here, in a different form.
        boolean isDefault = !type.isBinlogValue(value) && value.equals(column.defaultValue());
        return isDefault ? null : type.fromBinlog(value);
    }
}
