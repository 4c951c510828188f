// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.field.BadValueException;
import io.github.flinkdb2.internal.field.ConnectTypes;
import io.github.flinkdb2.internal.field.EventLimits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;

/** Parses one schema block. */
final class SchemaReader {
    /** A schema describes both "before" and "after", and columns may have nested fields. */
    private static final int MAX_FIELDS = 8 * EventLimits.COLUMNS;

    private final JsonParser parser;
    private final JsonInput input;
    private int fieldCount;

    private SchemaReader(JsonParser parser, JsonInput input) {
        this.parser = parser;
        this.input = input;
    }

    /** Reads from the block's opening brace to its closing one. */
    static FieldSchema read(JsonParser parser, JsonInput input) throws IOException {
        return new SchemaReader(parser, input).readField();
    }

    private FieldSchema readField() throws IOException {
        expect(parser.hasToken(JsonToken.START_OBJECT));
        if (++fieldCount > MAX_FIELDS) {
            throw new BadInputException(
                    "The event's schema has more fields than the limit of "
                            + MAX_FIELDS
                            + ". Leave columns out with column.exclude.list in Debezium.");
        }
        FieldSchema schema = new FieldSchema();
        for (String name; (name = parser.nextFieldName()) != null; ) {
            if (parser.nextToken() != JsonToken.VALUE_NULL) {
                readAttribute(name, schema);
            }
        }
        return schema;
    }

    private void readAttribute(String name, FieldSchema schema) throws IOException {
        switch (name) {
            case "field":
                schema.field = readText();
                break;
            case "type":
                schema.type = readText();
                break;
            case "name":
                schema.logicalName = readText();
                break;
            case "optional":
                schema.optional = !parser.hasToken(JsonToken.VALUE_FALSE);
                parser.skipChildren();
                break;
            case "default":
                schema.defaultValue = RawRow.readValue(parser, input);
                break;
            case "parameters":
                schema.parameters = readParameters();
                break;
            case "items":
                schema.items = readField();
                break;
            case "fields":
                expect(parser.hasToken(JsonToken.START_ARRAY));
                schema.fields = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    schema.fields.add(readField());
                }
                break;
            default:
                parser.skipChildren();
        }
    }

    private Map<String, String> readParameters() throws IOException {
        expect(parser.hasToken(JsonToken.START_OBJECT));
        Map<String, String> parameters = new HashMap<>();
        for (String name; (name = parser.nextFieldName()) != null; ) {
            if (parser.nextToken() != JsonToken.VALUE_NULL
                    && ConnectTypes.PARAMETERS.contains(name)) {
                parameters.put(name, readText());
            }
            parser.skipChildren();
        }
        return Map.copyOf(parameters);
    }

    private String readText() throws IOException {
        expect(parser.currentToken().isScalarValue());
        return parser.getText();
    }

    private void expect(boolean wellFormed) {
        if (!wellFormed) {
            throw new BadInputException(
                    "The event's schema is not a Kafka Connect schema at "
                            + BadValueException.show(parser.getParsingContext().pathAsPointer())
                            + ". Write the events with Connect's JsonConverter.");
        }
    }
}
