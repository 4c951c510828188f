// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

import java.util.Arrays;

/** The model of a workload's tables: each key's revision after the runs so far. */
final class ExpectedRows {
    private final OrderWorkload workload;
    private int[] revisions = {};
    private int nextChange;

    ExpectedRows(OrderWorkload workload) {
        this.workload = workload;
        reset();
    }

    /** Goes back to the rows before the first change. */
    void reset() {
        revisions = new int[workload.isPreloaded() ? workload.keyCount : 0];
        nextChange = 0;
    }

    /** The change with which the next run starts. */
    int nextChange() {
        return nextChange;
    }

    /** Applies a run in which each source subtask stopped before its end. Returns its changes. */
    int apply(int... ends) {
        int end = Arrays.stream(ends).max().orElseThrow();
        revisions = workload.isPreloaded() ? revisions : Arrays.copyOf(revisions, end);
        int sent = 0;
        for (; nextChange < end; nextChange++) {
            if (nextChange < ends[workload.subtaskOf(nextChange)]) {
                revisions[workload.key(nextChange)] = workload.revision(nextChange);
                sent++;
            }
        }
        return sent;
    }

    int keyCount() {
        return revisions.length;
    }

    int revisionOf(int key) {
        return key >= 0 && key < revisions.length ? revisions[key] : OrderWorkload.ABSENT;
    }
}
