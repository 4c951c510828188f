// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.shuffle;

import io.github.flinkdb2.internal.model.WriterMessage;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.jspecify.annotations.Nullable;

/** Keeps messages away from Kryo. */
@Internal
public final class MessageTypeInfo extends TypeInformation<WriterMessage> {
    private static final long serialVersionUID = 1L;

    @Override
    public TypeSerializer<WriterMessage> createSerializer(SerializerConfig config) {
        return WriterMessageSerializer.INSTANCE;
    }

    /** Abstract in Flink 1.20, and gone in Flink 2. */
    @SuppressWarnings("MissingOverride")
    public TypeSerializer<WriterMessage> createSerializer(ExecutionConfig config) {
        return WriterMessageSerializer.INSTANCE;
    }

    @Override
    public boolean isBasicType() {
        return false;
    }

    @Override
    public boolean isTupleType() {
        return false;
    }

    @Override
    public int getArity() {
        return 1;
    }

    @Override
    public int getTotalFields() {
        return 1;
    }

    @Override
    public Class<WriterMessage> getTypeClass() {
        return WriterMessage.class;
    }

    @Override
    public boolean isKeyType() {
        return false;
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof MessageTypeInfo;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MessageTypeInfo;
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    @Override
    public String toString() {
        return "Db2Message";
    }
}
