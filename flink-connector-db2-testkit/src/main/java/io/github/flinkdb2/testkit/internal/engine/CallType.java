// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.engine;

import org.apache.flink.annotation.Internal;

/** The constants of the public {@code Call}, repeated since the API depends on this package. */
@Internal
public enum CallType {
    CONNECT,
    START,
    WRITE,
    END,
    PREPARE,
    COMMIT,
    ROLLBACK,
    RECOVER,
    DDL,
    REORG
}
