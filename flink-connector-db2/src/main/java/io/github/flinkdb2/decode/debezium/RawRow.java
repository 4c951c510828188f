// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import com.fasterxml.jackson.core.JsonParser;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.field.EventLimits;
import io.github.flinkdb2.internal.field.NestedJson;
import io.github.flinkdb2.internal.field.VariableScaleDecimals;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The unconverted fields of a row image or a key. They are buffered because an event's table, and
 * sometimes its schema, come after its rows. One instance is reused for all events.
 */
final class RawRow {
    private final FieldNames fields = new FieldNames();
    private String[] names = new String[16];
    private @Nullable Object[] values = new Object[16];
    private int size;

    /** Reads from the object's opening brace to its closing one. */
    RawRow read(JsonParser parser, JsonInput input) throws IOException {
        clear();
        for (String name = fields.first(parser); name != null; name = fields.next(parser)) {
            parser.nextToken();
            add(name, readValue(parser, input));
        }
        return this;
    }

    void clear() {
        Arrays.fill(values, 0, size, null);
        size = 0;
    }

    private void add(String name, @Nullable Object value) {
        if (size == names.length) {
            grow();
        }
        names[size] = name;
        values[size++] = value;
    }

    /** Adds the other row's fields that this one lacks. */
    RawRow fillFrom(RawRow other) {
        Set<String> present = new HashSet<>(Arrays.asList(names).subList(0, size));
        for (int i = 0; i < other.size; i++) {
            if (!present.contains(other.names[i])) {
                add(other.names[i], other.values[i]);
            }
        }
        return this;
    }

    RawRow pick(List<?> wanted) {
        RawRow picked = new RawRow();
        wanted.stream().map(String::valueOf).forEach(name -> picked.add(name, get(name)));
        return picked;
    }

    private void grow() {
        if (size >= EventLimits.COLUMNS) {
            throw new BadInputException(
                    "The row has more columns than the limit of "
                            + EventLimits.COLUMNS
                            + ". Leave some out with column.exclude.list in Debezium.");
        }
        names = Arrays.copyOf(names, Math.min(2 * size, EventLimits.COLUMNS));
        values = Arrays.copyOf(values, names.length);
    }

    static @Nullable Object readValue(JsonParser parser, JsonInput input) throws IOException {
        switch (parser.currentToken()) {
            case VALUE_STRING:
                return parser.getText();
            case VALUE_NUMBER_INT:
                return parser.getNumberValue();
            case VALUE_NUMBER_FLOAT:
                return new JsonFraction(parser.getText());
            case VALUE_TRUE:
                return true;
            case VALUE_FALSE:
                return false;
            case VALUE_NULL:
                return null;
            default:
                int start = input.position(parser) - 1;
                parser.skipChildren();
                return new NestedJson(input.text(start, input.position(parser)));
        }
    }

    /** For a row without a schema, replaces each VariableScaleDecimal with its number. */
    void decodeDecimals() {
        for (int i = 0; i < size; i++) {
            Object value = values[i];
            String decoded =
                    value instanceof NestedJson
                            ? VariableScaleDecimals.decode((NestedJson) value)
                            : null;
            if (decoded != null) {
                values[i] =
                        decoded.startsWith("[")
                                ? new NestedJson(decoded)
                                : new JsonFraction(decoded);
            }
        }
    }

    int size() {
        return size;
    }

    String name(int field) {
        return names[field];
    }

    @Nullable Object value(int field) {
        return values[field];
    }

    /** Returns null if there is no such field. */
    @Nullable Object get(String name) {
        int field = indexOf(name);
        return field < 0 ? null : values[field];
    }

    @Nullable String text(String name) {
        return Objects.toString(get(name), null);
    }

    void removeIf(Predicate<String> unwanted) {
        int kept = 0;
        for (int i = 0; i < size; i++) {
            if (!unwanted.test(names[i])) {
                names[kept] = names[i];
                values[kept++] = values[i];
            }
        }
        Arrays.fill(values, kept, size, null);
        size = kept;
    }

    int indexOf(String name) {
        return Arrays.asList(names).subList(0, size).indexOf(name);
    }
}
