// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * One DRDA frame: its length, four more bytes of header, then one object of length, code point and
 * content. A command's content is a list of such objects. Its data follows in further frames.
 */
record Frame(byte[] bytes) {

    private static final int CONTINUED = 0x8000;
    private static final int MAX_LENGTH = 0x7FFF;
    private static final int FORMAT = 3;
    private static final int CHAINED = 0x40;
    private static final int SAME_COMMAND = 0x10;
    private static final int CORRELATOR = 4;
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

    /** Puts the length and the code point before the content. A long length takes four bytes. */
    static byte[] object(int codePoint, byte[] content) {
        boolean isLong = content.length + 4 > MAX_LENGTH;
        ByteBuffer object = ByteBuffer.allocate(content.length + (isLong ? 8 : 4));
        object.putShort((short) (isLong ? CONTINUED | 8 : object.capacity()))
                .putShort((short) codePoint);
        return (isLong ? object.putInt(content.length) : object).put(content).array();
    }

    /** Reads an object, and returns its content. */
    static byte[] nextContent(ByteBuffer objects) {
        int length = Short.toUnsignedInt(objects.getShort());
        objects.getShort();
        byte[] content =
                new byte
                        [switch (length) {
                            case CONTINUED | 4 -> objects.remaining();
                            case CONTINUED | 8 -> objects.getInt();
                            default -> length - 4;
                        }];
        objects.get(content);
        return content;
    }

    /** Numbers the frames of one command or reply. The last one is chained as {@code end} is. */
    static List<Frame> sequence(List<Frame> frames, int correlator, Frame end) {
        List<Frame> sequence = new ArrayList<>();
        for (Frame frame : frames) {
            int chaining =
                    sequence.size() < frames.size() - 1
                            ? CHAINED | SAME_COMMAND
                            : end.bytes[FORMAT] & 0xF0;
            sequence.add(frame.withChaining(chaining, correlator));
        }
        return sequence;
    }

    int codePoint() {
        return unsigned(OBJECT + 2);
    }

    /** The number that a command shares with its data and its replies. */
    int correlator() {
        return unsigned(CORRELATOR);
    }

    /** Whether this is the last frame of a command, or of the reply to one. */
    boolean endsCommand() {
        return (bytes[FORMAT] & SAME_COMMAND) == 0;
    }

    /** Whether the sender now waits for the other side. */
    boolean endsChain() {
        return (bytes[FORMAT] & CHAINED) == 0;
    }

    /** The same frame, announcing another command. */
    Frame chained() {
        return withChaining(CHAINED, correlator());
    }

    private Frame withChaining(int chaining, int correlator) {
        return new Frame(
                ByteBuffer.wrap(bytes.clone())
                        .put(FORMAT, (byte) (chaining | bytes[FORMAT] & 0x0F))
                        .putShort(CORRELATOR, (short) correlator)
                        .array());
    }

    byte[] content() {
        ByteBuffer object = ByteBuffer.allocate(bytes.length);
        for (int at = 0; at < bytes.length; at += unsigned(at) & MAX_LENGTH) {
            int header = at == 0 ? OBJECT : 2;
            object.put(bytes, at + header, (unsigned(at) & MAX_LENGTH) - header);
        }
        return nextContent(object.flip());
    }

    Frame withContent(byte[] content) {
        byte[] object = object(codePoint(), content);
        ByteBuffer rest =
                ByteBuffer.allocate(4 + object.length).put(bytes, 2, 4).put(object).flip();
        ByteArrayOutputStream frame = new ByteArrayOutputStream();
        while (rest.hasRemaining()) {
            byte[] part = new byte[Math.min(rest.remaining() + 2, MAX_LENGTH)];
            rest.get(part, 2, part.length - 2);
            ByteBuffer.wrap(part)
                    .putShort((short) (part.length | (rest.hasRemaining() ? CONTINUED : 0)));
            frame.writeBytes(part);
        }
        return new Frame(frame.toByteArray());
    }

    /** The same frame with its content overwritten from the given offset. */
    Frame overwrite(int offset, byte[] part) {
        return withContent(ByteBuffer.wrap(content()).put(offset, part).array());
    }

    Optional<ByteBuffer> parameter(int codePoint) {
        for (int at = CONTENT; at < bytes.length; at += unsigned(at)) {
            if (unsigned(at + 2) == codePoint) {
                return Optional.of(ByteBuffer.wrap(bytes).slice(at + 4, unsigned(at) - 4));
            }
        }
        return Optional.empty();
    }

    int firstByteOf(int parameter) {
        return parameter(parameter).map(value -> (int) value.get()).orElse(-1);
    }

    /** Adds the parameter, or replaces it. */
    Frame with(int parameter, byte[] value) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        content.writeBytes(without(parameter).content());
        content.writeBytes(object(parameter, value));
        return withContent(content.toByteArray());
    }

    Frame without(int... parameters) {
        ByteArrayOutputStream kept = new ByteArrayOutputStream();
        for (int at = CONTENT; at < bytes.length; at += unsigned(at)) {
            int codePoint = unsigned(at + 2);
            if (Arrays.stream(parameters).noneMatch(parameter -> parameter == codePoint)) {
                kept.write(bytes, at, unsigned(at));
            }
        }
        return withContent(kept.toByteArray());
    }

    private int unsigned(int offset) {
        return Short.toUnsignedInt(ByteBuffer.wrap(bytes).getShort(offset));
    }
}
