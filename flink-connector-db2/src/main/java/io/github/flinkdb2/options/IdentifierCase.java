// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.options;

import java.util.Locale;
import org.apache.flink.annotation.PublicEvolving;

/** The values of {@code sink.identifier-case}. */
@PublicEvolving
public enum IdentifierCase {
    /** Upper case, which is how Db2 stores unquoted names. */
    UPPER,
    /** Lower case; queries must quote the names. */
    LOWER,
    /** The letter case that the names have in the source. */
    PRESERVE;

    /** The spelling in options. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
