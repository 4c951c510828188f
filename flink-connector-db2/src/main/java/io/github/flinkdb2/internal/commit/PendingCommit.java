// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit;

import io.github.flinkdb2.internal.jdbc.Db2Access;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.flink.annotation.Internal;

/**
 * Rows that become visible when their checkpoint completes. A pending commit commits itself, since
 * after a restore it may come from another protocol than the one that the job uses.
 */
@Internal
public interface PendingCommit {
    /** Commits the rows. It may be called again after a failure, and then does no harm. */
    void commit(Db2Access db2, StagedFlush.Reader staged, long restoredCheckpoint);

    void writeTo(DataOutput out) throws IOException;
}
