// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.field;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;

/**
 * An object or array inside a row, as the event spells it. Most are stored without being parsed.
 */
@Internal
public final class NestedJson {
    /** Objects that stand for one number or time are far shorter. */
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
        // A test for an interface is slow where it fails, and most values are strings.
        return !(value instanceof String) && (value instanceof NestedJson || value instanceof Map);
    }

    /** The fields of a struct that stands for one value, which {@code expected} names. */
    static Map<?, ?> fieldsOf(Object value, String expected) {
        boolean parse =
                value instanceof NestedJson && value.toString().length() <= MAX_STRUCT_LENGTH;
        Object tree = parse ? ((NestedJson) value).parse() : value;
        if (tree instanceof Map) {
            return (Map<?, ?>) tree;
        }
        throw BadValueException.isNot(value, expected);
    }

    static List<?> elementsOf(Object value) {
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
