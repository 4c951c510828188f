// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.file;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;

/** Takes single values out of JSON text. */
final class JsonValues {
    /** For text that is in memory already, and so has been limited in size. */
    static final JsonFactory FACTORY = factory(Integer.MAX_VALUE);

    private JsonValues() {}

    static JsonFactory factory(long maxBytes) {
        return JsonFactory.builder()
                .streamReadConstraints(
                        StreamReadConstraints.builder()
                                .maxStringLength((int) Math.min(maxBytes, Integer.MAX_VALUE))
                                .build())
                .build();
    }

    /** The content of the current string, or else the current value as JSON on one line. */
    static byte[] take(JsonParser parser, long maxBytes) throws IOException {
        if (parser.hasToken(JsonToken.VALUE_STRING)) {
            return fromText(parser.getText());
        }
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try (JsonGenerator copy = FACTORY.createGenerator(text)) {
            do {
                if (parser.currentToken().isNumeric()) {
                    // A number keeps its digits.
                    copy.writeNumber(parser.getText());
                } else {
                    copy.copyCurrentEvent(parser);
                }
                if (text.size() > maxBytes) {
                    throw new StreamConstraintsException("The value is too large.");
                }
            } while (!copy.getOutputContext().inRoot() && parser.nextToken() != null);
        }
        return text.toByteArray();
    }

    /** Tools print binary records in base64, and some print all records so. */
    static byte[] fromText(String text) {
        // These are how a schema registry's header and an opening brace start in base64.
        if (text.startsWith("AA") || text.startsWith("ey")) {
            try {
                return Base64.getDecoder().decode(text);
            } catch (IllegalArgumentException notBase64) {
                return text.getBytes(StandardCharsets.UTF_8);
            }
        }
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
