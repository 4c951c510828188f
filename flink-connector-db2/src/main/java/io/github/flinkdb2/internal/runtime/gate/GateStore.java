// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.gate;

import static java.util.Objects.requireNonNull;

import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.schema.SchemaHistory;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.apache.flink.api.common.state.BroadcastState;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.runtime.state.CheckpointStateOutputStream;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.CheckpointedStateScope;
import org.apache.flink.runtime.state.DefaultOperatorStateBackend;
import org.apache.flink.runtime.state.DoneFuture;
import org.apache.flink.runtime.state.OperatorStateHandle;
import org.apache.flink.runtime.state.OperatorStreamStateHandle;
import org.apache.flink.runtime.state.SnapshotResult;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StatePartitionStreamProvider;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.api.operators.util.SimpleVersionedListState;

/**
 * Keeps a gate's rows, update halves and schema history in checkpoints. Rows are union state, since
 * after a rescale each must reach the subtask that now owns its key.
 */
final class GateStore {
    private static final String HISTORY = "schema-history";

    private final SinkConfig config;
    private final Gate gate;
    private final HalfCopies halves;
    private final SchemaHistory history;
    private final ListState<GateState> storedRows;
    private final ListState<HalfCopies.Stored> storedHalves;
    private final ListState<UndrainedProtocol> storedProtocol;
    private final BroadcastState<String, byte[]> storedHistory;

    GateStore(
            OperatorStateStore store,
            Gate gate,
            HalfCopies halves,
            SchemaHistory history,
            SinkConfig config)
            throws Exception {
        this.config = config;
        this.gate = gate;
        this.halves = halves;
        this.history = history;
        this.storedRows = union(store, "held-rows", new GateStateSerializer());
        this.storedHalves = union(store, "update-halves", new HalfCopiesSerializer());
        this.storedProtocol =
                union(store, "undrained-protocol", new UndrainedProtocol.Serializer());
        this.storedHistory =
                store.getBroadcastState(
                        new MapStateDescriptor<>(
                                HISTORY,
                                StringSerializer.INSTANCE,
                                BytePrimitiveArraySerializer.INSTANCE));
    }

    private static <S> ListState<S> union(
            OperatorStateStore store, String name, SimpleVersionedSerializer<S> serializer)
            throws Exception {
        return new SimpleVersionedListState<>(
                store.getUnionListState(
                        new ListStateDescriptor<>(name, BytePrimitiveArraySerializer.INSTANCE)),
                serializer);
    }

    void restore(StateInitializationContext context, BiPredicate<RoutedRow, GateState> isOwn)
            throws Exception {
        storedProtocol.get().forEach(protocol -> protocol.checkRestoredWith(config));
        storedProtocol.clear();
        Consumer<GateState> restoreRows =
                state -> gate.restore(state, row -> isOwn.test(row, state));
        for (StatePartitionStreamProvider spilled : context.getRawOperatorStateInputs()) {
            SpilledRows.read(spilled.getStream(), restoreRows);
        }
        storedRows.get().forEach(restoreRows);
        storedRows.clear();
        storedHalves
                .get()
                .forEach(stored -> halves.restore(stored, row -> isOwn.test(row, stored.state)));
        storedHalves.clear();
        byte[] bytes = storedHistory.get(HISTORY);
        if (bytes != null) {
            history.restore(bytes);
        }
    }

    void snapshot(long checkpoint, boolean drained) throws Exception {
        boolean exactlyOnce = config.isExactlyOnce();
        storedRows.update(List.of(gate.snapshot(exactlyOnce)));
        storedProtocol.update(
                exactlyOnce && !drained ? List.of(UndrainedProtocol.of(config)) : List.of());
        storedHalves.update(halves.snapshot(checkpoint));
        storedHistory.put(HISTORY, history.snapshot());
    }

    /**
     * Streams the spilled rows into raw state, as list state would need them all in memory. The
     * handle is made here, because Flink's own output for raw state cannot mark it as union state.
     */
    void snapshotSpilled(CheckpointStreamFactory streams, OperatorSnapshotFutures snapshot)
            throws IOException {
        if (gate.spilled().isEmpty()) {
            return;
        }
        try (CheckpointStateOutputStream out =
                streams.createCheckpointStateOutputStream(CheckpointedStateScope.EXCLUSIVE)) {
            long[] offsets = {out.getPos()};
            gate.spilled().copyTo(out);
            OperatorStateHandle handle =
                    new OperatorStreamStateHandle(
                            Map.of(
                                    DefaultOperatorStateBackend.DEFAULT_OPERATOR_STATE_NAME,
                                    new OperatorStateHandle.StateMetaInfo(
                                            offsets, OperatorStateHandle.Mode.UNION)),
                            requireNonNull(out.closeAndGetHandle()));
            snapshot.setOperatorStateRawFuture(DoneFuture.of(SnapshotResult.of(handle)));
        }
    }
}
