// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.route;

import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.BroadcastState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.runtime.state.StateInitializationContext;

/**
 * Keeps a {@link RouteState} in an operator's checkpoints. It is broadcast state, so that every
 * subtask has one after a rescale. Union state would fail all checkpoints once one source subtask
 * had finished.
 */
@Internal
public final class RouteStateStore {
    private static final String ENTRY = "route";

    private final RouteStateSerializer serializer = new RouteStateSerializer();
    private final BroadcastState<String, byte[]> stored;
    private final RouteState state;

    /** The state takes {@code newRunId} only at the job's first start. */
    public RouteStateStore(StateInitializationContext context, TaskInfo task, String newRunId)
            throws Exception {
        MapStateDescriptor<String, byte[]> descriptor =
                new MapStateDescriptor<>(
                        ENTRY, StringSerializer.INSTANCE, BytePrimitiveArraySerializer.INSTANCE);
        stored = context.getOperatorStateStore().getBroadcastState(descriptor);
        byte[] bytes = stored.get(ENTRY);
        state =
                bytes == null
                        ? new RouteState(context.isRestored() ? RouteState.UNKNOWN_RUN : newRunId)
                        : SimpleVersionedSerialization.readVersionAndDeSerialize(serializer, bytes);
        state.restored = context.isRestored();
        state.moveTo(task.getIndexOfThisSubtask(), task.getNumberOfParallelSubtasks());
    }

    public RouteState state() {
        return state;
    }

    public void snapshot() throws Exception {
        stored.put(ENTRY, SimpleVersionedSerialization.writeVersionAndSerialize(serializer, state));
    }
}
