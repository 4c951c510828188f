// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.sql.Db2Column;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.DdlSql;
import io.github.flinkdb2.internal.sql.SqlText;
import io.github.flinkdb2.internal.sql.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Plans drops and renames of columns from the current table, so that a retry skips done steps. */
@Internal
public final class DestructiveDdl {
    private final Db2Table table;
    private final SinkConfig config;

    public DestructiveDdl(Db2Table table, SinkConfig config) {
        this.table = table;
        this.config = config;
    }

    public List<SqlText> dropColumns(Collection<String> names) {
        List<Db2Column> dropped = new ArrayList<>();
        for (String name : names) {
            Db2Column column = find(name);
            if (column != null && table.primaryKey().contains(column.name())) {
                throw new BadInputException(
                        String.format(
                                "The source has dropped %s, which is in the key of %s. Drop that"
                                        + " table, and start the pipeline anew with a snapshot.",
                                column.name(), table.name()));
            } else if (column != null) {
                refuseIfByColumn("dropped", column);
                dropped.add(column);
            }
        }
        return dropped.isEmpty() ? List.of() : List.of(DdlSql.dropColumns(table.name(), dropped));
    }

    public List<SqlText> renameColumns(Map<String, String> newNames) {
        List<SqlText> statements = new ArrayList<>();
        for (Map.Entry<String, String> rename : newNames.entrySet()) {
            Db2Column column = find(rename.getKey());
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
            refuseIfByColumn("renamed", column);
            statements.add(DdlSql.renameColumn(table.name(), column, wanted));
        }
        return statements;
    }

    private void refuseIfByColumn(String change, Db2Column column) {
        if (table.isOrganizedByColumn()) {
            throw new BadInputException(
                    String.format(
                            "The source has %s %s, which Db2 cannot follow in %s, as it is"
                                + " organized by column. Replace the table, or choose the schema"
                                + " change behavior lenient, which keeps the column.",
                            change, column.name(), table.name()));
        }
    }

    private @Nullable Db2Column find(String sourceName) {
        return table.column(config.cased(sourceName)).orElse(null);
    }
}
