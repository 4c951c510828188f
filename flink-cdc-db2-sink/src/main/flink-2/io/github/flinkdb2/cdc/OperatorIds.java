// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;

/** Finds the id that Flink gives to an operator with a uid. */
final class OperatorIds {
    private OperatorIds() {}

    static OperatorID of(String uid) {
        return new OperatorID(StreamGraphHasherV2.generateUserSpecifiedHash(uid));
    }
}
