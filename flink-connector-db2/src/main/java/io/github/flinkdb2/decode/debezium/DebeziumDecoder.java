// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.decode.debezium;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.change.ChangeDecoder;
import io.github.flinkdb2.internal.field.ColumnFilter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.jspecify.annotations.Nullable;

/** Adapts each type of stream element to a {@link DebeziumEventDecoder}. */
abstract class DebeziumDecoder<T> implements ChangeDecoder<T> {
    private static final long serialVersionUID = 1L;

    private final Configuration options;
    private final List<ColumnDeclaration> declarations;
    private final @Nullable ColumnFilter filter;
    private transient @Nullable DebeziumEventDecoder events;

    DebeziumDecoder(
            Configuration options,
            List<ColumnDeclaration> declarations,
            @Nullable ColumnFilter filter) {
        this.options = new Configuration(options);
        this.declarations = List.copyOf(declarations);
        this.filter = filter;
    }

    @Override
    public final void open(Context context) {
        events = new DebeziumEventDecoder(options, declarations, filter, context);
    }

    final DebeziumEventDecoder events() {
        return requireNonNull(events, "The decoder was not opened.");
    }

    final String filtered(String text, @Nullable String topic) {
        return filter == null ? text : events().filtered(text, topic, filter);
    }

    private static String utf8(byte @Nullable [] bytes) {
        return bytes == null ? "null" : new String(bytes, StandardCharsets.UTF_8);
    }

    static final class OfString extends DebeziumDecoder<String> {
        private static final long serialVersionUID = 1L;

        OfString(
                Configuration options,
                List<ColumnDeclaration> declarations,
                @Nullable ColumnFilter filter) {
            super(options, declarations, filter);
        }

        @Override
        public void decode(String element, Output out) {
            events().decode(element, out);
        }
    }

    static final class OfBytes extends DebeziumDecoder<byte[]> {
        private static final long serialVersionUID = 1L;

        OfBytes(
                Configuration options,
                List<ColumnDeclaration> declarations,
                @Nullable ColumnFilter filter) {
            super(options, declarations, filter);
        }

        @Override
        public void decode(byte[] element, Output out) {
            events().decode(null, element, null, out);
        }

        @Override
        public String textOf(byte[] element) {
            return utf8(element);
        }
    }

    static final class OfRecords extends DebeziumDecoder<DebeziumRecord> {
        private static final long serialVersionUID = 1L;

        OfRecords(
                Configuration options,
                List<ColumnDeclaration> declarations,
                @Nullable ColumnFilter filter) {
            super(options, declarations, filter);
        }

        @Override
        public void decode(DebeziumRecord element, Output out) {
            events().decode(element.key, element.value, element.topic, out);
        }

        @Override
        public @Nullable String originOf(DebeziumRecord element) {
            return element.origin;
        }

        @Override
        public String textOf(DebeziumRecord element) {
            return filtered(utf8(element.value), element.topic);
        }
    }
}
