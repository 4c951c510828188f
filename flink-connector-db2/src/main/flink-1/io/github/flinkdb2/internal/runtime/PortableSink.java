// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime;

import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;

/** Hides how the Sink interface differs between Flink lines. */
@Internal
public interface PortableSink<T> extends Sink<T> {

    /** Flink 1.20 still declares this, but calls the method that takes a WriterInitContext. */
    @Override
    @SuppressWarnings("deprecation")
    default SinkWriter<T> createWriter(InitContext context) throws IOException {
        throw new UnsupportedOperationException("Pass a WriterInitContext.");
    }
}
