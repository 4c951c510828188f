// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.xa;

import io.github.flinkdb2.internal.commit.PendingCommit;
import org.apache.flink.annotation.Internal;

/** A pending commit, which Flink passes from a writer to a committer at a checkpoint. */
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
