// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.file;

import io.github.flinkdb2.decode.debezium.DebeziumRecord;
import io.github.flinkdb2.kafka.internal.AvroRecords;
import io.github.flinkdb2.pipeline.events.EventSettings;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.util.CheckpointedPosition;
import org.apache.flink.connector.file.src.util.IteratorResultIterator;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file's records. A checkpoint holds how many were read, which for lines is the last line's
 * number.
 */
final class EventFileFormat implements BulkFormat<DebeziumRecord, FileSourceSplit> {
    private static final long serialVersionUID = 1L;
    private static final int BATCH_BYTES = 1 << 18;
    private static final int BATCH_RECORDS = 1024;

    private final long maxEventBytes;
    private final boolean readsKeys;
    private final @Nullable AvroRecords avro;

    EventFileFormat(EventSettings events) {
        maxEventBytes = events.maxEventSize.getBytes();
        readsKeys = events.readsKeys;
        avro = events.avro;
    }

    EventFile open(Path path) throws IOException {
        return new EventFile(path, maxEventBytes, readsKeys, avro);
    }

    @Override
    public Reader<DebeziumRecord> createReader(Configuration config, FileSourceSplit file)
            throws IOException {
        return restoreReader(config, file);
    }

    @Override
    public Reader<DebeziumRecord> restoreReader(Configuration config, FileSourceSplit split)
            throws IOException {
        long readBefore =
                split.getReaderPosition()
                        .map(CheckpointedPosition::getRecordsAfterOffset)
                        .orElse(0L);
        EventFile file = open(split.path());
        return new Reader<>() {
            private long count;

            @Override
            public @Nullable RecordIterator<DebeziumRecord> readBatch() {
                List<DebeziumRecord> batch = new ArrayList<>();
                long bytes = 0;
                DebeziumRecord record;
                while (bytes < BATCH_BYTES
                        && batch.size() < BATCH_RECORDS
                        && (record = file.next()) != null) {
                    if (++count > readBefore) {
                        bytes += record.value == null ? 0 : record.value.length;
                        batch.add(record);
                    }
                }
                return batch.isEmpty()
                        ? null
                        : new IteratorResultIterator<>(
                                batch.iterator(),
                                CheckpointedPosition.NO_OFFSET,
                                count - batch.size());
            }

            @Override
            public void close() throws IOException {
                file.close();
            }
        };
    }

    @Override
    public boolean isSplittable() {
        return false;
    }

    @Override
    public TypeInformation<DebeziumRecord> getProducedType() {
        return DebeziumRecord.typeInformation();
    }
}
