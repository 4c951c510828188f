// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.shuffle;

import io.github.flinkdb2.message.Announcement;
import io.github.flinkdb2.message.Message;
import io.github.flinkdb2.message.MessageFormat;
import io.github.flinkdb2.message.Row;
import io.github.flinkdb2.message.Signal;
import java.io.IOException;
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
            default:
                return new Signal(Signal.Kind.valueOf(in.readUTF()), in.readLong());
        }
    }

    @Override
    public Message deserialize(Message reuse, DataInputView in) throws IOException {
        return deserialize(in);
    }

    @Override
    public boolean isImmutableType() {
        return true;
    }

    @Override
    public Message createInstance() {
        return new Signal(Signal.Kind.STARTED, Signal.NO_CHECKPOINT);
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
