// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.file;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.github.flinkdb2.decode.debezium.DebeziumRecord;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A line as Kafka's console consumer or kcat prints it: a value, after its key and other fields.
 */
final class PrintedLine {
    private static final Pattern CHATTER =
            Pattern.compile("\\s*(Processed a total of \\d+ messages|% .*)?\\s*");
    private static final Pattern NULL = Pattern.compile("null|NULL");
    private static final Pattern BASE64 = Pattern.compile("(AA|ey)[A-Za-z0-9+/=]{6,}+");
    private static final Pattern NEXT_PART =
            Pattern.compile("\\G([^{}\\[\\]\"]*?)(\\{|(?<![A-Za-z])(?:null|NULL)(?![A-Za-z])|$)");

    private PrintedLine() {}

    /** A line that is not understood is passed on whole, and the decoder says what is wrong. */
    static List<DebeziumRecord> parse(byte[] line) {
        // One character for each byte, so that no byte is changed.
        String text =
                new String(line, StandardCharsets.ISO_8859_1)
                        .replaceFirst("^\u00EF\u00BB\u00BF", "");
        if (CHATTER.matcher(text).matches()) {
            return List.of(new DebeziumRecord());
        } else if (isOneObject(line)) {
            return List.of(new DebeziumRecord(null, line, null));
        }
        List<DebeziumRecord> records =
                text.indexOf('\t') >= 0 || BASE64.matcher(text).matches()
                        ? byTabs(text)
                        : byValues(text);
        return records.isEmpty() ? List.of(new DebeziumRecord(null, line, null)) : records;
    }

    static boolean isOneObject(byte[] line) {
        try (JsonParser parser = JsonValues.FACTORY.createParser(line)) {
            return parser.nextToken() == JsonToken.START_OBJECT
                    && parser.skipChildren().nextToken() == null;
        } catch (IOException notJson) {
            return false;
        }
    }

    /** The time, the partition, the offset and the headers come first, and may hold JSON. */
    private static List<DebeziumRecord> byTabs(String text) {
        String[] fields = text.split("\t", -1);
        String value = fields[fields.length - 1];
        String key = fields.length > 1 ? fields[fields.length - 2] : "";
        boolean hasKey = key.startsWith("{") || BASE64.matcher(key).matches();
        if (value.isBlank() && !hasKey && !NULL.matcher(key).matches()) {
            return List.of();
        }
        return List.of(new DebeziumRecord(hasKey ? bytesOf(key) : null, bytesOf(value), null));
    }

    /** For any other separator, which may also occur inside the JSON. */
    private static List<DebeziumRecord> byValues(String text) {
        List<String> parts = new ArrayList<>();
        boolean separated = false;
        Matcher next = NEXT_PART.matcher(text);
        for (int at = 0; at < text.length(); ) {
            if (!next.region(at, text.length()).lookingAt()) {
                return List.of();
            }
            int end = next.group(2).equals("{") ? endOfObject(text, next.start(2)) : next.end();
            if (end < 0
                    || (next.group(2).isEmpty()
                            && (parts.size() != 1 || next.group(1).length() > 3))) {
                return List.of();
            }
            separated |= !parts.isEmpty() && !next.group(1).isEmpty();
            parts.add(text.substring(next.start(2), end));
            at = end;
        }
        if (separated) {
            return parts.size() == 2
                    ? List.of(
                            new DebeziumRecord(bytesOf(parts.get(0)), bytesOf(parts.get(1)), null))
                    : List.of();
        }
        // Some sinks write events one after another, with nothing between them.
        return parts.stream()
                .map(part -> new DebeziumRecord(null, bytesOf(part), null))
                .collect(Collectors.toList());
    }

    /** Returns -1 if no valid object starts there. */
    private static int endOfObject(String text, int start) {
        Reader rest = new StringReader(text);
        try (JsonParser parser = JsonValues.FACTORY.createParser(rest)) {
            rest.skip(start);
            parser.nextToken();
            return start + (int) parser.skipChildren().currentLocation().getCharOffset();
        } catch (IOException notJson) {
            return -1;
        }
    }

    private static byte @Nullable [] bytesOf(String field) {
        if (field.isBlank() || NULL.matcher(field).matches()) {
            return null;
        }
        return BASE64.matcher(field).matches()
                ? JsonValues.fromText(field)
                : field.getBytes(StandardCharsets.ISO_8859_1);
    }
}
