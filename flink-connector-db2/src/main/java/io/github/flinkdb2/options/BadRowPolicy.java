// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.options;

import java.util.Locale;
import org.apache.flink.annotation.PublicEvolving;

/** The values of {@code sink.bad-rows}. */
@PublicEvolving
public enum BadRowPolicy {
    /** Stops the job. */
    FAIL,
    /** Logs and counts the row, and goes on. */
    SKIP,
    /**
     * Writes the event and its error to {@code sink.dead-letter-table}, in the same transaction as
     * the rows around it.
     */
    DEAD_LETTER;

    /** The spelling in options. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
