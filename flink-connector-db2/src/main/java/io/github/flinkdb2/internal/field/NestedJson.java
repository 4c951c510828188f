// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.field;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;

/** The JSON text of an object or array in a row. Most are stored without being parsed. */
@Internal
public final class NestedJson {
    /** A struct that encodes one number or time is far shorter, so longer ones are not parsed. */
    private static final int MAX_STRUCT_LENGTH = 4096;

    private final String text;

    public NestedJson(String text) {
        this.text = text;
    }

    /** Loads Jackson's data binding only for the few types that need it. */
    private static final class Trees {
        static final ObjectMapper MAPPER =
                new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
    }

    static boolean isNested(Object value) {
        // A failing instanceof on an interface is slow, so rule out the common strings first.
        return !(value instanceof String) && (value instanceof NestedJson || value instanceof Map);
    }

    /** Returns the fields of a struct that encodes one value. Errors call it {@code expected}. */
    static Map<?, ?> fieldsOf(Object value, String expected) {
        boolean parse =
                value instanceof NestedJson && value.toString().length() <= MAX_STRUCT_LENGTH;
        Object tree = parse ? ((NestedJson) value).parse() : value;
        if (tree instanceof Map) {
            return (Map<?, ?>) tree;
        }
        throw BadValueException.isNot(value, expected);
    }

    public static List<?> elementsOf(Object value) {
        Object tree = value instanceof NestedJson ? ((NestedJson) value).parse() : value;
        if (tree instanceof List) {
            return (List<?>) tree;
        }
        throw BadValueException.isNot(value, "an array");
    }

    private Object parse() {
        try {
            return Trees.MAPPER.readValue(text, Object.class);
        } catch (JsonProcessingException | NumberFormatException e) {
            throw BadValueException.isNot(this, "JSON within the limits on numbers and strings");
        }
    }

    @Override
    public String toString() {
        return text;
    }
}
