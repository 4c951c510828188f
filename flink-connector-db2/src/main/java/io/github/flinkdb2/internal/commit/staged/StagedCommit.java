// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.staged;

import io.github.flinkdb2.internal.commit.PendingCommit;
import io.github.flinkdb2.internal.commit.StagedFlush;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.sql.TableName;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.apache.flink.annotation.Internal;

/** All rows that an attempt has staged up to a checkpoint. */
@Internal
public final class StagedCommit implements PendingCommit {
    private final TableName staging;
    private final TableName markers;
    private final UUID attempt;
    private final long lastRow;

    /** Whether the writer's input has ended, so that it needs the staging table no longer. */
    private final boolean last;

    StagedCommit(TableName staging, TableName markers, UUID attempt, long lastRow, boolean last) {
        this.staging = staging;
        this.markers = markers;
        this.attempt = attempt;
        this.lastRow = lastRow;
        this.last = last;
    }

    @Override
    public void commit(Db2Access db2, StagedFlush.Reader staged, long restoredCheckpoint) {
        StagingTable table = new StagingTable(db2, staging, markers);
        new StagedApplier(db2, table, staged, attempt).applyUpTo(lastRow);
        if (last) {
            table.dropIfEmpty();
        }
    }

    @Override
    public void writeTo(DataOutput out) throws IOException {
        for (TableName table : List.of(staging, markers)) {
            out.writeUTF(table.schema());
            out.writeUTF(table.name());
        }
        out.writeUTF(attempt.toString());
        out.writeLong(lastRow);
        out.writeBoolean(last);
    }

    public static StagedCommit readFrom(DataInput in) throws IOException {
        TableName staging = new TableName(in.readUTF(), in.readUTF());
        TableName markers = new TableName(in.readUTF(), in.readUTF());
        return new StagedCommit(
                staging, markers, UUID.fromString(in.readUTF()), in.readLong(), in.readBoolean());
    }

    @Override
    public String toString() {
        return staging + " of " + attempt + " up to row " + lastRow;
    }
}
