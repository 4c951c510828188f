// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.file;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.github.flinkdb2.decode.debezium.DebeziumRecord;
import io.github.flinkdb2.error.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** JSON values without regard to lines: those of an array, or those that were printed prettily. */
final class ValueFraming implements EventFile.Framing {
    private final JsonParser parser;
    private final String name;
    private final long maxBytes;
    private int line;
    private int inLine;

    ValueFraming(InputStream in, String name, long maxBytes) throws IOException {
        this.parser = JsonValues.factory(maxBytes).createParser(in);
        this.name = name;
        this.maxBytes = maxBytes;
    }

    @Override
    public @Nullable DebeziumRecord next() throws IOException {
        try {
            JsonToken token = parser.nextToken();
            while (token == JsonToken.START_ARRAY || token == JsonToken.END_ARRAY) {
                token = parser.nextToken();
            }
            if (token == null) {
                return null;
            }
            int start = parser.currentTokenLocation().getLineNr();
            inLine = start == line ? inLine + 1 : 1;
            line = start;
            byte[] value = JsonValues.take(parser, maxBytes);
            DebeziumRecord record =
                    DumpedRecord.of(value).orElse(new DebeziumRecord(null, value, null));
            record.origin = inLine == 1 ? Integer.toString(line) : line + "#" + inLine;
            return record;
        } catch (StreamConstraintsException e) {
            throw new BadInputException(
                    String.format(
                            "%s:%s: The event is larger than %s bytes, or past another limit of"
                                    + " JSON. Raise max-event-size, or correct the event.",
                            name, line, maxBytes),
                    e);
        } catch (JsonProcessingException e) {
            // Without lines, there is no telling where the next event starts.
            throw new BadInputException(
                    String.format(
                            "%s:%s: The file is not valid JSON from here on. Correct it, or save it"
                                    + " with one event on each line.",
                            name, parser.currentLocation().getLineNr()),
                    e);
        }
    }
}
