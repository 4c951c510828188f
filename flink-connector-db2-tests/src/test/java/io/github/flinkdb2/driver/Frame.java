// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * One DRDA frame: its length, four more bytes of header, then one object of length, code point and
 * content. A command's content is a list of such objects.
 */
record Frame(byte[] bytes) {

    private static final int CONTINUED = 0x8000;
    private static final int OBJECT = 6;
    private static final int CONTENT = 10;

    /** Reads a frame together with those that continue it. */
    static Frame read(DataInputStream in) throws IOException {
        ByteArrayOutputStream frame = new ByteArrayOutputStream();
        int length;
        do {
            length = in.readUnsignedShort();
            byte[] part = new byte[length & ~CONTINUED];
            ByteBuffer.wrap(part).putShort((short) length);
            in.readFully(part, 2, part.length - 2);
            frame.writeBytes(part);
        } while ((length & CONTINUED) != 0);
        return new Frame(frame.toByteArray());
    }

    int codePoint() {
        return unsigned(OBJECT + 2);
    }

    byte[] content() {
        return Arrays.copyOfRange(bytes, CONTENT, bytes.length);
    }

    /** For frames short enough to have no continuation. */
    Frame withContent(byte[] content) {
        ByteBuffer frame =
                ByteBuffer.allocate(CONTENT + content.length).put(bytes, 0, CONTENT).put(content);
        frame.putShort(0, (short) frame.capacity())
                .putShort(OBJECT, (short) (frame.capacity() - OBJECT));
        return new Frame(frame.array());
    }

    /** The same frame with its content overwritten from the given offset. */
    Frame overwrite(int offset, byte[] part) {
        return new Frame(ByteBuffer.wrap(bytes.clone()).put(CONTENT + offset, part).array());
    }

    int firstByteOf(int parameter) {
        for (int at = CONTENT; at < bytes.length; at += unsigned(at)) {
            if (unsigned(at + 2) == parameter) {
                return bytes[at + 4];
            }
        }
        return -1;
    }

    Frame without(int parameter) {
        ByteArrayOutputStream kept = new ByteArrayOutputStream();
        for (int at = CONTENT; at < bytes.length; at += unsigned(at)) {
            if (unsigned(at + 2) != parameter) {
                kept.write(bytes, at, unsigned(at));
            }
        }
        return withContent(kept.toByteArray());
    }

    private int unsigned(int offset) {
        return Short.toUnsignedInt(ByteBuffer.wrap(bytes).getShort(offset));
    }
}
