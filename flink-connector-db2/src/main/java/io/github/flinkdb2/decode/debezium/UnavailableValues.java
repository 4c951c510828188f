// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdb2.internal.field.BinaryEncoding;
import io.github.flinkdb2.internal.field.JsonText;
import io.github.flinkdb2.internal.field.NestedJson;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.configuration.ReadableConfig;
import org.jspecify.annotations.Nullable;

/** Recognizes Debezium's placeholder for an unchanged large value that the source did not log. */
final class UnavailableValues {
    private static final String HEX_PREFIX = "hex:";

    /** From this length on, no real value will equal an encoding of the placeholder by chance. */
    private static final int DISTINCTIVE_BYTES = 16;

    private static final int MAX_NESTED_LENGTH = 4096;
    private static final Pattern WHITESPACE = Pattern.compile("\\s+");

    private final String[] texts;
    private final Set<String> nestedTexts = new HashSet<>();
    private final int shortest;

    UnavailableValues(ReadableConfig options) {
        byte[] bytes = bytesOf(options.get(DebeziumJsonOptions.UNAVAILABLE_VALUE_PLACEHOLDER));
        String text = new String(bytes, StandardCharsets.UTF_8);
        Set<String> forms = new HashSet<>(Set.of(text));
        for (BinaryEncoding mode : BinaryEncoding.values()) {
            if (bytes.length >= DISTINCTIVE_BYTES
                    || mode == options.get(DebeziumJsonOptions.BINARY_HANDLING_MODE).encoding()) {
                forms.add(mode.encode(bytes));
            }
        }
        // Debezium sends special forms of the placeholder for PostgreSQL's arrays and hstore.
        forms.forEach(form -> addNested(List.of(form)));
        addNested(List.of(UUID.nameUUIDFromBytes(bytes).toString()));
        addNested(
                IntStream.range(0, bytes.length)
                        .mapToObj(i -> (int) bytes[i])
                        .collect(Collectors.toList()));
        addNested(Map.of(text, text));
        forms.add(JsonText.of(Map.of(text, text)));
        texts = forms.toArray(new String[0]);
        shortest = forms.stream().mapToInt(String::length).min().orElseThrow();
    }

    static byte[] bytesOf(String option) {
        byte[] bytes;
        try {
            bytes =
                    option.startsWith(HEX_PREFIX)
                            ? BinaryEncoding.HEX.decode(option.substring(HEX_PREFIX.length()))
                            : option.getBytes(StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "unavailable.value.placeholder must have pairs of hex digits after hex:.", e);
        }
        checkArgument(bytes.length > 0, "unavailable.value.placeholder must not be empty.");
        return bytes;
    }

    private void addNested(Object value) {
        nestedTexts.add(compact(JsonText.of(value)));
    }

    boolean matches(@Nullable Object value) {
        if (value instanceof String) {
            if (((String) value).length() >= shortest) {
                for (String text : texts) {
                    if (text.equals(value)) {
                        return true;
                    }
                }
            }
            return false;
        }
        if (value instanceof NestedJson) {
            String text = value.toString();
            return text.length() >= shortest
                    && text.length() <= MAX_NESTED_LENGTH
                    && nestedTexts.contains(compact(text));
        }
        return false;
    }

    private static String compact(String json) {
        return json.chars().anyMatch(c -> c <= ' ')
                ? WHITESPACE.matcher(json).replaceAll("")
                : json;
    }
}
