// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.options;

import java.util.Locale;
import org.apache.flink.annotation.PublicEvolving;

/** The values of {@code sink.commit-protocol}, which says how exactly-once is achieved. */
@PublicEvolving
public enum CommitProtocol {
    /**
     * Writes to the tables in XA transactions, which hold their locks and log space until their
     * checkpoint completes.
     */
    XA,

    /**
     * Writes to a staging table, and applies the rows in small transactions once their checkpoint
     * has completed. It needs no XA, so it also works on column-organized tables.
     */
    STAGED;

    /** The spelling in options. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
