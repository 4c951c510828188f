// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.commit;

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
    private static final int VERSION_1 = 1;

    @Override
    public int getVersion() {
        return VERSION_1;
    }

    @Override
    public byte[] serialize(Db2Committable committable) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(128);
        committable.pending.writeTo(out);
        return out.getCopyOfBuffer();
    }

    @Override
    public Db2Committable deserialize(int version, byte[] bytes) throws IOException {
        if (version != VERSION_1) {
            throw MessageBytes.unknownVersion("committer's state", version);
        }
        // Version 1 holds only XA transactions.
        return new Db2Committable(PreparedBranch.readFrom(new DataInputDeserializer(bytes)));
    }
}
