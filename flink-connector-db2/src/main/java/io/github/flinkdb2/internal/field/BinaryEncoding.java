// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.field;

import static org.apache.flink.util.Preconditions.checkArgument;

import java.util.Base64;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.StringUtils;

/** How a source writes binary values as text. */
@Internal
public enum BinaryEncoding {
    /** The source sends bytes, which JSON carries in base64. */
    BYTES,
    BASE64,
    BASE64_URL_SAFE,
    HEX;

    private static final Pattern HEX_DIGITS = Pattern.compile("[0-9a-fA-F]*");

    public byte[] decode(String text) {
        if (this == HEX) {
            checkArgument(
                    text.length() % 2 == 0 && HEX_DIGITS.matcher(text).matches(),
                    "Not pairs of hex digits.");
            return StringUtils.hexStringToByte(text);
        }
        return (this == BASE64_URL_SAFE ? Base64.getUrlDecoder() : Base64.getDecoder())
                .decode(text);
    }

    public String encode(byte[] bytes) {
        if (this == HEX) {
            return StringUtils.byteToHexString(bytes);
        }
        return (this == BASE64_URL_SAFE ? Base64.getUrlEncoder() : Base64.getEncoder())
                .encodeToString(bytes);
    }

    @Override
    public String toString() {
        return this == BYTES ? "base64" : name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
