// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import io.github.flinkdb2.internal.sql.TableName;
import java.util.function.Predicate;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.schema.Schema;

/**
 * The first event that the route stage sends to its writer. It is not a {@link MessageEvent}, so
 * the gate passes it on unchanged.
 */
final class ResumeEvent extends CreateTableEvent {
    private static final long serialVersionUID = 1L;

    /** Whether a table's restored rows were committed before destructive DDL that has since run. */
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
