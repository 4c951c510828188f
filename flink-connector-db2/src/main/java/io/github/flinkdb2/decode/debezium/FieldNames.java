// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import io.github.flinkdb2.internal.field.EventLimits;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the field names of one kind of JSON object, and predicts that they come in the same order
 * as last time. Jackson confirms an expected name much faster than it looks one up.
 */
final class FieldNames {
    private static final int MAX_NAMES = 4 * EventLimits.COLUMNS;
    private static final int MAX_NAME_LENGTH = 128;

    private static final class Name {
        final SerializedString text;
        @Nullable Name next;

        Name(String text) {
            this.text = new SerializedString(text);
        }
    }

    private final Map<String, Name> known = new HashMap<>();
    private final Name start = new Name("");
    private Name last = start;

    /** The first name of an object, or null if it is empty. */
    @Nullable String first(JsonParser parser) throws IOException {
        last = start;
        return next(parser);
    }

    /** Returns null at the end of the object. */
    @Nullable String next(JsonParser parser) throws IOException {
        Name expected = last.next;
        if (expected == null) {
            parser.nextFieldName();
        } else if (parser.nextFieldName(expected.text)) {
            last = expected;
            return expected.text.getValue();
        }
        if (!parser.hasToken(JsonToken.FIELD_NAME)) {
            return null;
        }
        String name = parser.currentName();
        learn(name);
        return name;
    }

    private void learn(String text) {
        Name name = known.get(text);
        if (name == null) {
            // The cache is bounded, and Jackson cannot encode a name with half a surrogate pair.
            if (known.size() >= MAX_NAMES
                    || text.length() > MAX_NAME_LENGTH
                    || text.chars().anyMatch(c -> Character.isSurrogate((char) c))) {
                return;
            }
            name = new Name(text);
            known.put(text, name);
        }
        last.next = name;
        last = name;
    }
}
