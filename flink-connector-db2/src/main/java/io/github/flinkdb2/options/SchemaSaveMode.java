// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.options;

import java.util.Locale;
import org.apache.flink.annotation.PublicEvolving;

/** The values of {@code sink.schema-save-mode}. */
@PublicEvolving
public enum SchemaSaveMode {
    /** Creates a missing table. */
    CREATE_IF_MISSING,
    /** Drops and creates each table, once for the job. */
    RECREATE,
    /** Stops the job if a table is missing. */
    FAIL_IF_MISSING,
    /** Neither creates nor alters any table. */
    IGNORE;

    /** The spelling in options. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
