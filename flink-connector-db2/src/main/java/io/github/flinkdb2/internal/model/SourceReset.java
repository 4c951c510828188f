// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import org.apache.flink.annotation.Internal;

/** Tells a gate that DDL from outside the writers changes the Db2 table of a source table. */
@Internal
public final class SourceReset extends WriterBroadcast {
    private final String source;
    private final boolean keepsHistory;

    public SourceReset(String source, boolean keepsHistory, int writer) {
        super(writer);
        this.source = source;
        this.keepsHistory = keepsHistory;
    }

    public String source() {
        return source;
    }

    /** Whether the next schema still counts as a change of the last one. */
    public boolean keepsHistory() {
        return keepsHistory;
    }
}
