// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.field.EventLimits;
import io.github.flinkdb2.internal.field.NestedJson;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Parses events and keys token by token. Its results are reused by the next call. */
final class EventReader {
    /** Debezium's topic router adds this field to keys. It is not a column. */
    private static final String ROUTER_KEY_FIELD = "__dbz__physicalTableIdentifier";

    private static final String SCHEMA_FIRST = "{\"schema\":{";

    private final JsonFactory factory =
            JsonFactory.builder()
                    .disable(JsonFactory.Feature.CHARSET_DETECTION)
                    .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                    .streamReadConstraints(
                            StreamReadConstraints.builder()
                                    .maxNestingDepth(EventLimits.NESTING)
                                    .maxNumberLength(EventLimits.NUMBER_LENGTH)
                                    .maxStringLength(Integer.MAX_VALUE)
                                    .build())
                    .build();

    private final SchemaCache schemas = new SchemaCache();
    private final FieldNames topFields = new FieldNames();
    private final FieldNames payloadFields = new FieldNames();
    private final FieldNames sourceFields = new FieldNames();
    private final RawRow before = new RawRow();
    private final RawRow after = new RawRow();
    private final RawRow key = new RawRow();

    DebeziumEvent read(JsonInput input) {
        DebeziumEvent event = new DebeziumEvent();
        // Connect writes the schema block first, where it can be found without a parser.
        JsonInput rest =
                input.startsWith(SCHEMA_FIRST)
                        ? withoutKnownSchema(input, SCHEMA_FIRST.length() - 1, event)
                        : null;
        if (rest == null) {
            rest = read(input, event, 0);
        }
        if (rest == null) {
            return event;
        }
        // Jackson cannot skip to an offset, so parse a copy in which the schema block is empty.
        DebeziumEvent again = new DebeziumEvent();
        again.schema = event.schema;
        read(rest, again, input.length() - rest.length());
        return again;
    }

    /**
     * Returns null after reading the whole event. At a cached schema block it stops, and returns
     * the input with that block emptied.
     */
    private @Nullable JsonInput read(JsonInput input, DebeziumEvent event, int removedLength) {
        try (JsonParser parser = input.parser(factory)) {
            if (startsObject(parser, "event")) {
                JsonInput rest = readWrapper(parser, input, event);
                if (rest != null) {
                    return rest;
                }
            } else {
                event.tombstone = true;
            }
            expectEnd(parser, "event");
            return null;
        } catch (IOException e) {
            throw notJson("event", e, input, removedLength);
        }
    }

    /** Reads the top level, which holds either a schema and a payload or the envelope itself. */
    private @Nullable JsonInput readWrapper(JsonParser parser, JsonInput input, DebeziumEvent event)
            throws IOException {
        for (String name = topFields.first(parser); name != null; name = topFields.next(parser)) {
            JsonToken token = parser.nextToken();
            if (name.equals("schema") && token == JsonToken.START_OBJECT && event.schema == null) {
                int start = input.position(parser) - 1;
                JsonInput rest = withoutKnownSchema(input, start, event);
                if (rest != null) {
                    return rest;
                }
                event.schema = new EventSchema(SchemaReader.read(parser, input));
                schemas.add(input, start, input.position(parser), event.schema);
            } else if (name.equals("schema")) {
                parser.skipChildren();
            } else if (!name.equals("payload")) {
                readEnvelopeField(name, parser, input, event);
            } else if (isObject(parser, name)) {
                for (String field = payloadFields.first(parser);
                        field != null;
                        field = payloadFields.next(parser)) {
                    parser.nextToken();
                    readEnvelopeField(field, parser, input, event);
                }
            } else {
                event.tombstone = true;
            }
        }
        return null;
    }

    private @Nullable JsonInput withoutKnownSchema(
            JsonInput input, int start, DebeziumEvent event) {
        SchemaCache.Entry known = schemas.find(input, start);
        if (known == null) {
            return null;
        }
        event.schema = known.schema;
        return input.without(start + 1, start + known.text.length() - 1);
    }

