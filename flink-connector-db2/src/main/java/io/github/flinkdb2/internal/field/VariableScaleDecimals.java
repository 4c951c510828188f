// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.field;

import java.math.BigDecimal;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Recognizes Debezium's VariableScaleDecimal without a schema. Its form is proof enough: a JSON
 * column arrives as a string, and no other struct has just a whole "scale" and a base64 "value".
 */
@Internal
public final class VariableScaleDecimals {
    private static final int MAX_PLAIN_SCALE = 100;

    private VariableScaleDecimals() {}

    /** Returns the digits of such a decimal, or the JSON of an array of them, or else null. */
    public static @Nullable String decode(NestedJson json) {
        String text = json.toString();
        if (!text.contains("\"scale\"")) {
            return null;
        }
        try {
            if (!text.startsWith("[")) {
                return digitsOf(NestedJson.fieldsOf(json, "a decimal"));
            }
            StringJoiner array = new StringJoiner(",", "[", "]");
            for (Object element : NestedJson.elementsOf(json)) {
                String digits = element == null ? "null" : digitsOf(element);
                if (digits == null) {
                    return null;
                }
                array.add(digits);
            }
            return array.toString();
        } catch (BadValueException e) {
            // It is some other struct, and stays JSON.
            return null;
        }
    }

    private static @Nullable String digitsOf(Object value) {
        Map<?, ?> fields = value instanceof Map ? (Map<?, ?>) value : Map.of();
        if (fields.size() != 2
                || !(fields.get("scale") instanceof Integer)
                || !(fields.get("value") instanceof String)) {
            return null;
        }
        BigDecimal number = NumberFields.variableScale(fields);
        // A few characters must not grow into thousands of zeros.
        return Math.abs(number.scale()) > MAX_PLAIN_SCALE
                ? number.toString()
                : number.toPlainString();
    }
}
