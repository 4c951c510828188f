// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.cdc.connectors.mysql.source.assigners.state.PendingSplitsState;
import org.apache.flink.cdc.connectors.mysql.source.assigners.state.PendingSplitsStateSerializer;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplit;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplitSerializer;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.types.StringValue;

/** The bytes of an {@link EnumeratorState}. Flink CDC's parts carry their own versions. */
final class EnumeratorStateSerializer implements SimpleVersionedSerializer<EnumeratorState> {
    private static final int VERSION = 1;

    private final MySqlSplitSerializer split = MySqlSplitSerializer.INSTANCE;
    private final PendingSplitsStateSerializer splits = new PendingSplitsStateSerializer(split);

    @Override
    public int getVersion() {
        return VERSION;
    }

    @Override
    public byte[] serialize(EnumeratorState state) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(1024);
        SimpleVersionedSerialization.writeVersionAndSerialize(splits, state.splits, out);
        SimpleVersionedSerialization.writeVersionAndSerialize(split, state.baseline.asSplit(), out);
        StringValue.writeString(state.selectionRegex, out);
        out.writeInt(state.keylessTables.size());
        for (String table : state.keylessTables) {
            out.writeUTF(table);
        }
        return out.getCopyOfBuffer();
    }

    @Override
    public EnumeratorState deserialize(int version, byte[] bytes) throws IOException {
        if (version != VERSION) {
            throw new IOException(
                    String.format(
                            "The MySQL source's state has version %s, and this release reads %s."
                                    + " Resume with the release that wrote it.",
                            version, VERSION));
        }
        DataInputDeserializer in = new DataInputDeserializer(bytes);
        PendingSplitsState pending =
                SimpleVersionedSerialization.readVersionAndDeSerialize(splits, in);
        MySqlSplit start = SimpleVersionedSerialization.readVersionAndDeSerialize(split, in);
        BinlogBaseline baseline = new BinlogBaseline(start.asBinlogSplit());
        String selectionRegex = StringValue.readString(in);
        List<String> keylessTables = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            keylessTables.add(in.readUTF());
        }
        return new EnumeratorState(pending, baseline, selectionRegex, keylessTables);
    }
}
