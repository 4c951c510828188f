// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.runtime.ImmutableSerializer;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.runtime.typeutils.EventTypeInfo;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Passes events between chained operators without a copy, so the sink's own events survive. */
final class ChainedEventTypeInfo extends EventTypeInfo {
    private static final long serialVersionUID = 1L;

    @Override
    public TypeSerializer<Event> createSerializer(SerializerConfig config) {
        return new PassThrough();
    }

    @Override
    public TypeSerializer<Event> createSerializer(ExecutionConfig config) {
        return new PassThrough();
    }

    private static final class PassThrough extends ImmutableSerializer<Event> {
        private static final long serialVersionUID = 1L;

        @Override
        public Event createInstance() {
            throw notChained();
        }

        @Override
        public void serialize(Event event, DataOutputView out) {
            throw notChained();
        }

        @Override
        public Event deserialize(DataInputView in) {
            throw notChained();
        }

        @Override
        public TypeSerializerSnapshot<Event> snapshotConfiguration() {
            throw notChained();
        }

        private static BadInputException notChained() {
            return new BadInputException(
                    "The Db2 sink's operators must share a thread under Flink CDC. Remove what"
                            + " keeps Flink from chaining them.");
        }
    }
}
