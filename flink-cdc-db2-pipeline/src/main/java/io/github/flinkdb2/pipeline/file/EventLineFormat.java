// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.file;

import io.github.flinkdb2.decode.debezium.DebeziumRecord;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.util.CheckpointedPosition;
import org.apache.flink.connector.file.src.util.IteratorResultIterator;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file with one event on each line. A checkpoint holds the number of the last line read.
 */
final class EventLineFormat implements BulkFormat<DebeziumRecord, FileSourceSplit> {
    private static final long serialVersionUID = 1L;
    private static final int BATCH_BYTES = 1 << 18;
    private static final int BATCH_LINES = 1024;

    private final long maxLineBytes;

    EventLineFormat(long maxLineBytes) {
        this.maxLineBytes = maxLineBytes;
    }

    @Override
    public Reader<DebeziumRecord> createReader(Configuration config, FileSourceSplit file)
            throws IOException {
        return restoreReader(config, file);
    }

    @Override
    public Reader<DebeziumRecord> restoreReader(Configuration config, FileSourceSplit file)
            throws IOException {
        long linesRead =
                file.getReaderPosition()
                        .map(CheckpointedPosition::getRecordsAfterOffset)
                        .orElse(0L);
        InputStream in = file.path().getFileSystem().open(file.path());
        String name = file.path().getPath();
        LineSplitter lines = new LineSplitter(in, name, maxLineBytes);
        return new Reader<>() {
            @Override
            public @Nullable RecordIterator<DebeziumRecord> readBatch() throws IOException {
                List<DebeziumRecord> batch = new ArrayList<>();
                long bytes = 0;
                byte[] line;
                while (bytes < BATCH_BYTES
                        && batch.size() < BATCH_LINES
                        && (line = lines.next()) != null) {
                    long number = lines.lineNumber();
                    if (number > linesRead) {
                        bytes += line.length;
                        batch.add(new DebeziumRecord(null, line, name + ":" + number));
                    }
                }
                if (batch.isEmpty()) {
                    return null;
                }
                long linesBefore = lines.lineNumber() - batch.size();
                return new IteratorResultIterator<>(
                        batch.iterator(), CheckpointedPosition.NO_OFFSET, linesBefore);
            }

            @Override
            public void close() throws IOException {
                in.close();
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
