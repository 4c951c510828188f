// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import java.nio.charset.StandardCharsets;
import org.apache.flink.runtime.jobgraph.OperatorID;

/** Finds the id that Flink gives to an operator with a uid. */
final class OperatorIds {
    private OperatorIds() {}

    /** Flink 1.20 keeps this function private. Savepoints depend on it, so it cannot change. */
    static OperatorID of(String uid) {
        return new OperatorID(
                org.apache.flink.shaded.guava31.com.google.common.hash.Hashing.murmur3_128(0)
                        .hashString(uid, StandardCharsets.UTF_8)
                        .asBytes());
    }
}
