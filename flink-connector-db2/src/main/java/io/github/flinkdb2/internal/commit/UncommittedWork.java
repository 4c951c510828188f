// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit;

import java.util.UUID;
import org.apache.flink.annotation.Internal;

/** What one attempt of a writer has left in Db2 for a checkpoint: a branch, or staged rows. */
@Internal
public interface UncommittedWork {
    int subtask();

    /** Identifies one run of a writer subtask, from a start or restart. */
    UUID attempt();

    /**
     * The last checkpoint that the writer passed or restored before the work began. The work
     * belongs to a later checkpoint.
     */
    long begunAfterCheckpoint();
}
