// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import io.github.flinkdb2.internal.model.ColumnChanges;
import io.github.flinkdb2.internal.model.MessageBytes;
import io.github.flinkdb2.internal.model.ShapeSighting;
import io.github.flinkdb2.internal.model.TableShape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

final class SourceHistorySerializer implements SimpleVersionedSerializer<List<SourceHistory>> {
    private static final int VERSION_1 = 1;

    @Override
    public int getVersion() {
        return VERSION_1;
    }

    @Override
    public byte[] serialize(List<SourceHistory> histories) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(256);
        out.writeInt(histories.size());
        for (SourceHistory history : histories) {
            out.writeInt(history.versions.size());
            for (SourceHistory.Version version : history.versions) {
                // The changes are stored once, in the latest shape.
                MessageBytes.writeShape(
                        version.shape.with(
                                version == history.latest() ? history.changes : ColumnChanges.NONE),
                        out);
                version.sighting.write(out);
            }
        }
        return out.getCopyOfBuffer();
    }

    @Override
    public List<SourceHistory> deserialize(int version, byte[] bytes) throws IOException {
        if (version != VERSION_1) {
            throw MessageBytes.unknownVersion("schema history", version);
        }
        DataInputDeserializer in = new DataInputDeserializer(bytes);
        List<SourceHistory> histories = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            SourceHistory history = new SourceHistory();
            for (int versions = in.readInt(); versions > 0; versions--) {
                TableShape shape = (TableShape) MessageBytes.readShape(in);
                history.versions.add(new SourceHistory.Version(shape, ShapeSighting.read(in)));
                history.changes = shape.changes();
            }
            histories.add(history);
        }
        return histories;
    }
}
