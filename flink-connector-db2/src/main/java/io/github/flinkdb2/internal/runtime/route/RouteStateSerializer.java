// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.route;

import io.github.flinkdb2.internal.model.MessageBytes;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.TableShape;
import java.io.IOException;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

final class RouteStateSerializer implements SimpleVersionedSerializer<RouteState> {
    private static final int VERSION_1 = 1;
    private static final int VERSION_2 = 2;

    @Override
    public int getVersion() {
        return VERSION_2;
    }

    @Override
    public byte[] serialize(RouteState state) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(256);
        out.writeUTF(state.runId);
        out.writeInt(state.subtask);
        out.writeInt(state.parallelism);
        out.writeInt(state.halves.size());
        for (FirstHalf half : state.halves) {
            MessageBytes.writeShape(half.shape, out);
            MessageBytes.writeRow(half.row, out);
        }
        return out.getCopyOfBuffer();
    }

    @Override
    public RouteState deserialize(int version, byte[] bytes) throws IOException {
        if (version != VERSION_1 && version != VERSION_2) {
            throw MessageBytes.unknownVersion("route stage's state", version);
        }
        DataInputDeserializer in = new DataInputDeserializer(bytes);
        RouteState state = new RouteState(in.readUTF());
        if (version == VERSION_1) {
            for (int left = in.readInt(); left > 0; left--) {
                state.lastShapes.add((TableShape) MessageBytes.readShape(in));
            }
            return state;
        }
        state.subtask = in.readInt();
        state.parallelism = in.readInt();
        for (int left = in.readInt(); left > 0; left--) {
            TableShape shape = (TableShape) MessageBytes.readShape(in);
            RoutedRow row = MessageBytes.readRow(shape.id(), 0, in);
            state.halves.add(
                    new FirstHalf(row.with(shape.hash(row.values()), row.values()), shape));
        }
        return state;
    }
}
