// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.options;

import java.util.Locale;
import org.apache.flink.annotation.PublicEvolving;

/** The values of {@code sink.write-order}. */
@PublicEvolving
public enum WriteOrder {
    /** The changes of each key keep their order. */
    KEY,
    /** All changes go through one writer, in input order and without deduplication. */
    SOURCE;

    /** The spelling in options. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
