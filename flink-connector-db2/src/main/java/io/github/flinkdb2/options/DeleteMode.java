// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.options;

import java.util.Locale;
import org.apache.flink.annotation.PublicEvolving;

/** The values of {@code sink.deletes}. */
@PublicEvolving
public enum DeleteMode {
    /** Removes the row. */
    DELETE,
    /** Keeps the row as it is. */
    IGNORE,
    /** Keeps the row and sets {@code sink.soft-delete-column}. */
    SOFT;

    /** The spelling in options. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
