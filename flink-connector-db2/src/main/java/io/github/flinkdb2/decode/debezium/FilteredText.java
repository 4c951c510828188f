// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Takes columns out of an event's text, so that a dead letter does not bring them into Db2. */
final class FilteredText {
    private static final ObjectMapper MAPPER =
            JsonMapper.builder(
                            JsonFactory.builder()
                                    .streamReadConstraints(
                                            StreamReadConstraints.builder()
                                                    .maxStringLength(Integer.MAX_VALUE)
                                                    .build())
                                    .build())
                    .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                    .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                    .build();

    private FilteredText() {}

    static String of(String text, EventFormat format, Predicate<String> kept)
            throws JsonProcessingException {
        JsonNode event = MAPPER.readTree(text.startsWith("\uFEFF") ? text.substring(1) : text);
        JsonNode payload =
                event.has("schema") && event.has("payload") ? event.get("payload") : event;
        if (format == EventFormat.DEBEZIUM_JSON_FLATTENED) {
            keep(payload, kept.or(FlatEvents::isMetadata));
        } else {
            Stream.of("before", "after", "data", "old")
                    .forEach(rows -> keep(payload.path(rows), kept));
        }
        return MAPPER.writeValueAsString(event);
    }

    private static void keep(JsonNode rows, Predicate<String> kept) {
        if (rows.isArray()) {
            rows.forEach(row -> keep(row, kept));
        } else if (rows.isObject()) {
            rows.properties().removeIf(column -> !kept.test(column.getKey()));
        }
    }
}
