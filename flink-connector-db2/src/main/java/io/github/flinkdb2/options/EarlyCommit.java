// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.options;

import java.util.Locale;
import org.apache.flink.annotation.PublicEvolving;

/** The values of {@code sink.schema-change.early-commit}. */
@PublicEvolving
public enum EarlyCommit {
    /**
     * Commits early only if writing the same changes again after a failure would give the same
     * rows, as upserts and deletes by key do.
     */
    KEYED_ONLY,
    /** Never commits early, so no row is visible before its checkpoint completes. */
    NEVER,
    /**
     * Always commits early. A failure before the next checkpoint can then repeat appended rows and
     * your own statements.
     */
    ALWAYS;

    /** The spelling in options. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
