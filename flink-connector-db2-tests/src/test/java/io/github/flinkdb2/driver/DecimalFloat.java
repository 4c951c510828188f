// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import java.math.BigDecimal;
import java.math.BigInteger;

/** Reads IEEE 754's decimal64 and decimal128 in the densely packed form, as DECFLOAT is sent. */
final class DecimalFloat {

    private DecimalFloat() {}

    /** The bits are a sign, five that mix exponent and first digit, more exponent, and digits. */
    static String textOf(byte[] value) {
        BigInteger bits = new BigInteger(1, value);
        int triples = value.length == 8 ? 5 : 11;
        int exponentBits = value.length == 8 ? 8 : 12;
        int bias = value.length == 8 ? 398 : 6176;
        String sign = value[0] < 0 ? "-" : "";
        int mixed = value[0] >> 2 & 31;
        if (mixed >= 30) {
            return mixed == 30 ? sign + "Infinity" : "NaN";
        }
        StringBuilder digits =
                new StringBuilder(sign).append(mixed < 24 ? mixed & 7 : 8 + (mixed & 1));
        for (int i = triples - 1; i >= 0; i--) {
            digits.append(threeDigits(field(bits, 10 * i, 10)));
        }
        int highExponent = mixed < 24 ? mixed >> 3 : mixed >> 1 & 3;
        int exponent = highExponent << exponentBits | field(bits, 10 * triples, exponentBits);
        return new BigDecimal(new BigInteger(digits.toString()), bias - exponent).toString();
    }

    /** An 8 or a 9 needs only its last bit. The bits that it leaves free say where it is. */
    private static String threeDigits(int bits) {
        int first = bits >> 7 & 6;
        int second = bits >> 4 & 6;
        int[] even =
                (bits & 8) == 0
                        ? new int[] {first, second, bits & 6}
                        : switch (bits & 6) {
                            case 0 -> new int[] {first, second, 8};
                            case 2 -> new int[] {first, 8, second};
                            case 4 -> new int[] {8, second, first};
                            default ->
                                    switch (second) {
                                        case 0 -> new int[] {8, 8, first};
                                        case 2 -> new int[] {8, first, 8};
                                        case 4 -> new int[] {first, 8, 8};
                                        default -> new int[] {8, 8, 8};
                                    };
                        };
        return ""
                + (even[0] + (bits >> 7 & 1))
                + (even[1] + (bits >> 4 & 1))
                + (even[2] + (bits & 1));
    }

    private static int field(BigInteger bits, int from, int width) {
        return bits.shiftRight(from).intValue() & ((1 << width) - 1);
    }
}
