// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.shuffle;

import io.github.flinkdb2.internal.model.HalfCopy;
import io.github.flinkdb2.internal.model.MessageBytes;
import io.github.flinkdb2.internal.model.RejectedRow;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowHint;
import io.github.flinkdb2.internal.model.ShapeAnnouncement;
import io.github.flinkdb2.internal.model.ShapeRetirement;
import io.github.flinkdb2.internal.model.ShapeSighting;
import io.github.flinkdb2.internal.model.SourceReset;
import io.github.flinkdb2.internal.model.TableReload;
import io.github.flinkdb2.internal.model.WriterFence;
import io.github.flinkdb2.internal.model.WriterMessage;
import io.github.flinkdb2.internal.model.WriterSignal;
import io.github.flinkdb2.internal.model.WriterStart;
import io.github.flinkdb2.internal.runtime.ImmutableSerializer;
import io.github.flinkdb2.internal.runtime.OpaqueTypeInfo;
import io.github.flinkdb2.internal.sql.TableName;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Serializes messages for the network. These bytes never reach a checkpoint. */
@Internal
public final class WriterMessageSerializer extends ImmutableSerializer<WriterMessage> {
    public static final TypeInformation<WriterMessage> TYPE =
            new OpaqueTypeInfo<>(WriterMessage.class, new WriterMessageSerializer());

    private static final long serialVersionUID = 1L;
    private static final int ROW = 0;
    private static final int ANNOUNCEMENT = 1;
    private static final int SIGNAL = 2;
    private static final int START = 3;
    private static final int REJECTION = 4;
    private static final int FENCE = 5;
    private static final int RELOAD = 6;
    private static final int RETIREMENT = 7;
    private static final int RESET = 8;
    private static final int HALF = 9;

    private WriterMessageSerializer() {}

    @Override
    public void serialize(WriterMessage message, DataOutputView out) throws IOException {
        if (message instanceof RoutedRow) {
            out.writeByte(ROW);
            writeRow((RoutedRow) message, out);
        } else if (message instanceof ShapeAnnouncement) {
            out.writeByte(ANNOUNCEMENT);
            writeAnnouncement((ShapeAnnouncement) message, out);
        } else if (message instanceof ShapeRetirement) {
            out.writeByte(RETIREMENT);
            out.writeLong(((ShapeRetirement) message).shapeId());
            out.writeInt(((ShapeRetirement) message).router());
        } else if (message instanceof SourceReset) {
            out.writeByte(RESET);
            out.writeUTF(((SourceReset) message).source());
            out.writeBoolean(((SourceReset) message).keepsHistory());
        } else if (message instanceof HalfCopy) {
            out.writeByte(HALF);
            writeRow(((HalfCopy) message).row, out);
            out.writeLong(((HalfCopy) message).checkpoint);
            out.writeInt(((HalfCopy) message).routers);
        } else if (message instanceof RejectedRow) {
            out.writeByte(REJECTION);
            MessageBytes.writeRejection((RejectedRow) message, out);
        } else if (message instanceof WriterFence) {
            out.writeByte(FENCE);
            out.writeUTF(((WriterFence) message).id().toString());
        } else if (message instanceof TableReload) {
            out.writeByte(RELOAD);
            out.writeUTF(((TableReload) message).table().schema());
            out.writeUTF(((TableReload) message).table().name());
        } else if (message instanceof WriterStart) {
            out.writeByte(START);
            writeStart((WriterStart) message, out);
        } else {
            out.writeByte(SIGNAL);
            out.writeUTF(((WriterSignal) message).kind().name());
            out.writeLong(((WriterSignal) message).checkpoint());
        }
    }

    @Override
    public WriterMessage deserialize(DataInputView in) throws IOException {
        switch (in.readByte()) {
            case ROW:
                return readRow(in);
            case ANNOUNCEMENT:
                return new ShapeAnnouncement(
                        MessageBytes.readShape(in),
                        in.readBoolean() ? ShapeSighting.read(in) : null,
                        0);
            case RETIREMENT:
                return new ShapeRetirement(in.readLong(), in.readInt(), 0);
            case RESET:
                return new SourceReset(in.readUTF(), in.readBoolean(), 0);
            case HALF:
                return new HalfCopy(readRow(in), in.readLong(), in.readInt());
            case REJECTION:
                return MessageBytes.readRejection(in);
            case FENCE:
                return new WriterFence(UUID.fromString(in.readUTF()), 0);
            case RELOAD:
                return new TableReload(new TableName(in.readUTF(), in.readUTF()), 0);
            case START:
                return readStart(in);
            default:
                return new WriterSignal(WriterSignal.Kind.valueOf(in.readUTF()), in.readLong());
        }
    }

    private static void writeRow(RoutedRow row, DataOutput out) throws IOException {
        out.writeLong(row.shapeId());
        out.writeLong(row.hash());
        MessageBytes.writeRow(row, out);
        row.hint().write(out);
    }

    private static RoutedRow readRow(DataInput in) throws IOException {
        return MessageBytes.readRow(in.readLong(), in.readLong(), in).with(RowHint.read(in));
    }

    private static void writeAnnouncement(ShapeAnnouncement announcement, DataOutput out)
            throws IOException {
        MessageBytes.writeShape(announcement.shape(), out);
        ShapeSighting sighting = announcement.sighting();
        out.writeBoolean(sighting != null);
        if (sighting != null) {
            sighting.write(out);
        }
    }

    private static void writeStart(WriterStart start, DataOutput out) throws IOException {
        out.writeUTF(start.attempt().toString());
        out.writeLong(start.restoredCheckpoint());
        out.writeInt(start.restoredAttempts().size());
        for (UUID attempt : start.restoredAttempts()) {
            out.writeUTF(attempt.toString());
        }
    }

    private static WriterStart readStart(DataInput in) throws IOException {
        UUID attempt = UUID.fromString(in.readUTF());
        long restoredCheckpoint = in.readLong();
        Set<UUID> restoredAttempts = new HashSet<>();
        for (int left = in.readInt(); left > 0; left--) {
            restoredAttempts.add(UUID.fromString(in.readUTF()));
        }
        return new WriterStart(attempt, restoredCheckpoint, restoredAttempts);
    }

    @Override
    public WriterMessage createInstance() {
        return new WriterSignal(WriterSignal.Kind.BARRIER, WriterSignal.NO_CHECKPOINT);
    }

    @Override
    public TypeSerializerSnapshot<WriterMessage> snapshotConfiguration() {
        return new Snapshot();
    }

    /** Flink requires a snapshot class of every serializer. */
    public static final class Snapshot extends SimpleTypeSerializerSnapshot<WriterMessage> {
        public Snapshot() {
            super(WriterMessageSerializer::new);
        }
    }
}
