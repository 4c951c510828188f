// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.file;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.github.flinkdb2.decode.debezium.DebeziumRecord;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A Kafka record as a JSON object, as kcat -J, rpk, kafkactl, the REST proxy and web consoles save
 * it.
 */
final class DumpedRecord {
    private static final Set<String> VALUE_FIELDS = Set.of("payload", "value", "content");
    private static final Set<String> PLACE_FIELDS = Set.of("topic", "partition", "offset");
    private static final Pattern OTHER_FIELD =
            Pattern.compile(
                    "ts|broker|headers?|size|(ts|timestamp).?type|timestamp|leader.?epoch|compression|(key|value|headers).?(size|format|serde|schema.?id|subject|deserializeproperties)");

    private DumpedRecord() {}

    /** Returns nothing if the text is some other JSON, or none. */
    static Optional<DebeziumRecord> of(byte[] text) {
        DebeziumRecord record = new DebeziumRecord();
        Set<String> fields = new HashSet<>();
        try (JsonParser parser = JsonValues.FACTORY.createParser(text)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return Optional.empty();
            }
            for (String name; (name = parser.nextFieldName()) != null; ) {
                String field = name.toLowerCase(Locale.ROOT);
                fields.add(field);
                if (!read(field, parser, record)) {
                    return Optional.empty();
                }
            }
            boolean hasContent =
                    fields.contains("key") || !Collections.disjoint(fields, VALUE_FIELDS);
            // A flattened row may have the columns key and value too.
            boolean isRecord =
                    !Collections.disjoint(fields, PLACE_FIELDS)
                            || (record.value != null
                                    && record.value.length > 0
                                    && record.value[0] == '{'
                                    && fields.contains("key"));
            return hasContent && isRecord && parser.nextToken() == null
                    ? Optional.of(record)
                    : Optional.empty();
        } catch (IOException notJson) {
            return Optional.empty();
        }
    }

    /** Returns false for a field that no tool writes. */
    private static boolean read(String field, JsonParser parser, DebeziumRecord record)
            throws IOException {
        boolean isNull = parser.nextToken() == JsonToken.VALUE_NULL;
        if (field.equals("key")) {
            record.key = isNull ? null : JsonValues.take(parser, Integer.MAX_VALUE);
        } else if (VALUE_FIELDS.contains(field)) {
            record.value = isNull ? null : JsonValues.take(parser, Integer.MAX_VALUE);
        } else if (field.equals("topic")) {
            record.topic = parser.getValueAsString();
        } else if (!PLACE_FIELDS.contains(field) && !OTHER_FIELD.matcher(field).matches()) {
            return false;
        }
        parser.skipChildren();
        return true;
    }
}
