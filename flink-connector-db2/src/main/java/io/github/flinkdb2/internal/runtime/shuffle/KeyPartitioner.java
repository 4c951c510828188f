// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.shuffle;

import io.github.flinkdb2.internal.model.HalfCopy;
import io.github.flinkdb2.internal.model.RejectedRow;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowKeys;
import io.github.flinkdb2.internal.model.WriterBroadcast;
import io.github.flinkdb2.internal.model.WriterMessage;
import org.apache.flink.annotation.Internal;
import org.apache.flink.runtime.io.network.api.writer.SubtaskStateMapper;
import org.apache.flink.runtime.plugable.SerializationDelegate;
import org.apache.flink.streaming.runtime.partitioner.StreamPartitioner;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Sends a row to the writer that owns its hash, and each copy of a broadcast to its writer. */
@Internal
public final class KeyPartitioner extends StreamPartitioner<WriterMessage> {
    private static final long serialVersionUID = 1L;

    private int rejectedRows;

    public KeyPartitioner() {
        // Rows restored from an unaligned checkpoint would arrive without their announcements.
        disableUnalignedCheckpoints();
    }

    @Override
    public int selectChannel(SerializationDelegate<StreamRecord<WriterMessage>> record) {
        WriterMessage message = record.getInstance().getValue();
        if (message instanceof RoutedRow) {
            return RowKeys.writerOf(((RoutedRow) message).hash(), numberOfChannels);
        } else if (message instanceof HalfCopy) {
            return RowKeys.writerOf(((HalfCopy) message).row.hash(), numberOfChannels);
        } else if (message instanceof RejectedRow) {
            return Math.floorMod(rejectedRows++, numberOfChannels);
        }
        WriterBroadcast copy = (WriterBroadcast) message;
        copy.setWriters(numberOfChannels);
        return copy.writer();
    }

    @Override
    public StreamPartitioner<WriterMessage> copy() {
        return new KeyPartitioner();
    }

    @Override
    public SubtaskStateMapper getDownstreamSubtaskStateMapper() {
        return SubtaskStateMapper.FULL;
    }

    @Override
    public boolean isPointwise() {
        return false;
    }

    @Override
    public String toString() {
        return "DB2 KEY";
    }
}
