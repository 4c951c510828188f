// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.file;

import io.github.flinkdb2.decode.debezium.DebeziumRecord;
import io.github.flinkdb2.kafka.internal.ConnectJson;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** An Avro container file, as Kafka Connect's storage sinks write. It has no record keys. */
final class AvroFraming implements EventFile.Framing {
    private final DataFileStream<Object> file;
    private final ConnectJson schema;
    private BinaryDecoder block = DecoderFactory.get().binaryDecoder(new byte[0], null);
    private long count;

    AvroFraming(InputStream in) throws IOException {
        try {
            file = new DataFileStream<>(in, new GenericDatumReader<>());
        } catch (AvroRuntimeException e) {
            throw new IOException(e);
        }
        schema = new ConnectJson(file.getSchema());
    }

    @Override
    public @Nullable DebeziumRecord next() throws IOException {
        try {
            while (block.isEnd()) {
                if (!file.hasNext()) {
                    return null;
                }
                ByteBuffer bytes = file.nextBlock();
                block =
                        DecoderFactory.get()
                                .binaryDecoder(
                                        bytes.array(),
                                        bytes.arrayOffset() + bytes.position(),
                                        bytes.remaining(),
                                        block);
            }
            return new DebeziumRecord(
                    null, schema.convertNext(block, true), Long.toString(++count));
        } catch (AvroRuntimeException | IndexOutOfBoundsException e) {
            throw new IOException(e);
        }
    }
}
