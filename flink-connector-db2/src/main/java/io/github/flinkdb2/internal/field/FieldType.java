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

/** What a field of an event means: its column type, and how its values are read. */
@Internal
public final class FieldType {
    /** Debezium writes the epoch for both CURRENT_TIMESTAMP and a zero date. */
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
     * Gives the value for a {@link Change}. It takes what JSON or a Connect record holds: a
     * Boolean, Number, String, byte[], ByteBuffer or java.util.Date, a Map for a struct or a map,
     * or a List.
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
