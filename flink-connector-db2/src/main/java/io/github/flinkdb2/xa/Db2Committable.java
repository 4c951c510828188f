// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.xa;

import io.github.flinkdb2.internal.commit.PendingCommit;
import org.apache.flink.annotation.Internal;

/** What a writer hands to Flink at a checkpoint, and Flink hands to a committer afterwards. */
@Internal
public final class Db2Committable {
    public final PendingCommit pending;

    public Db2Committable(PendingCommit pending) {
        this.pending = pending;
    }

    @Override
    public String toString() {
        return pending.toString();
    }
}
