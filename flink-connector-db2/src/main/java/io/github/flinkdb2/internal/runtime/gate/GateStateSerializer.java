// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.gate;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.internal.model.MessageBytes;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowShape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/** Stores neither shape ids nor hashes, so that a later release may derive them differently. */
final class GateStateSerializer implements SimpleVersionedSerializer<GateState> {
    private static final int VERSION_1 = 1;

    @Override
    public int getVersion() {
        return VERSION_1;
    }

    @Override
    public byte[] serialize(GateState state) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(256);
        out.writeUTF(Objects.toString(state.attempt, ""));
        Map<Long, Integer> numbers = new LinkedHashMap<>();
        state.rows.forEach(row -> numbers.putIfAbsent(row.shapeId(), numbers.size()));
        out.writeInt(numbers.size());
        for (long id : numbers.keySet()) {
            MessageBytes.writeShape(requireNonNull(state.shapes.get(id)), out);
        }
        out.writeInt(state.rows.size());
        for (RoutedRow row : state.rows) {
            out.writeInt(requireNonNull(numbers.get(row.shapeId())));
            MessageBytes.writeRow(row, out);
        }
        return out.getCopyOfBuffer();
    }

    @Override
    public GateState deserialize(int version, byte[] bytes) throws IOException {
        if (version != VERSION_1) {
            throw MessageBytes.unknownVersion("gate's state", version);
        }
        DataInputDeserializer in = new DataInputDeserializer(bytes);
        String attempt = in.readUTF();
        List<RowShape> shapes = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            shapes.add(MessageBytes.readShape(in));
        }
        UUID writer = attempt.isEmpty() ? null : UUID.fromString(attempt);
        GateState state = new GateState(writer, new HashMap<>(), new ArrayList<>());
        for (int left = in.readInt(); left > 0; left--) {
            RowShape shape = shapes.get(in.readInt());
            RoutedRow row = MessageBytes.readRow(shape.id(), 0, in);
            state.shapes.put(shape.id(), shape);
            state.rows.add(row.with(shape.hash(row.values()), row.values()));
        }
        return state;
    }
}
