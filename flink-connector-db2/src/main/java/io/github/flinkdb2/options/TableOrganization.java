// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.options;

import java.util.Locale;
import org.apache.flink.annotation.PublicEvolving;

/** The values of {@code sink.table-organization}, for the tables that the sink creates. */
@PublicEvolving
public enum TableOrganization {
    /** {@code ORGANIZE BY ROW}, which works in every Db2 database and under every guarantee. */
    ROW,

    /** {@code ORGANIZE BY COLUMN}, as in Db2 Warehouse. Db2 allows no XA on such a table. */
    COLUMN;

    /** The spelling in options. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
