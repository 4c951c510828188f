// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.kafka.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import io.github.flinkdb2.error.BadInputException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.flink.annotation.Internal;

/** Turns Avro of one schema into Connect's JSON, so that both formats share every conversion. */
@Internal
public final class ConnectJson {
    private static final JsonFactory JSON =
            JsonFactory.builder()
                    .streamWriteConstraints(
                            StreamWriteConstraints.builder().maxNestingDepth(200).build())
                    .build();

    private final Schema schema;
    private final byte[] start;

    public ConnectJson(Schema schema) {
        this.schema = schema;
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        text.writeBytes("{\"schema\":".getBytes(StandardCharsets.UTF_8));
        try (JsonGenerator json = JSON.createGenerator(text)) {
            ConnectSchemas.write(schema, json);
        } catch (IOException e) {
            throw new BadInputException(
                    "The Avro schema "
                            + schema.getFullName()
                            + " is nested too deeply. Check what wrote it.",
                    e);
        }
        text.writeBytes(",\"payload\":".getBytes(StandardCharsets.UTF_8));
        start = text.toByteArray();
    }

    /** Converts bytes that hold exactly one value from the offset on. */
    byte[] convert(byte[] avro, int offset, boolean withSchema) throws IOException {
        BinaryDecoder in =
                DecoderFactory.get().binaryDecoder(avro, offset, avro.length - offset, null);
        byte[] json = convertNext(in, withSchema);
        if (!in.isEnd()) {
            throw new IOException("Bytes follow the value.");
        }
        return json;
    }

    /** The decoder must read from an array, so that it knows how many bytes are left. */
    public byte[] convertNext(BinaryDecoder in, boolean withSchema) throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream(start.length + 1024);
        text.write(start, 0, withSchema ? start.length : 0);
        try (JsonGenerator json = JSON.createGenerator(text)) {
            copy(schema, in, json);
        }
        if (withSchema) {
            text.write('}');
        }
        return text.toByteArray();
    }

    private static void copy(Schema type, BinaryDecoder in, JsonGenerator json) throws IOException {
        switch (type.getType()) {
            case RECORD:
                json.writeStartObject();
                for (Schema.Field field : type.getFields()) {
                    json.writeFieldName(field.name());
                    copy(field.schema(), in, json);
                }
                json.writeEndObject();
                break;
            case UNION:
                copy(type.getTypes().get(in.readIndex()), in, json);
                break;
            case ARRAY:
                json.writeStartArray();
                copyItems(type.getElementType(), false, in, json);
                json.writeEndArray();
                break;
            case MAP:
                json.writeStartObject();
                copyItems(type.getValueType(), true, in, json);
                json.writeEndObject();
                break;
            default:
                copyScalar(type, in, json);
        }
    }

    private static void copyItems(Schema type, boolean named, BinaryDecoder in, JsonGenerator json)
            throws IOException {
        for (long count = in.readArrayStart(); count > 0; count = in.arrayNext()) {
            for (int left = checkLength(count, in); left > 0; left--) {
                if (named) {
                    json.writeFieldName(readText(in));
                }
                copy(type, in, json);
            }
        }
    }

    private static void copyScalar(Schema type, BinaryDecoder in, JsonGenerator json)
            throws IOException {
        switch (type.getType()) {
            case STRING:
                json.writeString(readText(in));
                break;
            case ENUM:
                json.writeString(type.getEnumSymbols().get(in.readEnum()));
                break;
            case BYTES:
                json.writeBinary(readBytes(in.readLong(), in));
                break;
            case FIXED:
                json.writeBinary(readBytes(type.getFixedSize(), in));
                break;
            case INT:
            case LONG:
                json.writeNumber(in.readLong());
                break;
            case FLOAT:
                json.writeNumber(in.readFloat());
                break;
            case DOUBLE:
                json.writeNumber(in.readDouble());
                break;
            case BOOLEAN:
                json.writeBoolean(in.readBoolean());
                break;
            default:
                json.writeNull();
        }
    }

    private static String readText(BinaryDecoder in) throws IOException {
        return StandardCharsets.UTF_8
                .newDecoder()
                .decode(ByteBuffer.wrap(readBytes(in.readLong(), in)))
                .toString();
    }

    private static byte[] readBytes(long length, BinaryDecoder in) throws IOException {
        byte[] bytes = new byte[checkLength(length, in)];
        in.readFixed(bytes);
        return bytes;
    }

    /** Avro itself would first allocate whatever a damaged length asks for. */
    private static int checkLength(long length, BinaryDecoder in) throws IOException {
        if (length < 0 || length > in.inputStream().available()) {
            throw new IOException("A length goes past the end of the value.");
        }
        return (int) length;
    }
}
