// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.options;

import java.util.Locale;
import org.apache.flink.annotation.PublicEvolving;

/** The values of {@code sink.truncates}. */
@PublicEvolving
public enum TruncatePolicy {
    /** Keeps the rows in Db2, logs a warning and counts the event. */
    IGNORE,
    /** Stops the job. */
    FAIL,
    /** Deletes all rows, in order with the other changes. Each table then has one writer. */
    APPLY;

    /** The spelling in options. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
