// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.cdc.connectors.mysql.source.assigners.MySqlHybridSplitAssigner;
import org.apache.flink.cdc.connectors.mysql.source.assigners.MySqlSnapshotSplitAssigner;
import org.apache.flink.cdc.connectors.mysql.source.assigners.state.PendingSplitsState;
import org.apache.flink.cdc.connectors.mysql.source.assigners.state.PendingSplitsStateSerializer;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplit;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplitSerializer;

/**
 * Takes the state of Flink CDC's enumerator while no table is being split into chunks.
 *
 * <p>Flink CDC's checkpoint shares lists that the splitting thread goes on changing. A table or
 * chunk that moves between two lists at that moment is in neither, and is never read after a
 * restore. Only the assigner's private lock keeps that thread out.
 */
final class SteadyCheckpoint {

    static PendingSplitsState of(
            SplitEnumerator<MySqlSplit, PendingSplitsState> flinkCdc, long checkpointId)
            throws Exception {
        PendingSplitsStateSerializer serializer =
                new PendingSplitsStateSerializer(MySqlSplitSerializer.INSTANCE);
        byte[] copy;
        synchronized (lockOf(flinkCdc)) {
            copy = serializer.serialize(flinkCdc.snapshotState(checkpointId));
        }
        return serializer.deserialize(serializer.getVersion(), copy);
    }

    private static Object lockOf(Object enumerator) throws IllegalAccessException {
        Object assigner = FieldUtils.readField(enumerator, "splitAssigner", true);
        if (assigner instanceof MySqlHybridSplitAssigner) {
            assigner = FieldUtils.readField(assigner, "snapshotSplitAssigner", true);
        }
        return assigner instanceof MySqlSnapshotSplitAssigner
                ? FieldUtils.readField(assigner, "lock", true)
                : assigner;
    }

    private SteadyCheckpoint() {}
}
