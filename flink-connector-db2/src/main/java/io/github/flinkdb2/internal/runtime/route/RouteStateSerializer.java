// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.route;

import io.github.flinkdb2.internal.model.MessageBytes;
import io.github.flinkdb2.internal.model.RowShape;
import io.github.flinkdb2.internal.model.TableShape;
import java.io.IOException;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

final class RouteStateSerializer implements SimpleVersionedSerializer<RouteState> {
    private static final int VERSION_1 = 1;

    @Override
    public int getVersion() {
        return VERSION_1;
    }

    @Override
    public byte[] serialize(RouteState state) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(256);
        out.writeUTF(state.runId);
        out.writeInt(state.lastShapes.size());
        for (RowShape shape : state.lastShapes.values()) {
            MessageBytes.writeShape(shape, out);
        }
        return out.getCopyOfBuffer();
    }

    @Override
    public RouteState deserialize(int version, byte[] bytes) throws IOException {
        if (version != VERSION_1) {
            throw MessageBytes.unknownVersion("route stage's state", version);
        }
        DataInputDeserializer in = new DataInputDeserializer(bytes);
        RouteState state = new RouteState(in.readUTF());
        for (int left = in.readInt(); left > 0; left--) {
            TableShape shape = (TableShape) MessageBytes.readShape(in);
            state.lastShapes.put(shape.source(), shape);
        }
        return state;
    }
}
