// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.options;

import java.util.Locale;
import org.apache.flink.annotation.PublicEvolving;

/** The values of {@code sink.identifier-case}. */
@PublicEvolving
public enum IdentifierCase {
    /** As Db2 folds unquoted names. */
    UPPER,
    /** Lower case; queries must quote the names. */
    LOWER,
    /** As the source spells them. */
    PRESERVE;

    /** The spelling in options. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
