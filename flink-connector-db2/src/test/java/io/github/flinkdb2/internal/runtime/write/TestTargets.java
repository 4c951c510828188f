// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.runtime.write;

import static io.github.flinkdb2.internal.config.Configs.config;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.internal.model.Placement;
import io.github.flinkdb2.internal.model.Placement.Order;
import io.github.flinkdb2.internal.model.Placement.Scope;
import io.github.flinkdb2.internal.model.RoutedRow;
import io.github.flinkdb2.internal.model.RoutedRow.Op;
import io.github.flinkdb2.internal.model.StatementShape;
import io.github.flinkdb2.internal.model.TestRows;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.Db2Tables;
import io.github.flinkdb2.internal.sql.TableName;
import java.util.List;
import java.util.Set;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;

/** Targets for the rows of {@link TestRows}. */
final class TestTargets {
    private TestTargets() {}

    static WriteTarget table(String name, Scope scope, Order order) {
        Db2Table table =
                new Db2Table(
                        new TableName("S", name),
                        Db2Tables.columns("ID INTEGER NOT NULL, A VARCHAR(9), B VARCHAR(9)"),
                        List.of(),
                        List.of(),
                        Set.of());
        int[] key = scope == Scope.NONE ? new int[0] : new int[] {0};
        return new TableTarget(table, new Placement(scope, order), key, config(), metrics());
    }

    /** The user's own statement, with its first parameter as the key. */
    static WriteTarget statement(String name) {
        List<Column> parameters = Db2Tables.sourceColumns("ID INTEGER");
        return new StatementTarget(
                new StatementShape(name, "CALL P(?)", parameters, new int[] {0}), metrics());
    }

    static PendingRow row(WriteTarget target, String text, String origin) {
        Op op = Op.valueOf(text.split(" ")[0]);
        Object[] values = TestRows.values(text.substring(op.name().length()));
        return new PendingRow(target, new RoutedRow(0, 0, op, values, origin, null), values);
    }

    private static WriterMetrics metrics() {
        return new WriterMetrics(UnregisteredMetricsGroup.createSinkWriterMetricGroup(), 100);
    }
}
