// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.DdlSql;
import io.github.flinkdb2.internal.sql.SqlText;
import io.github.flinkdb2.internal.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.cdc.common.event.DropColumnEvent;
import org.apache.flink.cdc.common.event.DropTableEvent;
import org.apache.flink.cdc.common.event.RenameColumnEvent;
import org.apache.flink.cdc.common.event.SchemaChangeEvent;
import org.apache.flink.cdc.common.event.TruncateTableEvent;

/** Plans a drop, rename or truncate from the current table, so that a retry skips done steps. */
final class DestructiveDdl {
    private final Db2Table table;
    private final SinkConfig config;

    DestructiveDdl(Db2Table table, SinkConfig config) {
        this.table = table;
        this.config = config;
    }

    List<SqlText> statementsFor(SchemaChangeEvent event) {
        if (event instanceof DropColumnEvent) {
            return dropColumns(((DropColumnEvent) event).getDroppedColumnNames());
        } else if (event instanceof RenameColumnEvent) {
            return renameColumns(((RenameColumnEvent) event).getNameMapping());
        } else if (event instanceof DropTableEvent) {
            return List.of(DdlSql.dropTable(table.name()));
        }
        checkArgument(event instanceof TruncateTableEvent, "%s is not destructive.", event);
        return List.of(DdlSql.empty(table));
    }

    private List<SqlText> dropColumns(List<String> names) {
        List<Db2Column> dropped = new ArrayList<>();
        for (String name : names) {
            Db2Column column = table.column(config.cased(name)).orElse(null);
            if (column != null && table.primaryKey().contains(column.name())) {
                throw new BadInputException(
                        String.format(
                                "The source has dropped %s, which is in the key of %s. Drop that"
                                        + " table, and start the pipeline anew with a snapshot.",
                                column.name(), table.name()));
            } else if (column != null) {
                dropped.add(column);
            }
        }
        return dropped.isEmpty() ? List.of() : List.of(DdlSql.dropColumns(table.name(), dropped));
    }

    private List<SqlText> renameColumns(Map<String, String> newNames) {
        List<SqlText> statements = new ArrayList<>();
        for (Map.Entry<String, String> rename : newNames.entrySet()) {
            Db2Column column = table.column(config.cased(rename.getKey())).orElse(null);
            String wanted = TableName.checkName(config.cased(rename.getValue()));
            if (column == null || column.name().equals(wanted)) {
                continue;
            } else if (table.columns().stream().anyMatch(other -> other.name().equals(wanted))) {
                throw new BadInputException(
                        String.format(
                                "The source has renamed %s to %s, and %s has both. Move the values"
                                        + " to %s, drop %s, and start the job again.",
                                column.name(), wanted, table.name(), wanted, column.name()));
            }
            statements.add(DdlSql.renameColumn(table.name(), column, wanted));
        }
        return statements;
    }
}
