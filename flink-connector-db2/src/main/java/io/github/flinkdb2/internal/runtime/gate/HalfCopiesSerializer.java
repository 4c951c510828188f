// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.gate;

import io.github.flinkdb2.internal.model.MessageBytes;
import java.io.IOException;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

final class HalfCopiesSerializer implements SimpleVersionedSerializer<HalfCopies.Stored> {
    private static final int VERSION_1 = 1;

    private final GateStateSerializer rows = new GateStateSerializer();

    @Override
    public int getVersion() {
        return VERSION_1;
    }

    @Override
    public byte[] serialize(HalfCopies.Stored halves) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(256);
        out.writeInt(halves.routers);
        SimpleVersionedSerialization.writeVersionAndSerialize(rows, halves.state, out);
        return out.getCopyOfBuffer();
    }

    @Override
    public HalfCopies.Stored deserialize(int version, byte[] bytes) throws IOException {
        if (version != VERSION_1) {
            throw MessageBytes.unknownVersion("gate's state of update halves", version);
        }
        DataInputDeserializer in = new DataInputDeserializer(bytes);
        return new HalfCopies.Stored(
                in.readInt(), SimpleVersionedSerialization.readVersionAndDeSerialize(rows, in));
    }
}
