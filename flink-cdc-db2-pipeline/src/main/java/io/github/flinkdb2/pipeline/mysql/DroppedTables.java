// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import io.debezium.relational.TableId;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.cdc.connectors.mysql.source.assigners.state.ChunkSplitterState;
import org.apache.flink.cdc.connectors.mysql.source.assigners.state.HybridPendingSplitsState;
import org.apache.flink.cdc.connectors.mysql.source.assigners.state.PendingSplitsState;
import org.apache.flink.cdc.connectors.mysql.source.assigners.state.SnapshotPendingSplitsState;

/** Flink CDC fails at every restart on a table that was dropped before it was split into chunks. */
final class DroppedTables {

    /** Leaves only existing tables to be split. A dropped table's chunks are read as empty. */
    static PendingSplitsState forget(PendingSplitsState state, Set<TableId> existing) {
        if (state instanceof HybridPendingSplitsState) {
            HybridPendingSplitsState hybrid = (HybridPendingSplitsState) state;
            return new HybridPendingSplitsState(
                    forgetIn(hybrid.getSnapshotPendingSplits(), existing),
                    hybrid.isBinlogSplitAssigned());
        }
        return state instanceof SnapshotPendingSplitsState
                ? forgetIn((SnapshotPendingSplitsState) state, existing)
                : state;
    }

    private static SnapshotPendingSplitsState forgetIn(
            SnapshotPendingSplitsState state, Set<TableId> existing) {
        ChunkSplitterState splitter = state.getChunkSplitterState();
        return new SnapshotPendingSplitsState(
                state.getAlreadyProcessedTables(),
                state.getRemainingSplits(),
                state.getAssignedSplits(),
                state.getTableSchemas(),
                state.getSplitFinishedOffsets(),
                state.getSnapshotAssignerStatus(),
                state.getRemainingTables().stream()
                        .filter(existing::contains)
                        .collect(Collectors.toList()),
                state.isTableIdCaseSensitive(),
                state.isRemainingTablesCheckpointed(),
                existing.contains(splitter.getCurrentSplittingTableId())
                        ? splitter
                        : ChunkSplitterState.NO_SPLITTING_TABLE_STATE);
    }

    private DroppedTables() {}
}
