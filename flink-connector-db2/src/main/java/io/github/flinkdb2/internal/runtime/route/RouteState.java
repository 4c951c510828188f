// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.route;

import io.github.flinkdb2.internal.model.TableShape;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.flink.annotation.Internal;

/** What a route subtask remembers across restarts. */
@Internal
public final class RouteState {
    /** The run of a state that does not know its own. No save mode is applied in it. */
    static final String UNKNOWN_RUN = "";

    /** Names the job from its first start on, whatever its Flink job ids. */
    final String runId;

    /** The last shape of each source table, against which the next shows what has changed. */
    final Map<String, TableShape> lastShapes = new LinkedHashMap<>();

    /** Whether this attempt starts from a checkpoint or savepoint. Not stored. */
    boolean restored;

    /** Whether the next checkpoint needs new bytes. */
    boolean changed = true;

    RouteState(String runId) {
        this.runId = runId;
    }
}
