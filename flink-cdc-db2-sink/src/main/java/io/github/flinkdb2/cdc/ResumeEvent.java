// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import io.github.flinkdb2.internal.sql.TableName;
import java.util.function.Predicate;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;

/**
 * The route stage's first word to its writer. It passes the gate, as a {@link MessageEvent} would
 * not.
 */
final class ResumeEvent extends CreateTableEvent {
    private static final long serialVersionUID = 1L;

    /**
     * Tells the tables whose restored rows were committed before DDL that they would not survive.
     */
    final transient Predicate<TableName> isAheadInDb2;

    ResumeEvent(Predicate<TableName> isAheadInDb2) {
        super(TableId.tableId(""), Schema.newBuilder().build());
        this.isAheadInDb2 = isAheadInDb2;
    }

    @Override
    public String toString() {
        return "for Db2";
    }
}
