// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import java.util.Map;
import java.util.Optional;

/** A request that the relay can tell from the others. */
enum Step {
    WRITE,
    END,
    PREPARE,
    COMMIT;

    static final int SYNCCTL = 0x1055;
    static final int EXCSQLSTT = 0x200B;
    private static final int SYNCTYPE = 0x1187;
    private static final Map<Integer, Step> BY_SYNC_TYPE =
            Map.of(0x0B, END, 0x01, PREPARE, 0x03, COMMIT);
    private static final int XID = 0x1801;

    static Optional<Step> of(Frame request) {
        if (request.codePoint() == EXCSQLSTT) {
            return Optional.of(WRITE);
        }
        // An XA connection also commits its local transactions with SYNCCTL, under the null Xid:
        // format -1.
        boolean aboutBranch = request.codePoint() == SYNCCTL && request.firstByteOf(XID) != -1;
        return aboutBranch
                ? Optional.ofNullable(BY_SYNC_TYPE.get(request.firstByteOf(SYNCTYPE)))
                : Optional.empty();
    }
}
