// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.file;

import io.github.flinkdb2.decode.debezium.DebeziumRecord;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.kafka.internal.AvroRecords;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.flink.api.common.io.compression.InflaterInputStreamFactory;
import org.apache.flink.api.common.io.compression.ZStandardInputStreamFactory;
import org.apache.flink.connector.file.src.compression.StandardDeCompressors;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** The records of one file, however it was saved. */
final class EventFile implements Closeable {
    /** Splits a file into records, whose origins are line numbers. */
    interface Framing {
        @Nullable DebeziumRecord next() throws IOException;
    }

    private static final int HEAD_BYTES = 1024;
    private static final String AVRO_MAGIC = "Obj\u0001";

    /**
     * An array, or an object that is spread over lines. The text is the file's bytes, one to one.
     */
    private static final Pattern NOT_IN_LINES =
            Pattern.compile("(\u00EF\u00BB\u00BF)?\\s*(\\[\\s*[{\\]\"n]|\\{[ \t]*[\r\n])");

    private static final Map<String, String> REFUSALS =
            Map.of(
                    "\u00FF\u00FE", "is in UTF-16. Save it as UTF-8.",
                    "\u00FE\u00FF", "is in UTF-16. Save it as UTF-8.",
                    "\u001F\u008B", "is compressed with gzip. Let its name end in .gz.",
                    "PK\u0003\u0004",
                            "is a ZIP archive. Unpack it, or compress each file with gzip.",
                    "PAR1",
                            "is in Parquet, which is not supported. Save the topic as JSON or"
                                    + " Avro.");

    private final String name;
    private final InputStream in;
    private final Framing framing;
    private final boolean readsKeys;
    private final @Nullable AvroRecords avro;

    EventFile(Path path, long maxEventBytes, boolean readsKeys, @Nullable AvroRecords avro)
            throws IOException {
        this.name = path.getPath();
        this.readsKeys = readsKeys;
        this.avro = avro;
        InputStream stored = path.getFileSystem().open(path);
        try {
            String lowerName = name.toLowerCase(Locale.ROOT);
            // Flink's list for its file source lacks this codec.
            InflaterInputStreamFactory<?> inflater =
                    lowerName.endsWith(".zst")
                            ? ZStandardInputStreamFactory.getInstance()
                            : StandardDeCompressors.getDecompressorForFileName(lowerName);
            in = new BufferedInputStream(inflater == null ? stored : inflater.create(stored));
            framing = framingOf(maxEventBytes);
        } catch (IOException | BadInputException e) {
            stored.close();
            throw e instanceof IOException ? damaged((IOException) e) : (BadInputException) e;
        }
    }

    private Framing framingOf(long maxEventBytes) throws IOException {
        in.mark(HEAD_BYTES);
        String head = new String(in.readNBytes(HEAD_BYTES), StandardCharsets.ISO_8859_1);
        in.reset();
        REFUSALS.forEach(
                (magic, problem) -> {
                    if (head.startsWith(magic)) {
                        throw new BadInputException(name + " " + problem);
                    }
                });
        if (head.startsWith("ustar", 257)) {
            throw new BadInputException(
                    name + " is a tar archive. Unpack it, and give the folder as path.");
        } else if (head.startsWith(AVRO_MAGIC)) {
            return new AvroFraming(in);
        }
        return NOT_IN_LINES.matcher(head).lookingAt()
                ? new ValueFraming(in, name, maxEventBytes)
                : new LineFraming(new LineSplitter(in, name, maxEventBytes));
    }

    /** Returns null after the last record. */
    @Nullable DebeziumRecord next() {
        DebeziumRecord record;
        try {
            record = framing.next();
        } catch (IOException e) {
            throw damaged(e);
        }
        if (record == null) {
            return null;
        }
        record.origin = name + ":" + record.origin;
        record.key = readsKeys ? record.key : null;
        return avro == null ? record : avro.toJson(record);
    }

    private BadInputException damaged(IOException e) {
        return new BadInputException(
                name
                        + " cannot be read to its end. It may be cut off, or not compressed as its"
                        + " name says. Save it again. "
                        + e,
                e);
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
