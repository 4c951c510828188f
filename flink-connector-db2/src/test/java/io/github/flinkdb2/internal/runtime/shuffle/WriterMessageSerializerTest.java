// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.shuffle;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.internal.model.HalfCopy;
import io.github.flinkdb2.internal.model.RejectedRow;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RoutedRow.Op;
import io.github.flinkdb2.internal.model.ShapeAnnouncement;
import io.github.flinkdb2.internal.model.ShapeRetirement;
import io.github.flinkdb2.internal.model.SourceReset;
import io.github.flinkdb2.internal.model.StoredFormats;
import io.github.flinkdb2.internal.model.WriterMessage;
import io.github.flinkdb2.internal.model.WriterSignal;
import io.github.flinkdb2.internal.model.WriterStart;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class WriterMessageSerializerTest {
    private final TypeSerializer<WriterMessage> serializer =
            WriterMessageSerializer.TYPE.createSerializer(new SerializerConfigImpl());

    static List<WriterMessage> messages() {
        List<WriterMessage> messages = new ArrayList<>();
        for (Op op : Op.values()) {
            messages.add(
                    new RoutedRow(
                            -7, Long.MIN_VALUE, op, StoredFormats.everyValue(), "line 3", "{}"));
        }
        messages.add(new RoutedRow(1, 2, Op.TRUNCATE, new Object[0], null, null));
        for (WriterSignal.Kind kind : WriterSignal.Kind.values()) {
            messages.add(new WriterSignal(kind, 1L << 40));
        }
        messages.add(new ShapeAnnouncement(StoredFormats.TABLE, StoredFormats.SIGHTING, 0));
        messages.add(new ShapeRetirement(7, 3, 0));
        messages.add(new SourceReset("shop.orders", true, 0));
        messages.add(
                new HalfCopy(
                        new RoutedRow(1, 2, RoutedRow.Op.DELETE, new Object[] {3}, null, null),
                        4,
                        5));
        messages.add(new ShapeAnnouncement(StoredFormats.STATEMENT, null, 0));
        messages.add(new WriterStart(StoredFormats.ATTEMPT, WriterSignal.NO_CHECKPOINT, Set.of()));
        messages.add(
                new WriterStart(StoredFormats.ATTEMPT, 9, Set.of(new UUID(1, 2), new UUID(3, 4))));
        messages.add(new RejectedRow("S.T", "line 3", "No key.", "{}"));
        messages.add(new RejectedRow(null, null, "Not JSON.", null));
        // These texts are longer than DataOutput.writeUTF allows.
        messages.add(new RejectedRow(null, "line 4", "x".repeat(70_000), "\u4e8c".repeat(70_000)));
        return messages;
    }

    @ParameterizedTest
    @MethodSource("messages")
    void aMessageArrivesAsItWasSentAndLeavesNoBytesBehind(WriterMessage message)
            throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(64);
        serializer.serialize(message, out);
        DataInputDeserializer in = new DataInputDeserializer(out.getCopyOfBuffer());

        assertThat(serializer.deserialize(in))
                .hasSameClassAs(message)
                .usingRecursiveComparison()
                .isEqualTo(message);
        assertThat(in.available()).isZero();
    }
}
