// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.field;

import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.decode.debezium.BinaryHandlingMode;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.StringUtils;
import org.jspecify.annotations.Nullable;

/** Character and binary strings, and nested values as JSON text. */
@Internal
public final class StringFields {
    private static final Pattern HEX = Pattern.compile("[0-9a-fA-F]*");

    private StringFields() {}

    public static FieldType text(ColumnType type) {
        return new FieldType(
                type,
                value ->
                        value instanceof String ? value : String.valueOf(JsonText.ifNested(value)));
    }

    /** An array whose elements have a logical type, and would be unreadable as they come. */
    public static FieldType arrayOf(FieldType element) {
        return new FieldType(
                ColumnType.TEXT,
                array -> {
                    List<@Nullable Object> elements = new ArrayList<>();
                    for (Object value : NestedJson.elementsOf(array)) {
                        elements.add(value == null ? null : element.convert(value));
                    }
                    return JsonText.of(elements);
                });
    }

    public static FieldType bytes(ColumnType type, BinaryHandlingMode mode) {
        return new FieldType(type, value -> toBytes(value, mode));
    }

    static byte[] toBytes(Object value, BinaryHandlingMode mode) {
        if (value instanceof String) {
            try {
                return decode((String) value, mode);
            } catch (IllegalArgumentException e) {
                throw BadValueException.malformed(
                        value,
                        "is not "
                                + (mode == BinaryHandlingMode.BYTES
                                        ? BinaryHandlingMode.BASE64
                                        : mode)
                                + ". Set binary.handling.mode as in Debezium.");
            }
        }
        if (value instanceof ByteBuffer) {
            ByteBuffer buffer = ((ByteBuffer) value).duplicate();
            byte[] bytes = new byte[buffer.remaining()];
            buffer.get(bytes);
            return bytes;
        }
        if (value instanceof byte[]) {
            return (byte[]) value;
        }
        throw BadValueException.isNot(value, "a binary value");
    }

    public static byte[] decode(String text, BinaryHandlingMode mode) {
        switch (mode) {
            case HEX:
                checkArgument(
                        text.length() % 2 == 0 && HEX.matcher(text).matches(),
                        "Not pairs of hex digits.");
                return StringUtils.hexStringToByte(text);
            case BASE64_URL_SAFE:
                return Base64.getUrlDecoder().decode(text);
            default:
                return Base64.getDecoder().decode(text);
        }
    }

    public static String encode(byte[] bytes, BinaryHandlingMode mode) {
        switch (mode) {
            case HEX:
                return StringUtils.byteToHexString(bytes);
            case BASE64_URL_SAFE:
                return Base64.getUrlEncoder().encodeToString(bytes);
            default:
                return Base64.getEncoder().encodeToString(bytes);
        }
    }
}
