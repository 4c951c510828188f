// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.gate;

import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RowShape;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataInputViewStreamWrapper;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.core.memory.DataOutputViewStreamWrapper;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Held rows in a temporary file, in their order. Checkpoints store the file's bytes as they are.
 */
final class SpilledRows implements Closeable {
    private static final long CHUNK_BYTES = 1 << 20;
    private static final GateStateSerializer SERIALIZER = new GateStateSerializer();

    private final Path directory;
    private final KeyFilter hashes = new KeyFilter();
    private @Nullable FileChannel file;
    private volatile long count;

    SpilledRows(Path directory) {
        this.directory = directory;
    }

    void add(List<RoutedRow> rows, Map<Long, RowShape> shapes) {
        try {
            if (file == null) {
                file =
                        FileChannel.open(
                                Files.createTempFile(directory, "db2-gate", ".rows"),
                                StandardOpenOption.READ,
                                StandardOpenOption.WRITE,
                                StandardOpenOption.DELETE_ON_CLOSE);
            }
            DataOutputView out =
                    new DataOutputViewStreamWrapper(
                            Channels.newOutputStream(file.position(file.size())));
            int from = 0;
            long bytes = 0;
            for (int i = 0; i < rows.size(); i++) {
                hashes.add(rows.get(i).hash());
                bytes += rows.get(i).heapBytes();
                if (bytes >= CHUNK_BYTES || i == rows.size() - 1) {
                    out.write(1);
                    SimpleVersionedSerialization.writeVersionAndSerialize(
                            SERIALIZER,
                            new GateState(null, shapes, rows.subList(from, i + 1)),
                            out);
                    from = i + 1;
                    bytes = 0;
                }
            }
            count = count + rows.size();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** A false positive only makes a change wait needlessly. */
    boolean mayHold(long hash) {
        return file != null && hashes.mightContain(hash);
    }

    boolean isEmpty() {
        return file == null;
    }

    /** Metric reporters call this from their own threads. */
    long count() {
        return count;
    }

    void forEach(Consumer<RoutedRow> action) {
        try {
            read(fromStart(), chunk -> chunk.rows.forEach(action));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Writes the chunks, each behind a 1, and then a 0. */
    void copyTo(OutputStream out) throws IOException {
        fromStart().transferTo(out);
        out.write(0);
    }

    private InputStream fromStart() throws IOException {
        return file == null
                ? InputStream.nullInputStream()
                : Channels.newInputStream(file.position(0));
    }

    static void read(InputStream bytes, Consumer<GateState> action) throws IOException {
        DataInputView in = new DataInputViewStreamWrapper(bytes);
        while (bytes.read() == 1) {
            action.accept(SimpleVersionedSerialization.readVersionAndDeSerialize(SERIALIZER, in));
        }
    }

    private Db2SinkException failure(IOException cause) {
        return new Db2SinkException(
                "The changes that wait for a checkpoint could not be kept in "
                        + directory
                        + ". Make room there, or set io.tmp.dirs. A restart replays them.",
                cause);
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(file);
    }
}
