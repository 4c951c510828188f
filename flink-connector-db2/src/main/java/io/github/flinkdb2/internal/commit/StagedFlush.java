// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit;

import java.io.DataInput;
import java.io.IOException;
import org.apache.flink.annotation.Internal;

/** A flush that was read back from the staging table. */
@Internal
public interface StagedFlush {
    /** The statements for the rows from one position, counted from 0, to just before another. */
    Writes part(int from, int to);

    /** Runs a REORG on each of the flush's tables that needs one. */
    default void reorganize() {}

    /** Reads what {@link Writes#stage} wrote, in this release or an earlier one. */
    interface Reader {
        StagedFlush read(int format, DataInput in) throws IOException;
    }
}
