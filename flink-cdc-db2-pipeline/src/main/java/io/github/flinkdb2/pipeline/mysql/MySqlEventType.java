// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.change.TableSchema;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.base.TypeSerializerSingleton;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/**
 * Keeps {@link MySqlEvent} away from Kryo. Events are passed to a chained operator as objects, and
 * are kept in no state. They are serialized only if a user turns chaining off.
 */
@Internal
public final class MySqlEventType extends TypeInformation<MySqlEvent> {
    private static final long serialVersionUID = 1L;

    static final MySqlEventType INSTANCE = new MySqlEventType();

    private MySqlEventType() {}

    @Override
    public TypeSerializer<MySqlEvent> createSerializer(SerializerConfig config) {
        return new Serializer();
    }

    /** Flink 1.20 requires this method, and Flink 2 no longer declares it. */
    @SuppressWarnings("MissingOverride")
    public TypeSerializer<MySqlEvent> createSerializer(ExecutionConfig config) {
        return new Serializer();
    }

    @Override
    public Class<MySqlEvent> getTypeClass() {
        return MySqlEvent.class;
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
    public boolean isKeyType() {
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
    public boolean canEqual(Object other) {
        return other instanceof MySqlEventType;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MySqlEventType;
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    @Override
    public String toString() {
        return "MySqlEvent";
    }

    /** Public for Flink, which builds it by reflection. */
    public static final class Snapshot extends SimpleTypeSerializerSnapshot<MySqlEvent> {
        public Snapshot() {
            super(Serializer::new);
        }
    }

    private static final class Serializer extends TypeSerializerSingleton<MySqlEvent> {
        private static final long serialVersionUID = 1L;

        @Override
        public boolean isImmutableType() {
            return true;
        }

        @Override
        public MySqlEvent createInstance() {
            return MySqlEvent.declare(TableSchema.builder(TableId.of("none")).build());
        }

        @Override
        public MySqlEvent copy(MySqlEvent event) {
            return event;
        }

        @Override
        public MySqlEvent copy(MySqlEvent event, MySqlEvent reuse) {
            return event;
        }

        @Override
        public void copy(DataInputView in, DataOutputView out) throws IOException {
            serialize(deserialize(in), out);
        }

        @Override
        public int getLength() {
            return -1;
        }

        @Override
        public void serialize(MySqlEvent event, DataOutputView out) throws IOException {
            byte[] bytes = InstantiationUtil.serializeObject(event);
            out.writeInt(bytes.length);
            out.write(bytes);
        }

        @Override
        public MySqlEvent deserialize(DataInputView in) throws IOException {
            byte[] bytes = new byte[in.readInt()];
            in.readFully(bytes);
            try {
                return InstantiationUtil.deserializeObject(bytes, getClass().getClassLoader());
            } catch (ClassNotFoundException e) {
                throw new IOException(e);
            }
        }

        @Override
        public MySqlEvent deserialize(MySqlEvent reuse, DataInputView in) throws IOException {
            return deserialize(in);
        }

        @Override
        public TypeSerializerSnapshot<MySqlEvent> snapshotConfiguration() {
            return new Snapshot();
        }
    }
}
