// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.schema.ExistingRows;
import io.github.flinkdb2.internal.schema.ShapePlanner;
import io.github.flinkdb2.internal.sql.TableName;
import org.apache.flink.cdc.common.event.AddColumnEvent;
import org.apache.flink.cdc.common.event.SchemaChangeEventType;
import org.apache.flink.cdc.common.schema.Column;
import org.apache.flink.cdc.common.schema.Schema;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Warns where a new column does not give Db2's rows the values that the source's rows get. Flink
 * CDC sends no event for those rows.
 */
final class AddedColumns {
    private static final Logger LOG = LoggerFactory.getLogger(AddedColumns.class);

    private AddedColumns() {}

    /**
     * @param before the table's schema without the new columns
     * @param cause the type of the change in the source
     */
    static void report(
            AddColumnEvent event,
            Schema before,
            @Nullable SchemaChangeEventType cause,
            SourceTables.Columns sources,
            PipelineSettings settings) {
        TableName target;
        try (Db2Access db2 = new Db2Access(settings.config())) {
            target = new ShapePlanner(db2).targetOf(RecordLayout.idOf(event.tableId()));
        }
        for (AddColumnEvent.ColumnWithPosition added : event.getAddedColumns()) {
            Column column = added.getAddColumn();
            String problem;
            if (before.getColumnNames().contains(column.getName())) {
                // Where drops are applied, only a replay adds a column twice.
                boolean replay = settings.destroysAt(SchemaChangeEventType.DROP_COLUMN);
                problem =
                        replay
                                ? null
                                : "Db2 still has the values of an earlier column of that name";
            } else if (cause == SchemaChangeEventType.RENAME_COLUMN) {
                problem = "it is a renamed column, whose values stay under the old name";
            } else if (ColumnDefaults.declaresOne(column)) {
                problem = problemWithDefault(column, target, settings.config());
            } else {
                problem = problemWithoutDefault(column, sources, settings);
            }
            if (problem != null) {
                LOG.warn(
                        "The column {} was added to {}, but {}. The rows that {} already has may"
                                + " differ from the source in that column until they change. Update"
                                + " them in Db2, or copy the table again.",
                        column.getName(),
                        event.tableId(),
                        problem,
                        target);
            }
        }
    }

    private static @Nullable String problemWithDefault(
            Column column, TableName target, SinkConfig config) {
        io.github.flinkdb2.change.Column read = CdcTypes.columnOf(column);
        if (read.defaultsToNow()) {
            return "its default is the current time, which is later in Db2";
        } else if (read.getDefault() == null) {
            return "Flink CDC does not tell the value of its default "
                    + column.getDefaultValueExpression();
        }
        return ExistingRows.receiveDefaultOf(read, target, config)
                ? null
                : "its Db2 column cannot have the default " + column.getDefaultValueExpression();
    }

    private static @Nullable String problemWithoutDefault(
            Column column, SourceTables.Columns sources, PipelineSettings settings) {
        if (!column.getType().isNullable() || sources.isRequired(column.getName())) {
            return "it is NOT NULL, and Flink CDC reports no default for it";
        }
        // Lenient makes every new column nullable.
        return settings.isLenient() && !sources.areComplete()
                ? "it has no default, and Flink CDC does not tell whether it is NOT NULL"
                : null;
    }
}
