// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.field;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The column type of a field in an event, and the conversion of its values. */
@Internal
public final class FieldType {
    /** These defaults are ignored. Debezium sends them for CURRENT_TIMESTAMP and zero dates. */
    private static final Set<Object> EPOCHS =
            Set.of(Instant.EPOCH, LocalDate.EPOCH, LocalDate.EPOCH.atStartOfDay());

    private final ColumnType columnType;
    private final Function<Object, Object> converter;

    public FieldType(ColumnType columnType, Function<Object, Object> converter) {
        this.columnType = columnType;
        this.converter = converter;
    }

    public ColumnType columnType() {
        return columnType;
    }

    /**
     * Converts a value from JSON or a Connect record for a {@link Change}. It accepts a Boolean,
     * Number, String, byte[], ByteBuffer, java.util.Date, List, or Map (for a struct or a map).
     *
     * @throws BadValueException if the value does not fit the type
     */
    public Object convert(Object value) {
        return converter.apply(value);
    }

    /** Returns this type with a step that checks or decodes each value before its conversion. */
    public FieldType precededBy(UnaryOperator<Object> step) {
        return new FieldType(columnType, converter.compose(step));
    }

    /** A column of this type. {@code defaultValue} is in the form that {@link #convert} takes. */
    public Column column(String name, boolean optional, @Nullable Object defaultValue) {
        Column column = Column.of(name, columnType).withDefault(convertDefault(defaultValue));
        return optional ? column : column.notNull();
    }

    private @Nullable Object convertDefault(@Nullable Object value) {
        if (value == null) {
            return null;
        }
        try {
            Object converted = convert(value);
            return EPOCHS.contains(converted) ? null : converted;
        } catch (BadValueException e) {
            // Every row carries its own value, so a default that Db2 cannot hold is not needed.
            return null;
        }
    }
}
