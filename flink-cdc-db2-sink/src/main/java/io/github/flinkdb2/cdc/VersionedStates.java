// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import io.github.flinkdb2.internal.model.MessageBytes;
import org.apache.flink.api.common.state.BroadcastState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.base.IntSerializer;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.runtime.state.StateInitializationContext;

/**
 * Opens broadcast states whose format versions are kept by name in one further state. A state with
 * no entry there has version 1. Later formats must use only Flink's own serializers, since Flink
 * reads every state before its version can be checked.
 */
final class VersionedStates {
    private static final int VERSION_1 = 1;
    private static final MapStateDescriptor<String, Integer> VERSIONS =
            new MapStateDescriptor<>("versions", StringSerializer.INSTANCE, IntSerializer.INSTANCE);

    private VersionedStates() {}

    static <K, V> BroadcastState<K, V> open(
            StateInitializationContext context,
            String name,
            TypeSerializer<K> keys,
            TypeSerializer<V> values)
            throws Exception {
        OperatorStateStore store = context.getOperatorStateStore();
        BroadcastState<String, Integer> versions = store.getBroadcastState(VERSIONS);
        Integer version = versions.get(name);
        if (version != null && version != VERSION_1) {
            throw MessageBytes.unknownVersion("Flink CDC sink's state '" + name + "'", version);
        }
        versions.put(name, VERSION_1);
        return store.getBroadcastState(new MapStateDescriptor<>(name, keys, values));
    }
}
