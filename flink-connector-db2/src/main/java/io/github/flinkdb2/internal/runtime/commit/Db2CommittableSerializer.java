// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.commit;

import io.github.flinkdb2.internal.commit.xa.BranchId;
import io.github.flinkdb2.internal.model.MessageBytes;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.xa.Db2Committable;
import java.io.DataInput;
import java.io.IOException;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/** The bytes of a committable in checkpoints. */
@Internal
public final class Db2CommittableSerializer implements SimpleVersionedSerializer<Db2Committable> {
    private static final int VERSION_1 = 1;

    @Override
    public int getVersion() {
        return VERSION_1;
    }

    @Override
    public byte[] serialize(Db2Committable committable) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(128);
        for (byte[] part :
                List.of(
                        committable.branch.getGlobalTransactionId(),
                        committable.branch.getBranchQualifier())) {
            out.writeByte(part.length);
            out.write(part);
        }
        out.writeBoolean(committable.markerTable != null);
        if (committable.markerTable != null) {
            out.writeUTF(committable.markerTable.schema());
            out.writeUTF(committable.markerTable.name());
        }
        out.writeLong(committable.previousMarker);
        return out.getCopyOfBuffer();
    }

    @Override
    public Db2Committable deserialize(int version, byte[] bytes) throws IOException {
        if (version != VERSION_1) {
            throw MessageBytes.unknownVersion("committer's state", version);
        }
        DataInputDeserializer in = new DataInputDeserializer(bytes);
        BranchId branch =
                BranchId.decode(readPart(in), readPart(in))
                        .orElseThrow(
                                () ->
                                        new IOException(
                                                "The committer's state holds an unknown Xid."));
        TableName markerTable = in.readBoolean() ? new TableName(in.readUTF(), in.readUTF()) : null;
        return new Db2Committable(branch, markerTable, in.readLong());
    }

    private static byte[] readPart(DataInput in) throws IOException {
        byte[] part = new byte[in.readUnsignedByte()];
        in.readFully(part);
        return part;
    }
}
