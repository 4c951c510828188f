// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.TableSchema;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.schema.ShapePlanner;
import io.github.flinkdb2.internal.sql.Db2Table;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.cdc.common.event.TableId;

/**
 * Deals with a key column that the source has renamed or dropped, and that Flink CDC keeps and
 * fills with null. No later row could be written, so the job stops whatever sink.bad-rows says.
 */
final class LostKeys {
    private LostKeys() {}

    /** Returns the key columns that a source of the table may no longer have. */
    static List<String> find(TableSchema schema, SourceTables.Columns sources, SinkConfig config) {
        List<String> lost =
                schema.getColumns().stream()
                        .map(Column::getName)
                        .filter(sources::mayHaveLost)
                        .collect(Collectors.toCollection(ArrayList::new));
        if (!schema.getPrimaryKey().isEmpty()) {
            lost.retainAll(schema.getPrimaryKey());
        } else if (!lost.isEmpty()) {
            try (Db2Access db2 = new Db2Access(config)) {
                List<String> key =
                        new ShapePlanner(db2)
                                .existing(schema.getId())
                                .map(Db2Table::primaryKey)
                                .orElse(List.of());
                lost.removeIf(column -> key.stream().noneMatch(column::equalsIgnoreCase));
            }
        }
        return lost;
    }

    /** No checkpoint can have passed the change yet, so the job can go back and follow it. */
    static BadInputException atChange(TableId table, String column) {
        return stop(
                table,
                column,
                "To follow a rename, resume from the last checkpoint with schema.change.behavior:"
                        + " evolve. Otherwise drop");
    }

    static BadInputException atRow(TableId table, String column) {
        return stop(table, column, "Drop");
    }

    private static BadInputException stop(TableId table, String column, String remedy) {
        return new BadInputException(
                String.format(
                        "The source of %s no longer has the key column %s, and Flink CDC does not"
                            + " pass that change on. %s the Db2 table and start the pipeline anew.",
                        table, column, remedy));
    }
}
