// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.options;

import java.util.Locale;
import org.apache.flink.annotation.PublicEvolving;

/** The values of {@code sink.schema-change.behavior}. */
@PublicEvolving
public enum SchemaChangeBehavior {
    /** Follows what adds or widens, and never destroys data in Db2. */
    LENIENT,
    /** Stops the job. */
    EXCEPTION,
    /** Alters nothing, and leaves out the columns that Db2 lacks. */
    IGNORE;

    /** The spelling in options. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
