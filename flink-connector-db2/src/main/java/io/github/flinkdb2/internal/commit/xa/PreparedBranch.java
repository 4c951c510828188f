// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.commit.xa;

import io.github.flinkdb2.internal.commit.PendingCommit;
import io.github.flinkdb2.internal.commit.StagedFlush;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.sql.TableName;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A prepared XA transaction that waits for its checkpoint. */
@Internal
public final class PreparedBranch implements PendingCommit {
    static final long NO_MARKER = 0;

    final BranchId branch;

    /** Where the branch wrote its marker, or null if it wrote none. */
    final @Nullable TableName markerTable;

    /** The sequence of the attempt's previous marker, which is deleted after this commit. */
    final long previousMarker;

    PreparedBranch(BranchId branch, @Nullable TableName markerTable, long previousMarker) {
        this.branch = branch;
        this.markerTable = markerTable;
        this.previousMarker = previousMarker;
    }

    @Override
    public void commit(Db2Access db2, StagedFlush.Reader staged, long restoredCheckpoint) {
        new BranchResolver(db2).commit(this, branch.begunAfterCheckpoint() < restoredCheckpoint);
    }

    @Override
    public void writeTo(DataOutput out) throws IOException {
        for (byte[] part : List.of(branch.getGlobalTransactionId(), branch.getBranchQualifier())) {
            out.writeByte(part.length);
            out.write(part);
        }
        out.writeBoolean(markerTable != null);
        if (markerTable != null) {
            out.writeUTF(markerTable.schema());
            out.writeUTF(markerTable.name());
        }
        out.writeLong(previousMarker);
    }

    public static PreparedBranch readFrom(DataInput in) throws IOException {
        BranchId branch = BranchId.decode(readPart(in), readPart(in)).orElse(null);
        if (branch == null) {
            throw new IOException("The committer's state holds an unknown Xid.");
        }
        TableName markerTable = in.readBoolean() ? new TableName(in.readUTF(), in.readUTF()) : null;
        return new PreparedBranch(branch, markerTable, in.readLong());
    }

    private static byte[] readPart(DataInput in) throws IOException {
        byte[] part = new byte[in.readUnsignedByte()];
        in.readFully(part);
        return part;
    }

    @Override
    public String toString() {
        return branch.toString();
    }
}
