// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.options;

import java.util.Locale;
import org.apache.flink.annotation.PublicEvolving;

/** The values of {@code sink.schema-change.behavior}. */
@PublicEvolving
public enum SchemaChangeBehavior {
    /** Adds and widens columns, and never drops or narrows one. */
    LENIENT,
    /** Stops the job instead of altering a table. */
    EXCEPTION,
    /** Alters nothing, and leaves out the columns that Db2 lacks. */
    IGNORE;

    /** The spelling in options. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
