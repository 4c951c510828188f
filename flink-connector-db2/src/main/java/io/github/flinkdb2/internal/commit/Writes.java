// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit;

import io.github.flinkdb2.internal.jdbc.Db2Session;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.flink.annotation.Internal;

/** The statements of one flush. They can be sent again after a rollback. */
@Internal
public interface Writes {
    void sendTo(Db2Session session);

    /** Whether, once these are committed, replaying the input still gives the same rows. */
    boolean isReplayable();

    /** The number of rows that {@link #stage} writes. */
    int size();

    /** Writes the bytes from which a {@link StagedFlush.Reader} makes the same statements. */
    void stage(DataOutput out) throws IOException;

    /** Called once a part of a {@link StagedFlush} is committed. */
    default void applied() {}
}
