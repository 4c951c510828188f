// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** JSON as UTF-8 bytes or as characters. Each is parsed as it is, which avoids a conversion. */
abstract class JsonInput {
    private static final byte[] BOM = "\uFEFF".getBytes(StandardCharsets.UTF_8);

    static JsonInput of(byte[] bytes) {
        boolean bom =
                bytes.length >= BOM.length
                        && Arrays.equals(bytes, 0, BOM.length, BOM, 0, BOM.length);
        return new Bytes(bom ? Arrays.copyOfRange(bytes, BOM.length, bytes.length) : bytes);
    }

    static JsonInput of(String text) {
        return of(text, new char[0]);
    }

    /** Uses {@code buffer} if the text fits in it. */
    static JsonInput of(String text, char[] buffer) {
        int start = text.startsWith("\uFEFF") ? 1 : 0;
        int length = text.length() - start;
        char[] chars = length <= buffer.length ? buffer : new char[length];
        text.getChars(start, text.length(), chars, 0);
        return new Chars(chars, length);
    }

    abstract int length();

    abstract int unitAt(int offset);

    abstract JsonParser parser(JsonFactory factory) throws IOException;

    abstract int offsetOf(JsonLocation location);

    abstract String text(int from, int to);

    abstract JsonInput copy(int from, int to);

    /** A copy that lacks the given range. */
    abstract JsonInput without(int from, int to);

    /**
     * Compares the input at {@code from} with a block of the same class. Returns 0 if the input
     * continues with that block.
     */
    abstract int compareAt(int from, JsonInput block);

    final boolean startsWith(String ascii) {
        for (int i = 0; i < ascii.length(); i++) {
            if (i == length() || unitAt(i) != ascii.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /** The offset after the parser's current bracket or brace. */
    final int position(JsonParser parser) {
        return offsetOf(parser.currentLocation());
    }

    private static final class Bytes extends JsonInput {
        private final byte[] bytes;

        Bytes(byte[] bytes) {
            this.bytes = bytes;
        }

        @Override
        int length() {
            return bytes.length;
        }

        @Override
        int unitAt(int offset) {
            return bytes[offset];
        }

        @Override
        JsonParser parser(JsonFactory factory) throws IOException {
            return factory.createParser(bytes);
        }

        @Override
        int offsetOf(JsonLocation location) {
            return (int) location.getByteOffset();
        }

        @Override
        String text(int from, int to) {
            return new String(bytes, from, to - from, StandardCharsets.UTF_8);
        }

        @Override
        JsonInput copy(int from, int to) {
            return new Bytes(Arrays.copyOfRange(bytes, from, to));
        }

        @Override
        JsonInput without(int from, int to) {
            byte[] rest = new byte[bytes.length - (to - from)];
            System.arraycopy(bytes, 0, rest, 0, from);
            System.arraycopy(bytes, to, rest, from, bytes.length - to);
            return new Bytes(rest);
        }

        @Override
        int compareAt(int from, JsonInput block) {
            byte[] other = ((Bytes) block).bytes;
            int to = from + Math.min(other.length, bytes.length - from);
            return Arrays.compare(bytes, from, to, other, 0, other.length);
        }
    }

    private static final class Chars extends JsonInput {
        private final char[] chars;
        private final int length;

        Chars(char[] chars, int length) {
            this.chars = chars;
            this.length = length;
        }

        @Override
        int length() {
            return length;
        }

        @Override
        int unitAt(int offset) {
            return chars[offset];
        }

        @Override
        JsonParser parser(JsonFactory factory) throws IOException {
            return factory.createParser(chars, 0, length);
        }

        @Override
        int offsetOf(JsonLocation location) {
            return (int) location.getCharOffset();
        }

        @Override
        String text(int from, int to) {
            return new String(chars, from, to - from);
        }

        @Override
        JsonInput copy(int from, int to) {
            return new Chars(Arrays.copyOfRange(chars, from, to), to - from);
        }

        @Override
        JsonInput without(int from, int to) {
            char[] rest = new char[length - (to - from)];
            System.arraycopy(chars, 0, rest, 0, from);
            System.arraycopy(chars, to, rest, from, length - to);
            return new Chars(rest, rest.length);
        }

        @Override
        int compareAt(int from, JsonInput block) {
            Chars other = (Chars) block;
            int to = from + Math.min(other.length, length - from);
            return Arrays.compare(chars, from, to, other.chars, 0, other.length);
        }
    }
}
