// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import io.github.flinkdb2.driver.DerbyDialect.Db2Error;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * Edits the SQLCA with which a reply starts: a null indicator, the SQLCODE, the SQLSTATE, the
 * product id, another null indicator and six numbers, of which the third is the update count.
 */
final class Outcome {

    static final int SQLCARD = 0x2408;

    private static final int CODE = 1;
    private static final int STATE = 5;
    private static final int COUNT = 27;

    private Outcome() {}

    /** Replaces Derby's codes by Db2's for the same cause. */
    static Frame inDb2Codes(Frame reply) {
        if (reply.codePoint() != SQLCARD && reply.codePoint() != Description.SQLDARD) {
            return reply;
        }
        byte[] content = reply.content();
        return content[0] != 0
                ? reply
                : DerbyDialect.db2Error(new String(content, STATE, 5, StandardCharsets.US_ASCII))
                        .map(error -> withError(reply, error))
                        .orElse(reply);
    }

    static Frame withError(Frame reply, Db2Error error) {
        return reply.overwrite(CODE, bytesOf(error.code()))
                .overwrite(STATE, error.state().getBytes(StandardCharsets.US_ASCII));
    }

    /** A success with this update count. */
    static Frame withCount(Frame reply, int count) {
        return withError(reply, new Db2Error(0, "00000")).overwrite(COUNT, bytesOf(count));
    }

    private static byte[] bytesOf(int number) {
        return ByteBuffer.allocate(4).putInt(number).array();
    }
}
