// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.options;

import java.util.Locale;
import org.apache.flink.annotation.PublicEvolving;

/** The values of {@code sink.data-save-mode}. */
@PublicEvolving
public enum DataSaveMode {
    /** Keeps the existing rows. */
    APPEND,
    /** Deletes all rows of each table, once for the job. */
    EMPTY_FIRST,
    /** Stops the job if a table already has rows when the job first writes to it. */
    FAIL_IF_NOT_EMPTY,
    /** Runs {@code sink.custom-sql}, once for the job. */
    CUSTOM_SQL;

    /** The spelling in options. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
