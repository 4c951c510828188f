// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.route;

import io.github.flinkdb2.internal.model.TableShape;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.flink.annotation.Internal;

/** What a route subtask remembers across restarts. */
@Internal
public final class RouteState {
    /** The run id after a restore that lacks this state. No save mode is applied under it. */
    static final String UNKNOWN_RUN = "";

    /** Identifies the job from its first start on, even if its Flink job id changes. */
    final String runId;

    /** The last shape of each source table. A new shape is compared with it to find changes. */
    final Map<String, TableShape> lastShapes = new LinkedHashMap<>();

    /** Whether this attempt starts from a checkpoint or savepoint. This field is not stored. */
    boolean restored;

    /** Whether the state must be serialized again at the next checkpoint. */
    boolean changed = true;

    RouteState(String runId) {
        this.runId = runId;
    }
}
