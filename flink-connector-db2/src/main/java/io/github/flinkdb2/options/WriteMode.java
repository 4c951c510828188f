// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.options;

import java.util.Locale;
import org.apache.flink.annotation.PublicEvolving;

/** The values of {@code sink.write-mode}. */
@PublicEvolving
public enum WriteMode {
    /** Uses MERGE and DELETE for tables with a key, and INSERT for tables without one. */
    UPSERT,
    /** Uses only INSERT. An update or delete is a bad row. */
    INSERT;

    /** The spelling in options. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
