// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/**
 * Splits the data of one command into rows that Derby can read. A value in a form that Derby lacks
 * becomes text.
 */
final class InputRows {

    private static final int SQLDTA = 0x2412;
    private static final int FDODSC = 0x0010;
    private static final int FDODTA = 0x147A;

    /** A part of a descriptor that starts the list of fields, and one that continues it. */
    private static final Set<Integer> FIELD_LISTS = Set.of(0x76, 0x7F);

    /** The part of a descriptor that follows the fields of a single row. */
    private static final byte[] ONE_ROW = HexFormat.of().parseHex("0671e4d00001");

    private static final int NULL = -1;
    private static final int DERBY_TIMESTAMP = 26;

    private record Field(WireType type, int length) {

        boolean becomesText() {
            return switch (type) {
                case UTF_16, DECFLOAT, BOOLEAN, VARBINARY, XML, DBCLOB -> true;
                case TIMESTAMP -> length != DERBY_TIMESTAMP;
                default -> false;
            };
        }

        /** Derby reads the length of a LOB in four bytes. */
        Field forDerby() {
            return becomesText()
                    ? new Field(WireType.UTF_8, 0x7FFF)
                    : type.isLarge() ? new Field(type, 0x8004) : this;
        }
    }

    private final Deque<Frame> unread;
    private final List<Field> fields = new ArrayList<>();
    private final List<List<Frame>> rows = new ArrayList<>();

    /** Frames that hold no values count as one row, and stay as they are. */
    InputRows(List<Frame> data) {
        unread = new ArrayDeque<>(data);
        if (data.isEmpty() || data.get(0).codePoint() != SQLDTA) {
            rows.add(List.copyOf(data));
            return;
        }
        while (!unread.isEmpty()) {
            Frame block = unread.remove();
            ByteBuffer objects = ByteBuffer.wrap(block.content());
            byte[] descriptor = readFields(ByteBuffer.wrap(Frame.nextContent(objects)));
            ByteBuffer values = ByteBuffer.wrap(Frame.nextContent(objects));
            while (values.hasRemaining()) {
                rows.add(readRow(block, descriptor, values));
            }
        }
    }

    /** For each row, the frame with its values and those with its LOBs. */
    List<List<Frame>> rows() {
        return rows;
    }

    List<WireType> types() {
        return fields.stream().map(Field::type).toList();
    }

    /** Returns the descriptor for Derby. */
    private byte[] readFields(ByteBuffer descriptor) {
        fields.clear();
        ByteBuffer derby = ByteBuffer.allocate(descriptor.remaining());
        while (FIELD_LISTS.contains((int) descriptor.get(descriptor.position() + 1))) {
            byte[] header = take(descriptor, 3);
            derby.put(header);
            for (int i = 1; i < Byte.toUnsignedInt(header[0]) / 3; i++) {
                Field field =
                        new Field(
                                WireType.of(Byte.toUnsignedInt(descriptor.get())),
                                Short.toUnsignedInt(descriptor.getShort()));
                fields.add(field);
                derby.put((byte) field.forDerby().type().code)
                        .putShort((short) field.forDerby().length());
            }
        }
        derby.put(ONE_ROW).flip();
        return Frame.object(FDODSC, take(derby, derby.remaining()));
    }

    private List<Frame> readRow(Frame block, byte[] descriptor, ByteBuffer values) {
        List<Frame> frames = new ArrayList<>();
        ByteArrayOutputStream row = new ByteArrayOutputStream();
        row.write(values.get());
        for (Field field : fields) {
            byte indicator = values.get();
            row.write(indicator);
            if (indicator != NULL) {
                row.writeBytes(
                        field.type().isLarge()
                                ? readLarge(field, values, frames)
                                : readSmall(field, values));
            }
        }
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        content.writeBytes(descriptor);
        content.writeBytes(Frame.object(FDODTA, row.toByteArray()));
        frames.add(0, block.withContent(content.toByteArray()));
        return frames;
    }

    private static byte[] readSmall(Field field, ByteBuffer values) {
        byte[] value =
                take(
                        values,
                        switch (field.type()) {
                            case UTF_8, BIT_DATA, VARBINARY ->
                                    2 + values.getShort(values.position());
                            case UTF_16 -> 2 + 2 * values.getShort(values.position());
                            case DECIMAL -> (field.length() >> 8) / 2 + 1;
                            default -> field.length();
                        });
        if (!field.becomesText()) {
            return value;
        }
        return varying(
                switch (field.type()) {
                    case UTF_16 ->
                            new String(value, 2, value.length - 2, StandardCharsets.UTF_16BE);
                    case VARBINARY -> HexFormat.of().formatHex(value, 2, value.length);
                    case DECFLOAT -> DecimalFloat.textOf(value);
                    case BOOLEAN -> new BigInteger(value).toString();
                    default -> new String(value, StandardCharsets.US_ASCII);
                });
    }

    /** The row has a format byte and the length. The LOB's frame starts with a null indicator. */
    private byte[] readLarge(Field field, ByteBuffer values, List<Frame> lobs) {
        values.get();
        long length = values.getLong();
        if (length == 0) {
            return field.becomesText() ? varying("") : new byte[4];
        }
        Frame lob = unread.remove();
        byte[] content = lob.content();
        if (field.becomesText()) {
            return varying(
                    new String(
                            content,
                            1,
                            content.length - 1,
                            field.type() == WireType.DBCLOB
                                    ? StandardCharsets.UTF_16BE
                                    : StandardCharsets.UTF_8));
        }
        lobs.add(lob);
        return ByteBuffer.allocate(4).putInt(content.length - 1).array();
    }

    private static byte[] varying(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(2 + bytes.length)
                .putShort((short) bytes.length)
                .put(bytes)
                .array();
    }

    private static byte[] take(ByteBuffer buffer, int length) {
        byte[] part = new byte[length];
        buffer.get(part);
        return part;
    }
}
