// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit;

import io.github.flinkdb2.internal.runtime.write.BufferFlush;
import io.github.flinkdb2.xa.Db2Committable;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** How a writer's flushes become durable: one for each guarantee. I/O thread only. */
@Internal
public interface CommitProtocol {

    void write(BufferFlush flush);

    /** Ends the transaction that belongs to the checkpoint, and returns what is left to commit. */
    List<Db2Committable> prepare(long checkpoint);

    void completed(long checkpoint);

    /** Commits all that is written, if that is allowed ahead of its checkpoint. */
    boolean tryCommitEarly();

    /** Rolls back what is not yet prepared. Returns whether there was any. */
    boolean rollBack();
}
