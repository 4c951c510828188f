// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.xa;

import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.jdbc.Db2Connection;
import io.github.flinkdb2.internal.model.WriterSignal;
import io.github.flinkdb2.internal.model.WriterStart;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.annotation.Internal;

/** Tries out whether a server can recover the sink's XA transactions. */
@Internal
public final class XaTrial {
    private XaTrial() {}

    /**
     * Prepares a branch that holds a commit marker, finds it from a second connection, and rolls it
     * back there. It creates the marker table if the sink would.
     */
    public static void run(Db2Access db2) {
        Db2Connection first = db2.newXaConnection();
        WriterStart start =
                new WriterStart(UUID.randomUUID(), WriterSignal.NO_CHECKPOINT, Set.of());
        AttemptBranches branches = new AttemptBranches(db2, first, start, 0);
        try {
            branches.enlist();
            Optional<PreparedBranch> prepared = branches.prepare(WriterSignal.NO_CHECKPOINT);
            prepared.ifPresent(found -> findAndRollBack(new BranchResolver(db2), found.branch));
        } finally {
            branches.rollBackOpen();
            first.disconnect();
        }
    }

    private static void findAndRollBack(BranchResolver second, BranchId branch) {
        try {
            if (!second.inDoubt().contains(branch)) {
                throw new Db2SinkException(
                        "A prepared branch is not listed on a second connection, so it could not be"
                                + " recovered. Check that the server supports XA, or use"
                                + " at-least-once.");
            }
        } finally {
            second.rollBack(branch);
        }
    }
}
