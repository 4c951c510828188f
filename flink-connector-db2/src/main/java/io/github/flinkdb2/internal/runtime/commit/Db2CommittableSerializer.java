// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.commit;

import io.github.flinkdb2.internal.commit.staged.StagedCommit;
import io.github.flinkdb2.internal.commit.xa.PreparedBranch;
import io.github.flinkdb2.internal.model.MessageBytes;
import io.github.flinkdb2.xa.Db2Committable;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/** Serializes committables for checkpoints. */
@Internal
public final class Db2CommittableSerializer implements SimpleVersionedSerializer<Db2Committable> {
    /** Holds only XA transactions. */
    private static final int VERSION_1 = 1;

    /** Starts with whether the rows are staged. */
    private static final int VERSION_2 = 2;

    @Override
    public int getVersion() {
        return VERSION_2;
    }

    @Override
    public byte[] serialize(Db2Committable committable) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(128);
        out.writeBoolean(committable.pending instanceof StagedCommit);
        committable.pending.writeTo(out);
        return out.getCopyOfBuffer();
    }

    @Override
    public Db2Committable deserialize(int version, byte[] bytes) throws IOException {
        if (version != VERSION_1 && version != VERSION_2) {
            throw MessageBytes.unknownVersion("committer's state", version);
        }
        DataInputDeserializer in = new DataInputDeserializer(bytes);
        boolean staged = version == VERSION_2 && in.readBoolean();
        return new Db2Committable(staged ? StagedCommit.readFrom(in) : PreparedBranch.readFrom(in));
    }
}
