// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.field;

import io.github.flinkdb2.change.ColumnType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Character and binary strings, and nested values as JSON text. */
@Internal
public final class StringFields {

    private StringFields() {}

    public static FieldType text(ColumnType type) {
        return new FieldType(
                type, v -> v instanceof String ? v : String.valueOf(JsonText.ifNested(v)));
    }

    /** An array of a logical type. Each element is decoded, or the JSON would show its encoding. */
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

    public static FieldType bytes(ColumnType type, BinaryEncoding mode) {
        return new FieldType(type, value -> toBytes(value, mode));
    }

    static byte[] toBytes(Object value, BinaryEncoding mode) {
        if (value instanceof String) {
            try {
                return mode.decode((String) value);
            } catch (IllegalArgumentException e) {
                throw BadValueException.malformed(
                        value, "is not " + mode + ". Set binary.handling.mode as in Debezium.");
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
}
