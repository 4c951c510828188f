// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.field;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.error.BadInputException;
import java.io.IOException;
import java.io.StringWriter;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Writes nested values as JSON text: bytes in base64, dates and times in ISO 8601. */
@Internal
public final class JsonText {
    private static final JsonFactory FACTORY = new JsonFactory();

    /** Text that is JSON already, and must not be quoted again. */
    public static final class Verbatim {
        private final String json;

        public Verbatim(String json) {
            this.json = json;
        }

        @Override
        public String toString() {
            return json;
        }
    }

    private JsonText() {}

    /** Returns a nested value as JSON text, and any other value unchanged. */
    public static @Nullable Object ifNested(@Nullable Object value) {
        return value instanceof Map || value instanceof List || value instanceof Verbatim
                ? of(value)
                : value;
    }

    /** Writes maps and iterables of any depth whose leaves are values of a {@link Change}. */
    public static String of(Object value) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = FACTORY.createGenerator(text)) {
            write(value, json);
        } catch (IOException e) {
            throw new BadInputException("A nested value has no JSON text: " + e.getMessage(), e);
        }
        return text.toString();
    }

    private static void write(@Nullable Object value, JsonGenerator json) throws IOException {
        if (value instanceof Map) {
            json.writeStartObject();
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                json.writeFieldName(textOf(entry.getKey()));
                write(entry.getValue(), json);
            }
            json.writeEndObject();
        } else if (value instanceof Iterable) {
            json.writeStartArray();
            for (Object element : (Iterable<?>) value) {
                write(element, json);
            }
            json.writeEndArray();
        } else if (value instanceof Verbatim) {
            json.writeRawValue(value.toString());
        } else if (value == null || value instanceof Number || value instanceof Boolean) {
            json.writeObject(value);
        } else {
            json.writeString(textOf(value));
        }
    }

    private static String textOf(@Nullable Object value) {
        if (value instanceof byte[]) {
            return Base64.getEncoder().encodeToString((byte[]) value);
        }
        // These two need a formatter, because their toString leaves out seconds that are zero.
        if (value instanceof LocalTime) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format((LocalTime) value);
        }
        if (value instanceof LocalDateTime) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format((LocalDateTime) value);
        }
        return value instanceof Map || value instanceof Iterable
                ? of(value)
                : String.valueOf(value);
    }
}
