// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.shuffle;

import io.github.flinkdb2.message.Announcement;
import io.github.flinkdb2.message.Message;
import io.github.flinkdb2.message.MessageFormat;
import io.github.flinkdb2.message.Row;
import io.github.flinkdb2.message.Signal;
import io.github.flinkdb2.message.Start;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.base.TypeSerializerSingleton;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Messages on the network. These bytes never reach a checkpoint. */
@Internal
public final class MessageSerializer extends TypeSerializerSingleton<Message> {
    public static final MessageSerializer INSTANCE = new MessageSerializer();

    private static final long serialVersionUID = 1L;
    private static final int ROW = 0;
    private static final int ANNOUNCEMENT = 1;
    private static final int SIGNAL = 2;
    private static final int START = 3;

    private MessageSerializer() {}

    @Override
    public void serialize(Message message, DataOutputView out) throws IOException {
        if (message instanceof Row) {
            Row row = (Row) message;
            out.writeByte(ROW);
            out.writeLong(row.shapeId());
            out.writeLong(row.hash());
            MessageFormat.writeRow(row, out);
        } else if (message instanceof Announcement) {
            out.writeByte(ANNOUNCEMENT);
            MessageFormat.writeShape(((Announcement) message).shape(), out);
        } else if (message instanceof Start) {
            out.writeByte(START);
            writeStart((Start) message, out);
        } else {
            out.writeByte(SIGNAL);
            out.writeUTF(((Signal) message).kind().name());
            out.writeLong(((Signal) message).checkpoint());
        }
    }

    @Override
    public Message deserialize(DataInputView in) throws IOException {
        switch (in.readByte()) {
            case ROW:
                return MessageFormat.readRow(in.readLong(), in.readLong(), in);
            case ANNOUNCEMENT:
                return new Announcement(MessageFormat.readShape(in), 0);
            case START:
                return readStart(in);
            default:
                return new Signal(Signal.Kind.valueOf(in.readUTF()), in.readLong());
        }
    }

    @Override
    public Message deserialize(Message reuse, DataInputView in) throws IOException {
        return deserialize(in);
    }

    private static void writeStart(Start start, DataOutput out) throws IOException {
        out.writeUTF(start.attempt().toString());
        out.writeLong(start.restoredCheckpoint());
        out.writeInt(start.restoredAttempts().size());
        for (UUID attempt : start.restoredAttempts()) {
            out.writeUTF(attempt.toString());
        }
    }

    private static Start readStart(DataInput in) throws IOException {
        UUID attempt = UUID.fromString(in.readUTF());
        long restoredCheckpoint = in.readLong();
        Set<UUID> restoredAttempts = new HashSet<>();
        for (int left = in.readInt(); left > 0; left--) {
            restoredAttempts.add(UUID.fromString(in.readUTF()));
        }
        return new Start(attempt, restoredCheckpoint, restoredAttempts);
    }

    @Override
    public boolean isImmutableType() {
        return true;
    }

    @Override
    public Message createInstance() {
        return new Signal(Signal.Kind.BARRIER, Signal.NO_CHECKPOINT);
    }

    @Override
    public Message copy(Message from) {
        return from;
    }

    @Override
    public Message copy(Message from, Message reuse) {
        return from;
    }

    @Override
    public void copy(DataInputView in, DataOutputView out) throws IOException {
        serialize(deserialize(in), out);
    }

    @Override
    public int getLength() {
        return -1;
    }

    @Override
    public TypeSerializerSnapshot<Message> snapshotConfiguration() {
        return new Snapshot();
    }

    /** Flink requires one of every serializer. */
    public static final class Snapshot extends SimpleTypeSerializerSnapshot<Message> {
        public Snapshot() {
            super(() -> INSTANCE);
        }
    }
}
