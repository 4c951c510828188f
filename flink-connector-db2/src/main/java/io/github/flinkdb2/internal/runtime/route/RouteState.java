// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.route;

import io.github.flinkdb2.internal.model.TableShape;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** What a route subtask remembers across restarts. */
@Internal
public final class RouteState {
    /** The run id after a restore that lacks this state. No save mode is applied under it. */
    static final String UNKNOWN_RUN = "";

    /** Identifies the job from its first start on, even if its Flink job id changes. */
    final String runId;

    /** The last shape of each source table, which only version 1 has. The gates take them over. */
    final List<TableShape> lastShapes = new ArrayList<>();

    /** The first halves of updates that waited at the barrier. */
    final List<FirstHalf> halves = new ArrayList<>();

    int subtask;
    int parallelism;

    /** Whether this attempt starts from a checkpoint or savepoint. This field is not stored. */
    boolean restored;

    RouteState(String runId) {
        this.runId = runId;
    }

    /** After a rescale the second halves may go elsewhere, and the gates' copies take over. */
    void moveTo(int newSubtask, int newParallelism) {
        if (subtask != newSubtask || parallelism != newParallelism) {
            halves.clear();
        }
        subtask = newSubtask;
        parallelism = newParallelism;
    }
}