    private void readEnvelopeField(
            String name, JsonParser parser, JsonInput input, DebeziumEvent event)
            throws IOException {
        switch (name) {
            case "before":
                event.before = isObject(parser, name) ? before.read(parser, input) : null;
                break;
            case "after":
                event.after = isObject(parser, name) ? after.read(parser, input) : null;
                break;
            case "source":
                if (isObject(parser, name)) {
                    readSource(parser, event);
                }
                break;
            case "op":
                event.op = text(parser);
                break;
            case "ts_ms":
                event.processedMillis = time(parser);
                event.hasTime = true;
                break;
            case "ts_us":
            case "ts_ns":
                break;
            case "ddl":
            case "tableChanges":
            case "historyRecord":
                event.hasDdl = true;
                break;
            case "status":
                String status = text(parser);
                event.marksTransaction = "BEGIN".equals(status) || "END".equals(status);
                event.hasTransactionField = true;
                break;
            case "id":
            case "event_count":
            case "data_collections":
                event.hasTransactionField = true;
                break;
            default:
                event.noteOtherField(name, parser.hasToken(JsonToken.START_ARRAY));
        }
        parser.skipChildren();
    }

    private void readSource(JsonParser parser, DebeziumEvent event) throws IOException {
        event.hasSource = true;
        for (String name = sourceFields.first(parser);
                name != null;
                name = sourceFields.next(parser)) {
            parser.nextToken();
            switch (name) {
                case "db":
                case "keyspace":
                    if (event.database == null) {
                        event.database = text(parser);
                    }
                    break;
                case "schema":
                    event.schemaName = text(parser);
                    break;
                case "connector":
                    event.fromPostgres = "postgresql".equals(text(parser));
                    event.fromMongoDb = "mongodb".equals(text(parser));
                    break;
                case "table":
                    event.table = text(parser);
                    break;
                case "ts_ms":
                    if (event.sourceMicros == 0) {
                        event.sourceMicros = TimeUnit.MILLISECONDS.toMicros(time(parser));
                    }
                    break;
                case "ts_us":
                    long micros = time(parser);
                    event.sourceMicros = micros == 0 ? event.sourceMicros : micros;
                    break;
                default:
            }
            parser.skipChildren();
        }
    }

    /** Reads a record's key, with or without its schema. Returns null if the key is empty. */
    @Nullable RawRow readKey(JsonInput input) {
        if (readKeyFields(input) == null) {
            return null;
        }
        if (key.size() != 2 || key.indexOf("schema") < 0 || key.indexOf("payload") < 0) {
            return key;
        }
        Object payload = key.value(key.indexOf("payload"));
        if (payload instanceof NestedJson) {
            return readKeyFields(JsonInput.of(payload.toString().getBytes(StandardCharsets.UTF_8)));
        }
        // Otherwise the table's key columns happen to have these two names.
        return payload == null ? null : key;
    }

    private @Nullable RawRow readKeyFields(JsonInput input) {
        try (JsonParser parser = input.parser(factory)) {
            boolean present = startsObject(parser, "record's key");
            if (present) {
                key.read(parser, input).removeIf(ROUTER_KEY_FIELD::equals);
            }
            expectEnd(parser, "record's key");
            return present && key.size() > 0 ? key : null;
        } catch (IOException e) {
            throw notJson("record's key", e, input, 0);
        }
    }

    /** Reads an object's fields as they are. Returns false for null. */
    boolean readRow(JsonInput input, RawRow row) {
        row.clear();
        try (JsonParser parser = input.parser(factory)) {
            boolean present = startsObject(parser, "event");
            if (present) {
                row.read(parser, input);
            }
            expectEnd(parser, "event");
            return present;
        } catch (IOException e) {
            throw notJson("event", e, input, 0);
        }
    }

