// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.xa;

import io.github.flinkdb2.internal.commit.xa.BranchId;
import io.github.flinkdb2.internal.sql.TableName;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A prepared branch, waiting for its checkpoint. */
@Internal
public final class Db2Committable {
    public static final long NO_MARKER = 0;

    public final BranchId branch;

    /** Where the branch wrote its marker, or null if it wrote none. */
    public final @Nullable TableName markerTable;

    /** The sequence of the attempt's marker before this one, which this one makes needless. */
    public final long previousMarker;

    public Db2Committable(BranchId branch, @Nullable TableName markerTable, long previousMarker) {
        this.branch = branch;
        this.markerTable = markerTable;
        this.previousMarker = previousMarker;
    }

    public BranchId branch() {
        return branch;
    }

    @Override
    public String toString() {
        return branch.toString();
    }
}
