// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.sql.TableName;
import org.apache.flink.annotation.Internal;

/** Tells what adding a column does to the rows that a Db2 table has. */
@Internal
public final class ExistingRows {
    private ExistingRows() {}

    /** Whether they get the default that the source declares for the column. */
    public static boolean receiveDefaultOf(Column source, TableName table, SinkConfig config) {
        Column named = source.withName(config.cased(source.getName()));
        return new NewColumn(table, named, config).fillsRowsAsDeclared();
    }
}
