// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.row;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.field.JsonText;
import java.lang.reflect.Array;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Period;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** Decodes a changelog of {@link Row} for one table. */
final class RowDecoder implements ChangeDecoder<Row> {
    private static final long serialVersionUID = 1L;

    private final TableSchema schema;
    private final Set<String> names = new LinkedHashSet<>();

    RowDecoder(TableSchema schema) {
        this.schema = schema;
        schema.getColumns().forEach(column -> names.add(column.getName()));
    }

    @Override
    public void decode(Row row, Output out) {
        Set<String> present = namesToRead(row);
        @Nullable Object[] values = new Object[schema.getColumns().size()];
        for (int i = 0; i < values.length; i++) {
            String name = schema.getColumns().get(i).getName();
            if (present != null && !present.contains(name)) {
                values[i] = Change.ABSENT;
            } else {
                Object value = plain(present == null ? row.getField(i) : row.getField(name), name);
                values[i] = JsonText.ifNested(value);
            }
        }
        out.emit(Change.of(schema, row.getKind(), values));
    }

    /** Returns null if the row must be read by position. */
    private @Nullable Set<String> namesToRead(Row row) {
        Set<String> onlyNames = row.getFieldNames(false);
        if (onlyNames != null) {
            if (!names.containsAll(onlyNames)) {
                throw new BadInputException(
                        String.format(
                                "Table %s: a row has the fields %s, but the columns are %s. Add the"
                                        + " column to the decoder's schema.",
                                schema.getId(), onlyNames, names));
            }
            return onlyNames;
        }
        if (row.getArity() != schema.getColumns().size()) {
            throw new BadInputException(
                    String.format(
                            "Table %s: a row has %s fields for the columns %s. Give the decoder the"
                                    + " type of the stream.",
                            schema.getId(), row.getArity(), names));
        }
        Set<String> namedPositions = row.getFieldNames(true);
        return names.equals(namedPositions) ? namedPositions : null;
    }

    /** Converts to a value of a {@link Change}, or to maps and lists of such values. */
    private @Nullable Object plain(@Nullable Object value, String column) {
        if (value == null
                || value instanceof String
                || value instanceof Number
                || value instanceof Boolean
                || value instanceof Temporal
                || value instanceof byte[]) {
            return value;
        }
        Object scalar = scalar(value);
        return scalar != null ? scalar : nested(value, column);
    }

    private static @Nullable Object scalar(Object value) {
        if (value instanceof Timestamp) {
            return ((Timestamp) value).toLocalDateTime();
        }
        if (value instanceof java.sql.Date) {
            return ((java.sql.Date) value).toLocalDate();
        }
        if (value instanceof java.sql.Time) {
            return ((java.sql.Time) value).toLocalTime();
        }
        if (value instanceof java.util.Date) {
            return ((java.util.Date) value).toInstant();
        }
        if (value instanceof Duration) {
            return ((Duration) value).toMillis();
        }
        if (value instanceof Period && ((Period) value).getDays() == 0) {
            return ((Period) value).toTotalMonths();
        }
        if (value instanceof Enum) {
            return ((Enum<?>) value).name();
        }
        if (value.getClass().getName().equals("org.apache.flink.types.variant.BinaryVariant")) {
            return new JsonText.Verbatim(value.toString());
        }
        return value instanceof Character || value instanceof UUID ? value.toString() : null;
    }

    private Object nested(Object value, String column) {
        if (value instanceof Map) {
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            ((Map<?, ?>) value).forEach((k, v) -> map.put(plain(k, column), plain(v, column)));
            return map;
        }
        List<@Nullable Object> list = new ArrayList<>();
        if (value instanceof Row) {
            Row row = (Row) value;
            Set<String> fields = row.getFieldNames(true);
            if (fields != null) {
                Map<String, @Nullable Object> map = new LinkedHashMap<>();
                fields.forEach(name -> map.put(name, plain(row.getField(name), column)));
                return map;
            }
            IntStream.range(0, row.getArity())
                    .forEach(i -> list.add(plain(row.getField(i), column)));
        } else if (value instanceof Collection) {
            ((Collection<?>) value).forEach(element -> list.add(plain(element, column)));
        } else if (value.getClass().isArray()) {
            IntStream.range(0, Array.getLength(value))
                    .forEach(i -> list.add(plain(Array.get(value, i), column)));
        } else {
            throw new BadInputException(
                    String.format(
                            "Table %s, column %s: a %s has no form in Db2. Map it to a string, a"
                                    + " number, bytes or a Row.",
                            schema.getId(), column, value.getClass().getName()));
        }
        return list;
    }
}
