// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import com.fasterxml.jackson.core.io.NumberInput;

/** A JSON number with a fraction or exponent. It stays text until its column's type is known. */
final class JsonFraction extends Number {
    private static final long serialVersionUID = 1L;

    private final String text;

    JsonFraction(String text) {
        this.text = text;
    }

    @Override
    public double doubleValue() {
        return NumberInput.parseDouble(text, true);
    }

    @Override
    public float floatValue() {
        return NumberInput.parseFloat(text, true);
    }

    @Override
    public long longValue() {
        return (long) doubleValue();
    }

    @Override
    public int intValue() {
        return (int) doubleValue();
    }

    @Override
    public String toString() {
        return text;
    }
}
