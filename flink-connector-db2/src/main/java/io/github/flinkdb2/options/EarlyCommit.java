// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.options;

import java.util.Locale;
import org.apache.flink.annotation.PublicEvolving;

/** The values of {@code sink.schema-change.early-commit}. */
@PublicEvolving
public enum EarlyCommit {
    /** Where a replay would end in the same rows. */
    KEYED_ONLY,
    /** Never: no row is visible before its checkpoint completes. */
    NEVER,
    /** Also with appends and your own statements, which a crash can then repeat. */
    ALWAYS;

    /** The spelling in options. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