    /** Reads a field's value that is an array of objects, or null. */
    List<RawRow> readRows(@Nullable Object array, String field) {
        JsonInput input = JsonInput.of(array instanceof NestedJson ? array.toString() : "[]");
        try (JsonParser parser = input.parser(factory)) {
            List<RawRow> rows = new ArrayList<>();
            boolean isArray = parser.nextToken() == JsonToken.START_ARRAY;
            while (isArray && parser.nextToken() != JsonToken.END_ARRAY) {
                rows.add(isObject(parser, field) ? new RawRow().read(parser, input) : new RawRow());
            }
            return rows;
        } catch (IOException e) {
            throw notJson("event", e, input, 0);
        }
    }

    FieldSchema readSchema(JsonInput input) {
        try (JsonParser parser = input.parser(factory)) {
            parser.nextToken();
            return SchemaReader.read(parser, input);
        } catch (IOException e) {
            throw notJson("event's schema", e, input, 0);
        }
    }

    private static boolean startsObject(JsonParser parser, String what) throws IOException {
        JsonToken first = parser.nextToken();
        if (first != null && first != JsonToken.VALUE_NULL && first != JsonToken.START_OBJECT) {
            throw new BadInputException(
                    String.format(
                            "The %s is %s, not a JSON object. Give one object, as Debezium writes"
                                    + " it, in each line or record.",
                            what, kindOf(first)));
        }
        return first == JsonToken.START_OBJECT;
    }

    private static void expectEnd(JsonParser parser, String what) throws IOException {
        if (parser.nextToken() != null) {
            throw new BadInputException(
                    "More JSON follows the " + what + ". Give one in each line or record.");
        }
    }

    private static boolean isObject(JsonParser parser, String field) throws IOException {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.VALUE_STRING
                && (field.equals("after") || field.equals("before"))
                && parser.getText().startsWith("{")) {
            throw OtherFormats.mongoDb();
        }
        if (token != JsonToken.START_OBJECT && token != JsonToken.VALUE_NULL) {
            throw new BadInputException(
                    String.format(
                            "The event's \"%s\" is %s, not an object. Give the events of a"
                                + " relational Debezium connector, with no transform that changes"
                                + " their envelope.",
                            field, kindOf(token)));
        }
        return token == JsonToken.START_OBJECT;
    }

    private static String kindOf(JsonToken token) {
        if (token == JsonToken.START_ARRAY) {
            return "an array";
        }
        return token == JsonToken.VALUE_STRING
                ? "a string"
                : token.isBoolean() ? "a boolean" : "a number";
    }

    private static @Nullable String text(JsonParser parser) throws IOException {
        String text = parser.hasToken(JsonToken.VALUE_STRING) ? parser.getText() : "";
        return text.isEmpty() ? null : text;
    }

    private static long time(JsonParser parser) throws IOException {
        return parser.hasToken(JsonToken.VALUE_NUMBER_INT) ? parser.getLongValue() : 0;
    }

    private static BadInputException notJson(
            String what, IOException e, JsonInput input, int removedLength) {
        if (e instanceof StreamConstraintsException) {
            String message = ((StreamConstraintsException) e).getOriginalMessage();
            String limit = message.replaceAll(", from `[^`]*`", "");
            return new BadInputException(
                    "The " + what + " is past a limit: " + limit + ". Correct it in the source.",
                    e);
        }
        if (e instanceof JsonEOFException
                || String.valueOf(e.getMessage()).startsWith("Unexpected end-of-input")) {
            return new BadInputException(
                    "The "
                            + what
                            + " ends before its JSON is complete. Give it whole, in one line or"
                            + " record.",
                    e);
        }
        String cause = e.getMessage();
        String place = "";
        if (e instanceof JsonProcessingException) {
            JsonProcessingException parse = (JsonProcessingException) e;
            cause =
                    parse.getOriginalMessage()
                            .replaceAll("(?s)( \\(for \\w+ starting at|: enable `).*", "");
            if (parse.getLocation() != null) {
                place = " near position " + (input.offsetOf(parse.getLocation()) + removedLength);
            }
        }
        return new BadInputException(
                String.format(
                        "The %s is not valid JSON%s: %s. Give JSON in UTF-8, as Debezium writes"
                                + " it.",
                        what, place, cause),
                e);
    }
}
