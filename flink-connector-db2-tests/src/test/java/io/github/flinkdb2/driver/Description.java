// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import static org.apache.flink.util.Preconditions.checkState;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;

/**
 * Rewrites Derby's description of columns or markers for level 11 of the SQL protocol. The fields
 * that this level adds stay empty. A {@link LuwType} is described as what it stands for.
 */
final class Description {

    static final int SQLDARD = 0x2411;

    private static final int NULL = -1;
    private static final int VARCHAR = 448;

    private final ByteBuffer derby;
    private final ByteArrayOutputStream db2 = new ByteArrayOutputStream();

    private Description(byte[] content) {
        derby = ByteBuffer.wrap(content);
    }

    static Frame atLevel11(Frame description) {
        return description.withContent(new Description(description.content()).rewrite());
    }

    private byte[] rewrite() {
        copyOutcome();
        if (copyIsPresent()) { // The statement's attributes.
            copy(12);
            addEmpty(2);
            copyStrings(3);
            addEmpty(4);
        }
        for (int columns = copy(2).getShort(); columns > 0; columns--) {
            copyType();
            addEmpty(10);
            if (copyIsPresent()) {
                copyNames();
            }
        }
        return db2.toByteArray();
    }

    private void copyOutcome() {
        if (copyIsPresent()) {
            copy(17);
            if (copyIsPresent()) {
                copy(35);
                copyStrings(3);
            }
            checkState(!copyIsPresent(), "A description has diagnostics.");
        }
    }

    /** Precision, scale, length, SQLTYPE and code page. An odd SQLTYPE allows nulls. */
    private void copyType() {
        ByteBuffer type = take(16);
        int code = type.getShort(12);
        LuwType.ofDerbyLength((int) type.getLong(4))
                .filter(luw -> (code & ~1) == VARCHAR)
                .ifPresent(
                        luw ->
                                type.putShort((short) luw.precision())
                                        .putShort((short) luw.scale)
                                        .putLong(luw.length)
                                        .putShort((short) (luw.sqlType | code & 1))
                                        .putShort((short) luw.codePage));
        db2.writeBytes(type.array());
    }

    private void copyNames() {
        copy(2);
        copyStrings(6);
        checkState(!copyIsPresent(), "A description has a user-defined type.");
        if (copyIsPresent()) { // Where the column comes from.
            copy(8);
            addEmpty(4);
            copyStrings(9);
            addEmpty(4);
        }
        db2.write(NULL);
    }

    private boolean copyIsPresent() {
        return copy(1).get() != NULL;
    }

    private void copyStrings(int count) {
        for (int i = 0; i < count; i++) {
            copy(copy(2).getShort());
        }
    }

    private void addEmpty(int length) {
        db2.writeBytes(new byte[length]);
    }

    private ByteBuffer copy(int length) {
        ByteBuffer part = take(length);
        db2.writeBytes(part.array());
        return part;
    }

    private ByteBuffer take(int length) {
        byte[] part = new byte[length];
        derby.get(part);
        return ByteBuffer.wrap(part);
    }
}
